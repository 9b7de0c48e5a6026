// The left of a DataTable: the cells, the buttons that reshape them, and what is wrong in them.
import { button, html, setText, setValue, textInput } from "../../core/js/dom.js";
import { swapped, withColumn, withErrorBars, withoutRows } from "./state.js";

function sigmaForAll(work) {
  const oninput = () => work.commit({ sigmaForAll: input.value }, input);
  const input = textInput({ size: 9, placeholder: "0.1 or 5%", oninput });
  const fault = html("span", { class: "lsq-problem", role: "status" });
  const label = html("label", {}, "One σ for all rows", input);
  const element = html("div", { class: "lsq-row" }, label, fault);
  function draw() {
    const { sigmaColumn, sigmaForAll: text } = work.now;
    element.hidden = sigmaColumn === null;
    setValue(input, text);
    const problem = text.trim() && work.result.problems?.find((p) => p.column === sigmaColumn);
    setText(fault, problem ? `⚠ ${problem.message}` : "");
  }
  return { element, draw };
}

function leftOutNotice(work, cells) {
  const text = html("span");
  const problems = () => (work.fresh && work.result.problems) || [];
  function deleteMarked() {
    work.commit(
      withoutRows(
        work.now,
        problems().map(({ row }) => row),
      ),
    );
    cells.goTo(0, 0);
  }
  function showFirst() {
    const [first] = problems();
    if (first) cells.goTo(first.row, first.column);
  }
  const actions = [button("Show me", showFirst), button("Delete marked rows", deleteMarked)];
  const element = html("div", { class: "lsq-warning lsq-row" }, text, actions);
  function draw() {
    element.hidden = !work.result.leftOut;
    setText(text, `⚠ ${work.result.leftOut}`);
  }
  return { element, draw };
}

export function entry(work, cells, onpaste) {
  function addColumn(edit, row) {
    work.commit(edit(work.now));
    cells.goTo(row, work.now.headers.length - 1);
  }
  const columnButton = button("Add column", () => addColumn(withColumn, -1));
  const sigmaButton = button("Add error bars", () => addColumn(withErrorBars, 0));
  const [forAll, leftOut] = [sigmaForAll(work), leftOutNotice(work, cells)];
  const notes = html("p", { class: "lsq-notes", role: "status" });
  const element = html(
    "div",
    { class: "lsq-entry", onpaste },
    cells.element,
    forAll.element,
    notes,
    html(
      "div",
      { class: "lsq-row" },
      button("Add row", cells.addRow),
      columnButton,
      button("Swap x and y", () => work.commit(swapped(work.now))),
      sigmaButton,
    ),
    leftOut.element,
    html("p", { class: "lsq-hint" }, "Type, or paste from a spreadsheet into any cell."),
  );
  function draw() {
    const { curves, mostColumns } = work.options;
    // A first lesson's table has just x and y, until the student brings more.
    columnButton.hidden = !curves || work.now.headers.length >= mostColumns;
    sigmaButton.hidden = columnButton.hidden || work.now.sigmaColumn !== null;
    element.style.setProperty("--columns", work.now.headers.length);
    setText(notes, work.result.notes?.join(" ") ?? "");
    for (const part of [cells, forAll, leftOut]) part.draw();
  }
  return { element, draw };
}
