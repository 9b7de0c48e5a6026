// The left of a DataTable: the cells, the buttons that reshape them, and what is wrong in them.
import { button, html, setText, setValue, textInput } from "../../core/js/dom.js";
import { messageBox, standingMessages } from "./messages.js";
import { forAllRows, partOf, swapped, withColumn, withErrorBars } from "./state.js";

export function editor(work, cells, bringIn) {
  function onpaste(event) {
    const { row, column } = event.target.dataset;
    if (!(column >= 0)) return;
    const text = event.clipboardData.getData("text/plain");
    const at = { text, row: Number(row), column: Number(column) };
    if (/[\t\r\n]/.test(text.replace(/\r?\n$/, ""))) {
      event.preventDefault();
      bringIn.paste(at);
    } else if (at.row >= 0) bringIn.spread(at);
  }
  function addColumn(edit, row) {
    work.commit(edit(work.now));
    cells.goTo(row, work.now.headers.length - 1);
  }
  const columnButton = button("Add column", () => addColumn(withColumn, -1));
  const sigmaButton = button("Add error bars", () => addColumn(withErrorBars, 0));
  const oninput = () => work.commit({ sigmaForAll: sigmaInput.value }, sigmaInput);
  const sigmaInput = textInput({ size: 9, placeholder: "0.1 or 5%", oninput });
  const sigmaFault = html("span", { class: "lsq-problem", role: "status" });
  const sigmaLabel = html("label", {}, "One σ for all rows", sigmaInput);
  const sigmaForAll = html("div", { class: "lsq-row" }, sigmaLabel, sigmaFault);
  const messages = messageBox(cells.goTo);
  const element = html(
    "div",
    { class: "lsq-editor", onpaste },
    cells.element,
    sigmaForAll,
    html(
      "div",
      { class: "lsq-row" },
      button("Add row", cells.addRow),
      columnButton,
      button("Swap x and y", () => work.commit(swapped(work.now))),
      sigmaButton,
    ),
    messages.element,
    html(
      "p",
      { class: "lsq-hint" },
      "Type, or paste from a spreadsheet into any cell. Untick a row to leave it out of the fit.",
    ),
  );
  function draw() {
    const { now, options } = work;
    sigmaForAll.hidden = !partOf(now, now.sigmaColumn ?? -1);
    setValue(sigmaInput, now.sigmaForAll);
    const fault = work.result.problems?.find(({ column }) => forAllRows(now, column));
    setText(sigmaFault, fault?.message ?? "");
    // A first lesson's table has just x and y, until the student brings more.
    columnButton.hidden = !options.curves || now.headers.length >= options.mostColumns;
    sigmaButton.hidden = columnButton.hidden || !sigmaForAll.hidden;
    element.style.setProperty("--columns", now.headers.length);
    messages.draw(standingMessages(work, bringIn.paste, cells.goTo));
    cells.draw();
  }
  return { element, draw };
}
