// The editable cells of a DataTable, a page at a time so that a long table stays quick.
import {
  button,
  drawAll,
  enabledIf,
  html,
  onDraw,
  setText,
  show,
  shownIf,
  textInput,
  uniqueId,
} from "../../core/js/dom.js";
import {
  canRemove,
  columnName,
  forAllRows,
  keepingRows,
  PARTS,
  partOf,
  typed,
  withoutColumn,
  withPart,
  withRow,
  withRowInUse,
} from "./state.js";

const PAGE = 10;
// The arrow keys treat the headings as a row, and the tick boxes as a column.
const HEADINGS = -1;
const TICKS = -1;

function removeButton(name, action) {
  // The second click of a double click would land on the next row's button.
  const element = button("✕", (click) => click.detail < 2 && action(), "lsq-delete");
  element.ariaLabel = element.title = name;
  return element;
}

/** The row and column of one of the grid's inputs. Both are NaN for any other element. */
export const placeOf = ({ dataset }) => ({
  row: Number(dataset.row),
  column: Number(dataset.column),
});

export function grid(work, say) {
  let top = 0;
  let layout = "";
  const table = html("table", { class: "lsq-cells", "aria-label": "Your data", onkeydown });
  const rowCount = () => work.now.rows.length;
  const inputAt = (row, column) =>
    table.querySelector(`[data-row="${row}"][data-column="${column}"]`);
  const edit = (change, ...details) => work.commit(change(work.now, ...details));
  const redraw = () => drawAll(element);

  function turnTo(row) {
    top = row;
    redraw();
  }
  function goTo(row, column) {
    row = Math.min(row, rowCount() - 1);
    turnTo(row);
    const input = inputAt(row, Math.min(column, work.now.headers.length - 1));
    input?.focus();
    input?.select();
  }
  function addRow() {
    if (rowCount() >= work.options.mostRows) return say("The table is full.");
    edit(withRow);
    goTo(rowCount(), 0);
  }

  // Enter and Tab go across and then down, the order in which pairs are read from a page.
  function onkeydown(event) {
    const { key, target } = event;
    if (!target.dataset.row) return;
    const { row, column } = placeOf(target);
    const next = work.now.headers.findIndex(
      (_, each) => each > column && !forAllRows(work.now, each),
    );
    // Tab still leaves from the foot of a page, unless a pair has just been typed there.
    const staysIn = work.gesture === target || inputAt(row + 1, column);
    const onward = key === "Enter" || (key === "Tab" && !event.shiftKey && staysIn && row >= 0);
    const atEnd = column === TICKS || target.selectionStart === target.value.length;
    if (key === "ArrowUp") goTo(row - 1, column);
    else if (key === "ArrowDown") goTo(row + 1, column);
    else if (key === "ArrowLeft" && target.selectionEnd === 0) goTo(row, column - 1);
    else if (key === "ArrowRight" && atEnd && next >= 0) goTo(row, next);
    else if (!onward) return;
    else if (next >= 0) goTo(row, next);
    else if (row + 1 < rowCount()) goTo(row + 1, 0);
    else addRow();
    event.preventDefault();
  }

  function box(row, column, label, attributes) {
    const input = textInput({
      "data-row": row,
      "data-column": column,
      "aria-label": label,
      oninput: () => work.commit(typed(work.now, row, column, input.value), input),
      onblur: () => setTimeout(redraw),
      ...attributes,
    });
    return input;
  }
  function cell(row, column, note) {
    const name = `${columnName(work.now, column)} in row ${row + 1}`;
    const forAll = () => forAllRows(work.now, column);
    const value = () => forAll() || work.now.rows[row][column];
    const input = box(row, column, name, { "aria-describedby": note.id, value, readOnly: forAll });
    onDraw(input, () => {
      // A mark belongs to the text that Python saw, so it never lands on a cell that has moved.
      const problem = work.result.problems?.find(
        (each) => each.row === row && each.column === column && each.text === input.value.trim(),
      );
      const isBeingTyped = problem?.missing && input.closest("tr").contains(document.activeElement);
      const marked = Boolean(problem) && !isBeingTyped;
      input.ariaInvalid = String(marked);
      setText(note, marked && !forAll() ? `⚠ ${problem.message}` : "");
    });
    return html("td", { class: !partOf(work.now, column) && "lsq-unused" }, input);
  }
  /** What is wrong with a cell goes under the whole row, where a phone has room for it. */
  function rowWithNotes(row) {
    const notes = work.now.headers.map(() => html("div", { class: "lsq-problem", id: uniqueId() }));
    const tick = box(row, TICKS, `Use row ${row + 1}`, {
      type: "checkbox",
      checked: () => !work.now.leftOut.includes(row),
      oninput: () => edit(withRowInUse, row, tick.checked),
    });
    const number = html("th", { scope: "row" }, html("label", {}, tick, String(row + 1)));
    const cells = notes.map((note, column) => cell(row, column, note));
    const remove = removeButton(`Delete row ${row + 1}`, () => {
      edit(keepingRows, (each) => each !== row);
      goTo(row, 0);
    });
    return [
      html("tr", {}, number, cells, html("td", {}, remove)),
      html("tr", "lsq-faults", html("td", { colspan: notes.length + 2 }, notes)),
    ];
  }
  function partPicker(column, name) {
    function onchange({ target }) {
      edit(withPart, column, target.value);
      table.querySelectorAll("select")[column].focus();
    }
    const value = () => partOf(work.now, column) ?? "";
    const select = html(
      "select",
      { "aria-label": `Part of column ${column + 1}`, value, onchange },
      Object.entries({ ...PARTS, "": "unused" }).map(([part, text]) => new Option(text, part)),
    );
    const remove = removeButton(`Delete column ${column + 1}`, () => {
      edit(withoutColumn, column);
      goTo(top, column);
    });
    const spoken = html("span", "lsq-voice", name);
    return html("div", "lsq-part", spoken, select, canRemove(work.now, column) && remove);
  }
  function header(_, column, { length }) {
    const name = columnName(work.now, column);
    const value = () => work.now.headers[column];
    const input = box(HEADINGS, column, `Name of ${name}`, { placeholder: "name (unit)", value, title: value });
    // With two columns there is nothing to choose but Swap.
    return html("th", { scope: "col" }, length > 2 ? partPicker(column, name) : name, input);
  }

  const jump = html("input", {
    type: "number",
    min: 1,
    onchange: () => goTo(Math.max(0, Math.floor(jump.value) - 1), 0),
  });
  const count = html("span", {}, () => `of ${rowCount().toLocaleString("en")}`);
  const pager = html(
    "div",
    "lsq-row",
    enabledIf(() => top > 0, button("‹ Earlier", () => turnTo(top - PAGE))),
    enabledIf(() => top + PAGE < rowCount(), button("Later ›", () => turnTo(top + PAGE))),
    html("label", {}, "Row", jump, count),
  );
  const sheet = html("div", "lsq-sheet lsq-scroll", table);
  const element = html("div", {}, sheet, shownIf(() => rowCount() > PAGE, pager));

  // The inputs are made afresh only when the page, or the columns' parts, have changed.
  onDraw(element, () => {
    const { headers, rows } = work.now;
    top = PAGE * Math.floor(Math.max(0, Math.min(top, rows.length - 1)) / PAGE);
    const page = rows.slice(top, top + PAGE).map((_, i) => top + i);
    const wanted = `${page} ${headers.map((_, column) => partOf(work.now, column))}`;
    if (wanted === layout) return;
    layout = wanted;
    const hadFocus = table.contains(document.activeElement);
    const { row, column } = placeOf(document.activeElement);
    const headings = html("tr", {}, html("td", {}, "Use"), headers.map(header), html("td"));
    show(table, headings, page.map(rowWithNotes));
    jump.value = top + 1;
    // A paste, an undo or another tab may change the table's size under the student's hands.
    if (hadFocus)
      inputAt(Math.min(row, page.at(-1)), Math.min(column, headers.length - 1))?.focus();
  });
  return { element, addRow, goTo };
}
