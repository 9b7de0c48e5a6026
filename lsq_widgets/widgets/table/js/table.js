// DataTable: the cells on one side, what Python makes of them on the other.
import { historyButtons } from "../../core/js/controls.js";
import { button, download, html } from "../../core/js/dom.js";
import { asCsv } from "./csv.js";
import { editor } from "./editor.js";
import { grid } from "./grid.js";
import { importer } from "./importing.js";
import { messageBox } from "./messages.js";
import { outcome } from "./outcome.js";
import { sections } from "./sections.js";

export default function build(work, say) {
  const cells = grid(work, say);
  const receipt = messageBox(cells.goTo);
  // An offer such as "Keep them" fits only the table that it was made for. A question waits.
  let receiptIsFor = null;
  function tell(message) {
    receipt.draw(message ? [message] : []);
    const isQuestion = message?.kind === "asking";
    receiptIsFor = isQuestion ? null : work.now;
    // Tab then reaches the answers. On the first of them, a stray Enter would be a guess.
    if (isQuestion) receipt.element.focus();
  }
  const bringIn = importer(work, tell);

  function onchange() {
    const [file] = chooser.files;
    const fileReader = new FileReader();
    fileReader.onload = () => bringIn.upload(fileReader.result.split(",")[1] ?? "");
    if (file && !bringIn.isTooLarge(file)) fileReader.readAsDataURL(file);
    chooser.value = "";
  }
  const chooser = html("input", { type: "file", hidden: true, onchange });
  const history = historyButtons(work);
  const [left, right, below] = [editor(work, cells, bringIn), outcome(work), sections(work)];
  const element = html(
    "div",
    {},
    html(
      "div",
      { class: "lsq-row lsq-toolbar" },
      button("Upload…", () => chooser.click()),
      button("Download CSV", () => download("my-data.csv", asCsv(work.now), "text/csv")),
      chooser,
      button("Clear", () => work.commit(work.options.empty)),
      history,
    ),
    receipt.element,
    html("div", { class: "lsq-beside" }, left.element, right.element),
    below.element,
  );
  function draw() {
    if (receiptIsFor && receiptIsFor !== work.now) tell();
    for (const part of [left, right, below]) part.draw();
  }
  return { element, draw };
}
