// The editable rows of a DataTable, a page at a time so that a long table stays quick.
import { button, enable, html, setText, setValue, show, textInput, uniqueId } from "../shared/dom.js";

const PAGE = 10;

export const isBlank = (row) => row.every((cell) => !cell.trim());

export const chosenColumns = ({ xColumn, yColumn, sigmaColumn }) =>
  [
    ["x", xColumn],
    ["y", yColumn],
    ["σ", sigmaColumn],
  ].filter(([, column]) => column !== null);

export function grid(work, say) {
  let page = 0;
  let layout = "";
  let problems = new Map();
  let inputs = [];
  const table = html("table", { class: "lsq-cells", "aria-label": "Your data" });
  const rows = () => work.now.rows;
  const inputAt = (row, column) =>
    inputs.find((each) => each.row === row && each.column === column)?.input;

  function goTo(row, column) {
    page = Math.floor(row / PAGE);
    draw();
    inputAt(row, column)?.focus();
    inputAt(row, column)?.select();
  }
  function addRow() {
    if (rows().length >= work.options.mostRows) return say("The table is full.");
    work.commit({ rows: [...rows(), work.now.headers.map(() => "")] });
    goTo(rows().length - 1, work.now.xColumn);
  }
  function deleteRow(row) {
    const rest = rows().toSpliced(row, 1);
    work.commit({ rows: rest.length ? rest : [work.now.headers.map(() => "")] });
    goTo(Math.min(row, rows().length - 1), work.now.xColumn);
  }
  // Enter and Tab go across and then down, the order in which pairs are read from a page.
  function onKey(event, row, column) {
    const columns = chosenColumns(work.now).map(([, each]) => each);
    const next = columns[columns.indexOf(column) + 1];
    // Tab still leaves from the foot of a page, unless a pair has just been typed there.
    const typing = work.gesture === event.target;
    const staysIn = typing || Boolean(inputAt(row + 1, column));
    const onward = event.key === "Enter" || (event.key === "Tab" && !event.shiftKey && staysIn);
    if (event.key === "ArrowUp") goTo(Math.max(0, row - 1), column);
    else if (event.key === "ArrowDown") goTo(Math.min(rows().length - 1, row + 1), column);
    else if (!onward) return;
    else if (next !== undefined) goTo(row, next);
    else if (row + 1 < rows().length) goTo(row + 1, columns[0]);
    else addRow();
    event.preventDefault();
  }

  function cell(row, [letter, column]) {
    const note = html("div", { class: "lsq-problem", id: uniqueId() });
    const input = textInput({
      "aria-label": `${letter} in row ${row + 1}`,
      "aria-describedby": note.id,
      "data-row": row,
      "data-column": column,
      oninput: () =>
        work.commit({ rows: rows().with(row, rows()[row].with(column, input.value)) }, input),
      onkeydown: (event) => onKey(event, row, column),
      onblur: () => setTimeout(draw),
    });
    inputs.push({ row, column, input, note });
    return html("td", {}, input, note);
  }
  function header([letter, column]) {
    const oninput = () =>
      work.commit({ headers: work.now.headers.with(column, input.value) }, input);
    const input = textInput({
      "aria-label": `Name of ${letter}`,
      placeholder: "name (unit)",
      oninput,
    });
    inputs.push({ row: -1, column, input });
    return html("th", { scope: "col" }, letter, input);
  }
  function rebuild(first, last) {
    inputs = [];
    const columns = chosenColumns(work.now);
    const body = Array.from({ length: last - first }, (_, i) => {
      const row = first + i;
      const remove = button("✕", (click) => click.detail < 2 && deleteRow(row));
      remove.ariaLabel = remove.title = `Delete row ${row + 1}`;
      const number = html("th", { scope: "row" }, String(row + 1));
      return html(
        "tr",
        {},
        number,
        columns.map((each) => cell(row, each)),
        html("td", {}, remove),
      );
    });
    show(table, html("tr", {}, html("td"), columns.map(header), html("td")), body);
  }

  const turn = (pages) => () => {
    page += pages;
    draw();
  };
  const [earlier, later] = [button("‹ Earlier", turn(-1)), button("Later ›", turn(1))];
  const jump = html("input", {
    type: "number",
    min: 1,
    onchange: () =>
      goTo(Math.max(0, Math.min(rows().length, Math.floor(jump.value)) - 1), work.now.xColumn),
  });
  const count = html("span");
  const pager = html(
    "div",
    { class: "lsq-row" },
    earlier,
    later,
    html("label", {}, "Row", jump, count),
  );

  function draw() {
    const { headers } = work.now;
    page = Math.min(page, Math.ceil(rows().length / PAGE) - 1);
    const [first, last] = [page * PAGE, Math.min(rows().length, (page + 1) * PAGE)];
    const wanted = JSON.stringify([first, last, chosenColumns(work.now)]);
    if (wanted !== layout) {
      layout = wanted;
      rebuild(first, last);
      jump.value = first + 1;
    }
    // A mark belongs to the text that Python saw, so it never lands on a cell that has moved.
    if (work.fresh)
      problems = new Map(work.result.problems?.map((each) => [`${each.row} ${each.column}`, each]));
    const typingIn = inputs.find(({ input }) => input === document.activeElement)?.row;
    for (const { row, column, input, note } of inputs) {
      const text = row < 0 ? headers[column] : rows()[row][column];
      setValue(input, text);
      if (!note) continue;
      const problem = problems.get(`${row} ${column}`);
      const marked = problem?.text === text && !(row === typingIn && text === "");
      input.ariaInvalid = String(marked);
      setText(note, marked ? `⚠ ${problem.message}` : "");
    }
    pager.hidden = rows().length <= PAGE;
    setText(count, `of ${rows().length.toLocaleString("en")}`);
    enable(earlier, first > 0);
    enable(later, last < rows().length);
  }
  return { element: html("div", {}, table, pager), addRow, goTo, draw };
}
