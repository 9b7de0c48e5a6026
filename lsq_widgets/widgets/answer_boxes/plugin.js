// A JupyterLab extension that shows a student's homework as boxes, with Check and Hand in.
import { answerBox, writtenBox } from "./boxes.js";
import { button, element, statusLine } from "./dom.js";
import { handIn } from "./hand_in.js";
import {
  cellsToCheck,
  isCode,
  isHandIn,
  isHidden,
  isRollNumber,
  role,
  run,
  settings,
  testsOf,
} from "./running.js";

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
  // JupyterLab would cancel Enter, as it does for any field in a cell.
  form.onkeydown = (event) => event.stopPropagation();
  inputRow(cell).then((row) => row.after(form));
  return form;
}

/** Hides a cell's own view, and returns the button that brings it back. */
function toggle(cell, view) {
  cell.addClass(HIDDEN);
  return button(`Show ${view}`, ({ target }) => {
    cell.rendered = true; // a double click on the text area has opened a text cell's editor
    target.textContent = cell.toggleClass(HIDDEN) ? `Show ${view}` : `Hide ${view}`;
  });
}

function addCheck(cell, panel) {
  const { content } = panel;
  const { sharedModel } = cell.model;
  const status = statusLine();
  async function check() {
    await run(panel, cellsToCheck(cell, content.widgets), status);
    // On a phone the reply may be under the edge of the screen.
    if (form.matches(":focus-within"))
      testsOf(cell, content.widgets)[0]?.node.scrollIntoView({ block: "nearest" });
  }
  const form = addForm(cell, check, element("button", {}, "Check"), status);
  const { boxes } = settings(cell);
  if (boxes?.length) {
    form.prepend(...boxes.map((box) => answerBox(sharedModel, box)));
    status.before(toggle(cell, "code"));
    content.rendermime.latexTypesetter?.typeset(form);
  }
  if (isRollNumber(cell)) form.onchange = check;

  // A reply must not outlast the answer that it judged, nor personal numbers their roll number.
  sharedModel.changed.connect((_, { sourceChange }) => {
    if (!sourceChange) return;
    const cells = content.widgets;
    for (const outdated of isRollNumber(cell) ? cells.filter(isHidden) : testsOf(cell, cells)) {
      outdated.outputArea.future?.dispose(); // a reply that is still on its way
      outdated.model.clearExecution();
    }
  });
}

async function decorateNotebook(panel) {
  await panel.context.ready;
  const { content, sessionContext } = panel;
  // nbgrader adds checksums as it takes the solutions out, so an instructor's source has none.
  const isHomework = content.widgets.some((cell) => role(cell).checksum);

  async function decorate(cell) {
    if (isHomework && isHandIn(cell)) {
      cell.addClass("lsq-hand-in");
      addForm(cell, ...handIn(panel));
    } else if (isHomework && isHidden(cell)) {
      cell.addClass(HIDDEN);
      cell.outputArea.node.ariaLive = "polite";
    } else if (isHomework && role(cell).solution) {
      if (isCode(cell)) return addCheck(cell, panel);
      addForm(cell, null, writtenBox(cell.model.sharedModel), toggle(cell, "preview"));
    } else if (isCode(cell) && document.getElementById("lsq-site")) {
      // On a phone the web site has no toolbar, and there is no Shift+Enter.
      const onclick = () => cell.constructor.execute(cell, sessionContext);
      const row = await inputRow(cell);
      row.append(element("button", { className: "lsq-cell-button", onclick }, "▶ Run"));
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
