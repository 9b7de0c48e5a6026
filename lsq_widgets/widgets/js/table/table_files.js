// Pasting and uploading into a DataTable. Python does all the reading.
import { button, html, show } from "../shared/dom.js";
import { isBlank } from "./grid.js";
import { downloadCsv } from "./table_csv.js";

const counted = (n) => `${n.toLocaleString("en")} row${n === 1 ? "" : "s"}`;

const noted = (notes) => notes.slice(0, 5).map((note) => html("b", {}, note));

function asBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(file);
  });
}

export function tableFiles(work, onReplaced) {
  const { mostBytes, mostRows } = work.options;
  const message = html("div", { class: "lsq-message lsq-row", role: "status" });
  let describes = null;
  function tell(text, ...choices) {
    describes = work.now;
    message.classList.remove("lsq-problem");
    show(message, text, choices.flat());
  }
  function refuse(text, ...choices) {
    tell(`⚠ ${text}`, choices);
    message.classList.add("lsq-problem");
  }
  const refuseAsTooLarge = () =>
    refuse(
      `That is more than ${work.options.mostBytesText}, the most a table can hold. Keep only the columns and rows you need.`,
    );

  function replace({ headers, rows, columns: [xColumn, yColumn], notes }, ...offers) {
    work.commit({
      headers,
      rows,
      xColumn,
      yColumn,
      sigmaColumn: null,
      working: rows.length <= 1000,
    });
    onReplaced();
    const choose = headers.length > 2 ? " Choose which columns are x and y." : "";
    tell(
      `Read ${counted(rows.length)}.${choose} Undo brings back the old table.`,
      noted(notes),
      offers,
    );
  }
  /** Pasted rows take the place of a blank row, or else of as many filled ones. */
  function insert({ rows, columns, notes }, at, ...offers) {
    const { now } = work;
    const covered = isBlank(now.rows[at]) ? [] : now.rows.slice(at, at + rows.length);
    const sourceOf = {
      [now.xColumn]: columns[0],
      [now.yColumn]: columns[1],
      [now.sigmaColumn]: columns[2],
    };
    const added = rows.map((row, i) =>
      now.headers.map((_, column) => row[sourceOf[column]] ?? covered[i]?.[column] ?? ""),
    );
    const all = [...now.rows.slice(0, at), ...added, ...now.rows.slice(at + (covered.length || 1))];
    if (all.length > mostRows) return refuse(`A table holds at most ${counted(mostRows)}.`);
    work.commit({ rows: all });
    tell(`Pasted ${counted(added.length)}, from row ${at + 1}.`, noted(notes), offers);
  }
  function fillDown(values, at, column, heading) {
    if (at + values.length > mostRows) return refuse(`A table holds at most ${counted(mostRows)}.`);
    const rows = [...work.now.rows];
    values.forEach(
      (value, i) =>
        (rows[at + i] = (rows[at + i] ?? work.now.headers.map(() => "")).with(column, value)),
    );
    const { headers } = work.now;
    work.commit({ rows, headers: heading ? headers.with(column, heading) : headers });
    const older = rows.slice(at + values.length).some((row) => row[column].trim());
    tell(
      `Filled ${counted(values.length)} of one column.${older ? " The rows below still hold their old values." : ""}`,
    );
  }

  async function read(source, use, decimal = null) {
    tell("Reading…");
    const reply = await work.request("read", { ...source, decimal });
    const choice = (label, mark) => button(label, () => read(source, use, mark));
    if (reply.ambiguous)
      refuse(
        reply.error,
        choice("The comma is a decimal point", ","),
        choice("The comma separates thousands", "."),
      );
    else if (reply.error) refuse(`${reply.error} Your table is unchanged.`);
    else use(reply);
  }

  function onPaste(event) {
    const text = event.clipboardData.getData("text/plain");
    const lines = text.trim().split(/\r\n?|\n/);
    if (lines.length === 1 && !/\t|\).*\(/.test(lines[0])) return;
    event.preventDefault();
    if (new Blob([text]).size > mostBytes) return refuseAsTooLarge();
    const [row, column] = [event.target.dataset.row, event.target.dataset.column].map(Number);
    const { rows } = work.now;
    const cells = text.trimEnd().split(/\r\n?|\n/);
    const heading = row === 0 && /^[^\d\t,;|]+$/.test(cells[0]) ? cells[0].trim() : null;
    const values = cells.slice(heading === null ? 0 : 1);
    const asOneColumn = () => fillDown(values, row, column, heading);
    // A whole table starts under x, so anywhere else "2,5" is one number and not a pair.
    const separator = column === work.now.xColumn ? /[\t,;|]| [-−]?\.?\d/ : /[\t;|]|\d,? +-?\d/;
    if (row >= 0 && !values.some((line) => separator.test(line.replace(/^ +/, ""))))
      return asOneColumn();
    const reread = button("They are one column, with commas inside the numbers", () => {
      work.undo();
      asOneColumn();
    });
    const offer =
      row >= 0 && values.every((line) => /^\s*[-−]?\d+(,\d+)*\s*$/.test(line)) && reread;
    read({ text }, (table) => {
      const whole = !(row >= 0) || rows.every(isBlank) || (row === 0 && table.rows.length > 1);
      if (whole) replace(table, offer);
      else insert(table, row, offer);
    });
  }

  async function onFile() {
    const [file] = chooser.files;
    if (!file) return;
    if (file.size > mostBytes) refuseAsTooLarge();
    else await read({ file: await asBase64(file) }, replace);
    chooser.value = "";
  }
  const chooser = html("input", { type: "file", hidden: true, onchange: onFile });
  const buttons = [
    button("Upload…", () => chooser.click()),
    button("Download CSV", () => downloadCsv(work.now)),
    chooser,
  ];
  const draw = () => describes !== work.now && show(message);
  return { buttons, message, onPaste, draw };
}
