// Pastes and uploads on their way to Python and back. Python does all the reading.
// `tell` gets a message about each step: see messages.js.
import { asErrorBars, filledIn, withoutOlderCells } from "./state.js";

const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const rowsOf = (cells) => counted(new Set(cells.map(([row]) => row)).size, "row");

export function importer(work, tell) {
  const { mostBytes, mostRows, mostColumns, curves, empty } = work.options;
  const refuse = (text) => tell({ text, kind: "problem" });

  function isTooLarge({ size }) {
    if (size > mostBytes)
      refuse(
        `That is more than ${mostBytes >> 20} MB, the most a table can hold. Keep only the columns and rows you need.`,
      );
    return size > mostBytes;
  }

  /** Python's reply. A question or a refusal in it is shown; `again` gets the new answers. */
  async function ask(name, details, answers, again) {
    tell({ text: "Reading…" });
    work.flush();
    const reply = await work.request(name, { ...details, answers });
    if (reply.question) {
      const offers = reply.choices.map(([label, more]) => [label, () => again(more)]);
      tell({ text: reply.question, offers: [...offers, ["Cancel", () => tell()]], kind: "asking" });
    } else if (reply.error) refuse(`${reply.error} Your table is unchanged.`);
    return reply;
  }

  /** Put a new table in the old one's place, and say what was read. */
  function commit(table, block, text, offers) {
    if (table.rows.length > mostRows || table.headers.length > mostColumns)
      return refuse(
        `A table holds at most ${counted(mostRows, "row")} and ${mostColumns} columns.`,
      );
    work.commit({ ...table, heldPaste: false });
    for (const { name, column } of (curves && block.spare) || [])
      offers.push([`Use ${name} as error bars`, () => work.commit(asErrorBars(work.now, column))]);
    tell({ text: [text, ...(block.notes ?? []).slice(0, 8)].join(" "), offers });
  }

  const instead = (label, action) => [
    label,
    () => {
      work.undo();
      return action();
    },
  ];

  function fill(block, at, readAgain) {
    const { rows, headers } = block;
    const across = rows[0]?.length ?? 0;
    // The table may have shrunk while Python read.
    const row = Math.min(at.row, work.now.rows.length);
    const column = Math.min(at.column, work.now.headers.length);
    const filled = filledIn(work.now, block, row, column);
    let table = filled;
    let text = `Pasted ${counted(rows.length, "row")} of ${counted(across, "column")}.`;
    const offers = [];
    if (across === 0) text = "Pasted the headings.";
    if (across === 1 && headers[0]) {
      text += ` “${headers[0]}” was read as its heading.`;
      offers.push(
        instead("That is a reading, not a heading", () => readAgain({ headings: false })),
      );
    }
    if (block.settings && filled.olderCells.length) {
      text += ` Under it, older values were cleared from ${rowsOf(filled.olderCells)}.`;
      table = { ...filled, ...withoutOlderCells(filled) };
      offers.push(instead("Keep them", () => work.commit({ ...filled, olderCells: [] })));
    }
    if (rows.length === 1 && across > 2) {
      const down = { ...block, rows: rows[0].map((cell) => [cell]) };
      offers.push(instead("Put them down the column", () => fill(down, at, readAgain)));
    }
    commit(table, block, text, offers);
  }

  /** `at` is {text, row, column}. */
  async function paste(at, answers = {}) {
    if (isTooLarge(new Blob([at.text]))) return;
    const again = (more) => paste(at, { ...answers, ...more });
    const reply = await ask("paste", at, answers, again);
    // As part of the work it is saved, so the cell's next run finds it.
    if (reply.lost) work.commit({ heldPaste: at });
    if (reply.rows) fill(reply, at, again);
  }

  /** One line has gone into its cell as if typed. Python may find that it is a list. */
  async function spread(at) {
    const reply = await work.request("paste", { ...at, answers: {} });
    if (reply.rows?.flat().length > 1) fill(reply, at);
  }

  /** `file` is in base64. `before` is the work at the moment when the student chose the file. */
  async function upload(file, before, answers = {}) {
    const again = (more) => upload(file, before, { ...answers, ...more });
    const block = await ask("upload", { file }, answers, again);
    if (block.lost)
      refuse("Python is not running. Run this cell again, then upload the file again.");
    if (!block.rows) return;
    const sheets = block.otherSheets.map((sheet) =>
      instead(`Use the sheet “${sheet}”`, () => upload(file, before, { sheet })),
    );
    // A curve that the student chose while waiting is a later choice than the file's own.
    const { family, degree } = work.now;
    if (family !== before.family || degree !== before.degree)
      Object.assign(block.settings, { family, degree });
    const text = `Read ${counted(block.rows.length, "row")}. Undo brings back the old table.`;
    commit({ ...empty, ...filledIn(empty, block, 0, 0) }, block, text, sheets);
  }

  return { paste, spread, upload, isTooLarge };
}
