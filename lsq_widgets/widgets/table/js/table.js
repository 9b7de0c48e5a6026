// DataTable: the cells on one side, what Python makes of them on the other.
import { historyButtons } from "../../core/js/controls.js";
import { button, html } from "../../core/js/dom.js";
import { entry } from "./entry.js";
import { grid } from "./grid.js";
import { outcome } from "./outcome.js";
import { reportSection, workingSection } from "./sections.js";
import { emptied } from "./state.js";
import { messageBox, transfer } from "./transfer.js";

/** What Python must know before it can read the cells, such as whether the day comes first. */
function questionOnCells(work, focusTable) {
  const { element, tell } = messageBox(focusTable);
  let asked = "";
  function draw() {
    const { question } = work.result;
    if (asked === JSON.stringify(question)) return;
    asked = JSON.stringify(question);
    const offers = question?.choices.map(({ label, answers }) => ({
      label,
      action: () => work.commit({ answers: { ...work.now.answers, ...answers } }),
    }));
    tell({ text: question?.doubt, offers, asking: true });
  }
  return { element, draw };
}

export default function build(work, say) {
  const cells = grid(work, say);
  const focusTable = () => cells.goTo(0, 0);
  const files = transfer(work, focusTable);
  const history = historyButtons(work);
  const question = questionOnCells(work, focusTable);
  const sides = [entry(work, cells, files.onPaste), outcome(work)];
  const sections = [reportSection(work), workingSection(work)];
  const clear = button("Clear", () => work.commit(emptied()));
  const element = html(
    "div",
    {},
    html("div", { class: "lsq-row lsq-toolbar" }, files.buttons, clear, history.element),
    files.message,
    question.element,
    html(
      "div",
      { class: "lsq-beside" },
      sides.map((side) => side.element),
    ),
    sections.map((section) => section.element),
  );
  function draw() {
    for (const part of [files, history, question, ...sides, ...sections]) part.draw();
  }
  return { element, draw };
}
