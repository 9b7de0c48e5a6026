// The editable cells of a DataTable, a page at a time so that a long table stays quick.
import {
  button,
  enable,
  html,
  setText,
  setValue,
  show,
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

export function grid(work, say) {
  let page = 0;
  let layout = "";
  let inputs = [];
  const table = html("table", { class: "lsq-cells", "aria-label": "Your data" });
  const rows = () => work.now.rows;
  const inputAt = (row, column) =>
    inputs.find((each) => each.row === row && each.column === column)?.input;

  function goTo(row, column) {
    page = Math.floor(Math.max(row, 0) / PAGE);
    draw();
    inputAt(row, column)?.focus();
    inputAt(row, column)?.select();
  }
  function addRow() {
    if (rows().length >= work.options.mostRows) return say("The table is full.");
    work.commit(withRow(work.now));
    goTo(rows().length - 1, 0);
  }
  function deleteRow(row) {
    work.commit(keepingRows(work.now, (each) => each !== row));
    goTo(Math.min(row, rows().length - 1), 0);
  }
  function deleteColumn(column) {
    work.commit(withoutColumn(work.now, column));
    goTo(page * PAGE, Math.min(column, work.now.headers.length - 1));
  }

  // Enter and Tab go across and then down, the order in which pairs are read from a page.
  function onKey(event, row, column) {
    const { key, target } = event;
    const next = work.now.headers.findIndex(
      (_, each) => each > column && !forAllRows(work.now, each),
    );
    // Tab still leaves from the foot of a page, unless a pair has just been typed there.
    const staysIn = work.gesture === target || Boolean(inputAt(row + 1, column));
    const onward = key === "Enter" || (key === "Tab" && !event.shiftKey && staysIn && row >= 0);
    const atEnd = column === TICKS || target.selectionStart === target.value.length;
    if (key === "ArrowUp") goTo(Math.max(HEADINGS, row - 1), column);
    else if (key === "ArrowDown") goTo(Math.min(rows().length - 1, row + 1), column);
    else if (key === "ArrowLeft" && target.selectionEnd === 0) goTo(row, column - 1);
    else if (key === "ArrowRight" && atEnd && next >= 0) goTo(row, next);
    else if (!onward) return;
    else if (next >= 0) goTo(row, next);
    else if (row + 1 < rows().length) goTo(row + 1, 0);
    else addRow();
    event.preventDefault();
  }

  function box(row, column, attributes, note) {
    const input = textInput({
      "data-row": row,
      "data-column": column,
      oninput: () => work.commit(typed(work.now, row, column, input.value), input),
      onkeydown: (event) => onKey(event, row, column),
      onblur: () => setTimeout(draw),
      ...attributes,
    });
    inputs.push({ row, column, input, note });
    return input;
  }
  function cell(row, column, note) {
    const name = `${columnName(work.now, column)} in row ${row + 1}`;
    const input = box(row, column, { "aria-label": name, "aria-describedby": note.id }, note);
    return html("td", { class: !partOf(work.now, column) && "lsq-unused" }, input);
  }
  /** What is wrong with a cell goes under the whole row, where a phone has room for it. */
  function rowWithNotes(row, columns) {
    const notes = columns.map(() => html("div", { class: "lsq-problem", id: uniqueId() }));
    const tick = box(row, TICKS, {
      type: "checkbox",
      "aria-label": `Use row ${row + 1}`,
      oninput: () => work.commit(withRowInUse(work.now, row, tick.checked)),
    });
    const number = html("th", { scope: "row" }, html("label", {}, tick, String(row + 1)));
    const cells = columns.map((column) => cell(row, column, notes[column]));
    const remove = removeButton(`Delete row ${row + 1}`, () => deleteRow(row));
    return [
      html("tr", {}, number, cells, html("td", {}, remove)),
      html("tr", { class: "lsq-faults" }, html("td", { colspan: columns.length + 2 }, notes)),
    ];
  }
  function partPicker(column) {
    const part = partOf(work.now, column);
    const options = [...Object.entries(PARTS), ["", "unused"]].map(([value, text]) =>
      html("option", { value, selected: value === (part ?? "") }, text),
    );
    function onchange() {
      work.commit(withPart(work.now, column, select.value));
      table.querySelectorAll("select")[column].focus();
    }
    const select = html(
      "select",
      { "aria-label": `Part of column ${column + 1}`, onchange },
      options,
    );
    const remove =
      canRemove(work.now, column) &&
      removeButton(`Delete column ${column + 1}`, () => deleteColumn(column));
    const spoken = html("span", { class: "lsq-voice" }, columnName(work.now, column));
    return html("div", { class: "lsq-part" }, spoken, select, remove);
  }
  function header(column) {
    const name = columnName(work.now, column);
    const input = box(HEADINGS, column, {
      "aria-label": `Name of ${name}`,
      placeholder: "name (unit)",
    });
    // With two columns there is nothing to choose but Swap.
    return html(
      "th",
      { scope: "col" },
      work.now.headers.length > 2 ? partPicker(column) : name,
      input,
    );
  }
  function rebuild(first, last) {
    inputs = [];
    const columns = [...work.now.headers.keys()];
    const body = Array.from({ length: last - first }, (_, i) => rowWithNotes(first + i, columns));
    show(table, html("tr", {}, html("td", {}, "Use"), columns.map(header), html("td")), body);
  }

  const turn = (pages) => () => {
    page += pages;
    draw();
  };
  const [earlier, later] = [button("‹ Earlier", turn(-1)), button("Later ›", turn(1))];
  const jump = html("input", {
    type: "number",
    min: 1,
    onchange: () => goTo(Math.max(0, Math.min(rows().length, Math.floor(jump.value)) - 1), 0),
  });
  const count = html("span");
  const pager = html(
    "div",
    { class: "lsq-row" },
    earlier,
    later,
    html("label", {}, "Row", jump, count),
  );
  const element = html("div", {}, html("div", { class: "lsq-sheet" }, table), pager);

  function drawCell({ row, column, input, note }, typingIn) {
    if (row === HEADINGS) return setValue(input, (input.title = work.now.headers[column]));
    if (column === TICKS) return (input.checked = !work.now.leftOut.includes(row));
    const forAll = forAllRows(work.now, column);
    setValue(input, forAll || rows()[row][column]);
    input.readOnly = Boolean(forAll);
    // A mark belongs to the text that Python saw, so it never lands on a cell that has moved.
    const problem = work.result.problems?.find(
      (each) => each.row === row && each.column === column && each.text === input.value.trim(),
    );
    const marked = Boolean(problem) && !(row === typingIn && problem.missing);
    input.ariaInvalid = String(marked);
    setText(note, marked && !forAll ? `⚠ ${problem.message}` : "");
  }

  function draw() {
    const { headers } = work.now;
    const focused = inputs.find(({ input }) => input === document.activeElement);
    page = Math.min(page, Math.ceil(rows().length / PAGE) - 1);
    const [first, last] = [page * PAGE, Math.min(rows().length, (page + 1) * PAGE)];
    const wanted = `${first} ${last} ${headers.map((_, column) => partOf(work.now, column))}`;
    if (wanted !== layout) {
      layout = wanted;
      rebuild(first, last);
      jump.value = first + 1;
    }
    for (const each of inputs) drawCell(each, focused?.row);
    // A paste, an undo or another tab may change the table's size under the student's hands.
    if (focused)
      inputAt(
        Math.min(focused.row, last - 1),
        Math.min(focused.column, headers.length - 1),
      )?.focus();
    pager.hidden = rows().length <= PAGE;
    setText(count, `of ${rows().length.toLocaleString("en")}`);
    enable(earlier, first > 0);
    enable(later, last < rows().length);
  }
  return { element, addRow, goTo, draw };
}
