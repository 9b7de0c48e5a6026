// The controls that bring data into a DataTable and take them out, and what they have to say.
import { button, download, html, show } from "../../core/js/dom.js";
import { asCsv } from "./csv.js";
import { reader } from "./reading.js";

const HELD =
  "Your paste is kept, but Python was not running to read it. Once this cell has run again, " +
  "press Paste it now.";

function asBase64(file) {
  return new Promise((resolve, reject) => {
    const fileReader = new FileReader();
    fileReader.onload = () => resolve(fileReader.result.split(",")[1] ?? "");
    fileReader.onerror = reject;
    fileReader.readAsDataURL(file);
  });
}

/** A message with its buttons. `onDone` takes the focus from a button that is about to go. */
export function messageBox(onDone) {
  const element = html("div", { class: "lsq-message lsq-row", role: "status", tabindex: -1 });
  function tell({ text, notes = [], offers = [], problem = false, asking = false } = {}) {
    const pressed = (action) => () => {
      onDone();
      action();
    };
    element.classList.toggle("lsq-problem", problem);
    element.classList.toggle("lsq-asking", asking);
    show(
      element,
      text && html("span", {}, problem ? `⚠ ${text}` : text),
      notes.slice(0, 6).map((note) => html("b", {}, note)),
      offers.map(({ label, action }) => button(label, pressed(action))),
    );
  }
  return { element, tell };
}

export function transfer(work, focusTable) {
  const box = messageBox(focusTable);
  let describes = null;
  let isQuestion = false;
  function tell(message) {
    [describes, isQuestion] = [work.now, Boolean(message.asking)];
    box.tell(message);
    // Tab then reaches the answers. On the first of them, a stray Enter would be a guess.
    if (isQuestion) box.element.focus();
  }
  const read = reader(work, tell);

  function onPaste(event) {
    const { row, column } = event.target.dataset;
    if (row === undefined) return;
    const text = event.clipboardData.getData("text/plain");
    const at = { text, row: Number(row), column: Number(column) };
    if (/[\t\r\n]/.test(text.replace(/\r?\n$/, ""))) {
      event.preventDefault();
      read.paste(at);
    } else if (at.row >= 0) read.spread(at);
  }

  async function onFile() {
    const [file] = chooser.files;
    if (file && !read.isTooLarge(file.size)) await read.upload(file.name, await asBase64(file));
    chooser.value = "";
  }
  const chooser = html("input", { type: "file", hidden: true, onchange: onFile });
  const buttons = [
    button("Upload…", () => chooser.click()),
    button("Download CSV", () => download("my-data.csv", asCsv(work.now), "text/csv")),
    chooser,
  ];

  // An offer such as "Keep them" fits only the table that it was made for. A question waits.
  function draw() {
    if (describes === work.now || isQuestion) return;
    const held = work.now.heldPaste;
    const offers = [
      { label: "Paste it now", action: () => read.paste(held) },
      { label: "Discard it", action: () => work.commit({ heldPaste: false }) },
    ];
    tell(held ? { text: HELD, offers, problem: true } : {});
  }
  return { buttons, message: box.element, onPaste, draw };
}
