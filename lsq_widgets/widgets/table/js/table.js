// DataTable: the cells on one side, what Python makes of them on the other.
import { historyButtons } from "../../core/js/controls.js";
import { button, download, drawAll, html, toolbar } from "../../core/js/dom.js";
import { asCsv } from "./csv.js";
import { editor } from "./editor.js";
import { grid } from "./grid.js";
import { importer } from "./importing.js";
import { messageBox } from "./messages.js";
import { outcome } from "./outcome.js";
import { sections } from "./sections.js";

export default function build(work, say) {
  const cells = grid(work, say);
  // The last word on a paste or upload. An offer such as "Keep them" fits only the table that it
  // was made for, but a question waits for its answer.
  let [message, about] = [];
  const isQuestion = () => message?.kind === "asking";
  const receipt = messageBox(() => [(isQuestion() || about === work.now) && message], cells.goTo);
  const bringIn = importer(work, (told) => {
    [message, about] = [told, work.now];
    drawAll(receipt);
    // Tab then reaches the answers. On the first of them, a stray Enter would be a guess.
    if (isQuestion()) receipt.focus();
  });

  function onchange() {
    const [file] = chooser.files;
    const before = work.now;
    const fileReader = new FileReader();
    fileReader.onload = () => bringIn.upload(fileReader.result.split(",")[1] ?? "", before);
    if (file && !bringIn.isTooLarge(file)) fileReader.readAsDataURL(file);
    chooser.value = "";
  }
  const chooser = html("input", { type: "file", hidden: true, onchange });
  const element = [
    toolbar(
      button("Upload…", () => chooser.click()),
      button("Download CSV", () => download("my-data.csv", asCsv(work.now), "text/csv")),
      chooser,
      button("Clear", () => work.commit(work.options.empty)),
      historyButtons(work),
    ),
    receipt,
    html("div", "lsq-beside", editor(work, cells, bringIn), outcome(work)),
    sections(work),
  ];
  return { element };
}
