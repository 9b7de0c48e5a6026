// The left of a DataTable: the cells, the buttons that reshape them, and what is wrong in them.
import { textBox } from "../../core/js/controls.js";
import { button, html, row, shownIf } from "../../core/js/dom.js";
import { placeOf } from "./grid.js";
import { messageBox, standingMessages } from "./messages.js";
import { forAllRows, isSigmaAside, swapped, withColumn, withErrorBars } from "./state.js";

export function editor(work, cells, bringIn) {
  function onpaste(event) {
    const text = event.clipboardData.getData("text/plain");
    const at = { text, ...placeOf(event.target) };
    if (!(at.column >= 0)) return;
    if (/[\t\r\n]/.test(text.replace(/\r?\n$/, ""))) {
      event.preventDefault();
      bringIn.paste(at);
    } else if (at.row >= 0) bringIn.spread(at);
  }
  const columnButton = (label, edit, row) =>
    button(label, () => {
      work.commit(edit(work.now));
      cells.goTo(row, work.now.headers.length);
    });
  const { curves, mostColumns } = work.options;
  // A first lesson's table has just x and y, until the student brings more.
  const mayGrow = () => curves && work.now.headers.length < mostColumns;
  const hasSigma = () => work.now.sigmaColumn !== null && !isSigmaAside(work.now);
  const sigma = textBox(work, "sigmaForAll", { size: 9, placeholder: "0.1 or 5%" });
  const sigmaFault = html(
    "span",
    { class: "lsq-problem", role: "status" },
    () => work.result.problems?.find(({ column }) => forAllRows(work.now, column))?.message ?? "",
  );
  return html(
    "div",
    { class: "lsq-editor", style: () => `--columns: ${work.now.headers.length}`, onpaste },
    cells.element,
    shownIf(hasSigma, row(html("label", {}, "One σ for all rows", sigma), sigmaFault)),
    row(
      button("Add row", cells.addRow),
      shownIf(mayGrow, columnButton("Add column", withColumn, -1)),
      button("Swap x and y", () => work.commit(swapped(work.now))),
      shownIf(() => mayGrow() && !hasSigma(), columnButton("Add error bars", withErrorBars, 0)),
    ),
    messageBox(() => standingMessages(work, bringIn.paste, cells.goTo), cells.goTo),
    html(
      "p",
      "lsq-hint",
      "Type, or paste from a spreadsheet into any cell. Untick a row to leave it out of the fit.",
    ),
  );
}
