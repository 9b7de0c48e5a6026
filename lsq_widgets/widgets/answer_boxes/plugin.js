// A JupyterLab extension that shows a student's homework as boxes, with Check and Hand in.
import { answerBox, writtenBox } from "./boxes.js";
import { button, element, statusLine } from "./dom.js";
import { handIn } from "./hand_in.js";
import { homeworkRunner, isCode, isHandIn, role, settings, testsOf } from "./running.js";

const HIDDEN = "lsq-code-hidden";

/** Jupyter builds a cell's inside only when it has time, or when the cell comes into view. */
const inputRow = (cell) => cell.ready.then(() => cell.inputArea.parent.node);

/** `action` is what the form's main button does, and Enter in one of its boxes. */
function addForm(cell, action, ...contents) {
  const form = element("form", { className: "lsq-answer" }, ...contents);
  form.onsubmit = (event) => {
    event.preventDefault();
    action();
  };
  inputRow(cell).then((row) => row.after(form));
  return form;
}

/** Hides a cell's own view, and returns the button that brings it back. */
function toggle(cell, view) {
  cell.addClass(HIDDEN);
  return button(`Show ${view}`, ({ target }) => {
    target.textContent = cell.toggleClass(HIDDEN) ? `Show ${view}` : `Hide ${view}`;
  });
}

function addCheck(cell, { content }, runner) {
  const { sharedModel } = cell.model;
  const boxes = settings(cell).boxes?.map((box) => answerBox(sharedModel, box));
  const status = statusLine();
  const check = () => runner.check(cell, status);
  const form = addForm(cell, check, element("button", {}, "Check"), status);
  if (boxes) {
    form.prepend(...boxes);
    status.before(toggle(cell, "code"));
    content.rendermime.latexTypesetter?.typeset(form);
  }

  // A reply must not outlast the answer that it judged, nor personal numbers their roll number.
  const isRollNumber = role(cell).grade_id === "roll_number";
  if (isRollNumber) form.onchange = check;
  sharedModel.changed.connect((_, { sourceChange }) => {
    if (!sourceChange) return;
    const outdated = isRollNumber
      ? content.widgets.filter((each) => settings(each).hidden)
      : testsOf(cell, content.widgets);
    for (const each of outdated) each.model.clearExecution();
  });
}

async function decorateNotebook(panel) {
  await panel.context.ready;
  const { content, sessionContext } = panel;
  // nbgrader adds checksums as it takes the solutions out, so an instructor's source has none.
  const isHomework = content.widgets.some((cell) => role(cell).checksum);
  const runner = homeworkRunner(panel);

  async function decorate(cell) {
    const { hidden, label } = settings(cell);
    if (isHomework && isHandIn(cell)) {
      cell.addClass("lsq-hand-in");
      addForm(cell, ...handIn(panel, runner));
    } else if (isHomework && hidden) {
      cell.addClass(HIDDEN);
      cell.outputArea.node.ariaLive = "polite";
    } else if (isHomework && role(cell).solution) {
      if (isCode(cell)) addCheck(cell, panel, runner);
      else addForm(cell, null, writtenBox(cell.model.sharedModel, label), toggle(cell, "preview"));
    } else if (isCode(cell) && document.getElementById("lsq-site")) {
      // On a phone the web site has no toolbar, and there is no Shift+Enter.
      const onclick = () => cell.constructor.execute(cell, sessionContext);
      (await inputRow(cell)).append(
        element("button", { className: "lsq-cell-button", onclick }, "▶ Run"),
      );
    }
  }
  content.widgets.forEach(decorate);
  content.model.cells.changed.connect((_, { newIndex, newValues }) =>
    content.widgets.slice(newIndex, newIndex + newValues.length).forEach(decorate),
  );
}

export default {
  id: "lsq-answer-boxes:plugin",
  autoStart: true,
  activate({ docRegistry }) {
    const href = new URL("boxes.css", import.meta.url);
    document.head.append(element("link", { rel: "stylesheet", href }));
    // Jupyter would try to dispose of anything that createNew returned.
    docRegistry.addWidgetExtension("Notebook", {
      createNew: (panel) => void decorateNotebook(panel),
    });
  },
};
