// HandIn: saves the notebook, has Python check it, and downloads it.
import { button, download, html, show, toolbar } from "../../core/js/dom.js";

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";

const fileName = (context) => context.path.split("/").at(-1);

/** Taken from the page and not from the server, so it is current even if the server has died. */
function downloadNotebook(context) {
  const notebook = context.model.toJSON();
  for (const output of notebook.cells.flatMap((cell) => cell.outputs ?? []))
    delete output.data?.[WIDGET_VIEW];
  download(fileName(context), JSON.stringify(notebook, null, 1), "application/x-ipynb+json");
}

function forReview(context) {
  const notebook = context.model.toJSON();
  for (const cell of notebook.cells) delete cell.outputs;
  return { name: fileName(context), notebook };
}

export default function build(work) {
  const manager = work.model.widget_manager;
  // VS Code gives widgets only a stand-in for the open document, with no name and no cells.
  const context = manager.context?.path ? manager.context : undefined;
  const downloaded = html("p", { role: "status" });
  const unsaved = html("p", { class: "lsq-problem", role: "status" });
  const report = html("div", { role: "status" });

  async function check() {
    show(report, html("p", {}, "Checking…"));
    const { lost, error, headline, items = [], ready } = await work.request("review", context && forReview(context));
    if (lost) return show(report, html("p", {}, "The answers cannot be checked without Python."));
    const list = items.map((item) => html("li", {}, item));
    show(
      report,
      html("p", ready ? "lsq-verdict" : "lsq-verdict lsq-problem", error ?? headline),
      list.length > 0 && html("ul", {}, list),
    );
    try {
      await context?.save();
      show(unsaved);
    } catch {
      show(unsaved, "⚠ The notebook could not be saved. Download it now.");
    }
  }
  function handIn() {
    downloadNotebook(context);
    show(
      downloaded,
      `Downloaded ${fileName(context)}. It is not handed in until you send that file to your instructor.`,
    );
    check();
  }

  const element = [
    toolbar(
      context && button("Download my homework", handIn, "lsq-primary"),
      button("Check again", check),
    ),
    !context &&
      html(
        "p",
        {},
        "Save this notebook in your editor, press Check again, and hand in the saved file.",
      ),
    downloaded,
    unsaved,
    report,
  ];
  check();
  return { element };
}
