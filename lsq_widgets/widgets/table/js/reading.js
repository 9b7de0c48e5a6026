// Pastes and uploads on their way to Python and back. Python does all the reading.
// `tell` gets what to say: {text, notes, problem, offers: [{label, action}]}.
import { clearedUnder, filledIn, PARTS, replacedBy, staleRows, turnedDown } from "./state.js";

const counted = (n, noun = "row") => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

function nameOf({ headers }, column) {
  return headers[column] ? `“${headers[column]}”` : `column ${column + 1}`;
}

function partsInWords(table) {
  const used = Object.keys(PARTS).filter((key) => table[key] !== null);
  return `${used.map((key) => `${PARTS[key]} is ${nameOf(table, table[key])}`).join(", ")}.`;
}

export function reader(work, tell) {
  const { mostBytes, mostBytesText, mostRows, mostColumns } = work.options;
  const refuse = (text, offers) => tell({ text, offers, problem: true });

  function isTooLarge(bytes) {
    if (bytes > mostBytes)
      refuse(
        `That is more than ${mostBytesText}, the most a table can hold. Keep only the columns and rows you need.`,
      );
    return bytes > mostBytes;
  }

  function commit(changes) {
    const fits = changes.rows.length <= mostRows && changes.headers.length <= mostColumns;
    if (fits) work.commit({ ...changes, heldPaste: false });
    else
      refuse(`A table holds at most ${counted(mostRows)} and ${counted(mostColumns, "column")}.`);
    return fits;
  }

  /** Python's reply, or nothing if it has a question or a refusal, which is then shown. */
  async function ask(name, details, answers, again) {
    work.flush();
    const reply = await work.request(name, { ...details, answers });
    if (reply.question) {
      const offers = reply.question.choices.map(({ label, answers: more }) => ({
        label,
        action: () => again({ ...answers, ...more }),
      }));
      offers.push({ label: "Cancel", action: () => tell({}) });
      tell({ text: reply.question.doubt, offers, asking: true });
    } else if (reply.error && !reply.lost) refuse(`${reply.error} Your table is unchanged.`);
    return reply;
  }

  const sigmaOffers = ({ spare = [] }) =>
    work.options.curves
      ? spare.slice(0, 3).map((column) => ({
          label: `Use ${nameOf(work.now, column)} as error bars`,
          action: () => work.commit({ sigmaColumn: column, sigmaForAll: "" }),
        }))
      : [];

  const instead = (label, action) => ({
    label,
    action() {
      work.undo();
      return action();
    },
  });

  function fill(block, at, readAgain, keepStale = !block.parts) {
    const { row, column } = at;
    const filled = filledIn(work.now, block, row, column);
    const stale = staleRows(filled, block, row, column);
    const clear = (table) => clearedUnder(table, block, column);
    if (!commit(stale && !keepStale ? { ...filled, ...clear(filled) } : filled)) return;

    const across = block.rows[0]?.length ?? 0;
    const size = `${counted(block.rows.length)} of ${counted(across, "column")}`;
    const said = [
      block.parts ? `Read ${size}.` : `Pasted ${size}, from row ${Math.max(row, 0) + 1}.`,
    ];
    const offers = sigmaOffers(block);
    if (block.parts) said.push(partsInWords(work.now));
    if (across === 1 && block.headers[0]) {
      said.push(`“${block.headers[0]}” was read as its heading.`);
      offers.push(
        instead("That is a reading, not a heading", () => readAgain({ headings: false })),
      );
    }
    if (stale && keepStale) {
      said.push(`Under it, older values remain in ${counted(stale)}.`);
      offers.push({ label: "Clear them", action: () => work.commit(clear(work.now)) });
    } else if (stale) {
      said.push(`Under it, older values were cleared from ${counted(stale)}.`);
      offers.push(instead("Keep them", () => fill(block, at, readAgain, true)));
    }
    if (block.rows.length === 1 && across > 2)
      offers.push(
        instead("Put them down the column", () => fill(turnedDown(block), at, readAgain)),
      );
    tell({ text: across ? said.join(" ") : "Pasted the headings.", notes: block.notes, offers });
  }

  /** `at` is {text, row, column}. */
  async function paste(at, answers = {}) {
    if (isTooLarge(new Blob([at.text]).size)) return;
    tell({ text: "Reading…" });
    const reply = await ask("paste", at, answers, (more) => paste(at, more));
    // As part of the work it is saved, so the cell's next run finds it.
    if (reply.lost) work.commit({ heldPaste: at });
    if (!reply.rows) return;
    const row = Math.min(at.row, work.now.rows.length);
    const column = Math.min(at.column, work.now.headers.length);
    fill(reply, { row, column }, (more) => paste(at, { ...answers, ...more }));
  }

  /** One line has gone into its cell as if typed. Python may find that it is a list. */
  async function spread(at) {
    const reply = await work.request("paste", { ...at, answers: {} });
    if (reply.rows?.flat().length > 1) fill(reply, at);
  }

  async function upload(name, file, answers = {}) {
    tell({ text: "Reading…" });
    const reply = await ask("upload", { file }, answers, (more) => upload(name, file, more));
    if (reply.lost)
      refuse(`Python is not running. Run this cell again, then upload ${name} again.`);
    if (!reply.rows || !commit(replacedBy(reply))) return;
    const sheets = reply.otherSheets.map((sheet) =>
      instead(`Use the sheet “${sheet}”`, () => upload(name, file, { sheet })),
    );
    tell({
      text: `Read ${counted(reply.rows.length)}. ${partsInWords(work.now)} Undo brings back the old table.`,
      notes: reply.notes,
      offers: [...sheets, ...sigmaOffers(reply)],
    });
  }

  return { paste, spread, upload, isTooLarge };
}
