// What a DataTable has to say. A message is {text, kind, offers: [[label, action]]}.
import { button, html, onDraw, show } from "../../core/js/dom.js";
import { isSigmaAside, keepingRows, withoutOlderCells } from "./state.js";

/** Shows the messages that `read()` gives. `goTo` takes the focus back to the cells from a button that is about to go. */
export function messageBox(read, goTo) {
  const element = html("div", { class: "lsq-messages", role: "status", tabindex: -1 });
  let current = [];
  function paragraph({ text, kind = "plain", offers = [] }, i) {
    const buttons = offers.map(([label], j) =>
      button(label, () => {
        const [, action] = current[i].offers[j];
        goTo(0, 0);
        action();
      }),
    );
    return html("div", `lsq-message lsq-row lsq-${kind}`, html("span", {}, text), buttons);
  }
  return onDraw(element, () => {
    const messages = read().filter(Boolean);
    // Unchanged words are left alone, so that a button keeps the focus.
    if (JSON.stringify(messages) !== JSON.stringify(current))
      show(element, messages.map(paragraph));
    current = messages;
  });
}

/** The messages that follow from the work as it stands. Each is false without its cause. */
export function standingMessages(work, paste, goTo) {
  const { now, result } = work;
  const edit = (label, changes) => [label, () => work.commit(changes(work.now))];
  const problems = () => (work.fresh && result.problems) || [];
  return [
    result.question && {
      text: result.question,
      kind: "asking",
      offers: result.choices.map(([label, more]) =>
        edit(label, ({ answers }) => ({ answers: { ...answers, ...more } })),
      ),
    },
    now.heldPaste && {
      text: "Your paste is kept, but Python was not running to read it. Once this cell has run again, press Paste it now.",
      kind: "warning",
      offers: [
        ["Paste it now", () => paste(now.heldPaste)],
        edit("Discard it", () => ({ heldPaste: false })),
      ],
    },
    isSigmaAside(now) && {
      text: `Column ${now.sigmaColumn + 1} is set aside, because it may not hold the error bars of this y. Every point now has equal weight.`,
      kind: "warning",
      offers: [edit("Use it as error bars", ({ yColumn }) => ({ sigmaFor: yColumn }))],
    },
    now.olderCells.length && {
      text: `Your paste was shorter than the table, so older values remain under it, from row ${now.olderCells[0][0] + 1}.`,
      kind: "warning",
      offers: [
        edit("Clear them", withoutOlderCells),
        edit("Keep them", () => ({ olderCells: [] })),
      ],
    },
    result.faultyRows && {
      text: result.faultyRows,
      kind: "warning",
      offers: [
        ["Show me", () => goTo(result.problems[0].row, result.problems[0].column)],
        edit("Delete marked rows", (table) => {
          const marked = new Set(problems().map(({ row }) => row));
          return keepingRows(table, (row) => !marked.has(row));
        }),
      ],
    },
    result.notes?.length && { text: result.notes.join(" ") },
  ];
}
