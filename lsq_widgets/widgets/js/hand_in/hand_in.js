// HandIn: saves the notebook, has Python check the saved file, and downloads it.
import { button, download, html, show } from "../shared/dom.js";

const WIDGET_VIEW = "application/vnd.jupyter.widget-view+json";

/** Taken from the page and not from the server, so it is current even if the server has died. */
function downloadNotebook(context) {
  const notebook = context.model.toJSON();
  for (const output of notebook.cells.flatMap((cell) => cell.outputs ?? []))
    delete output.data?.[WIDGET_VIEW];
  const name = context.path.split("/").at(-1);
  download(name, JSON.stringify(notebook, null, 1), "application/x-ipynb+json");
  return name;
}

export default function build(work) {
  const { context } = work.model.widget_manager;
  const downloaded = html("p", { role: "status" });
  const report = html("div", { role: "status" });

  async function check() {
    if (work.late)
      return show(report, html("p", {}, "The answers cannot be checked without Python."));
    show(report, html("p", {}, "Saving and checking…"));
    try {
      await context?.save();
    } catch {
      return show(
        report,
        html(
          "p",
          { class: "lsq-problem" },
          "⚠ The notebook could not be saved, so it was not checked. Download it now.",
        ),
      );
    }
    const {
      headline,
      items = [],
      ready,
      error,
    } = await work.request("review", { name: context?.path.split("/").at(-1) });
    const line = html(
      "p",
      { class: ready ? "lsq-verdict" : "lsq-verdict lsq-problem" },
      error ?? headline,
    );
    show(
      report,
      line,
      items.length > 0 &&
        html(
          "ul",
          {},
          items.map((item) => html("li", {}, item)),
        ),
    );
  }
  function handIn() {
    show(
      downloaded,
      `Downloaded ${downloadNotebook(context)}. It is not handed in until you send that file to your instructor.`,
    );
    check();
  }

  const element = html(
    "div",
    {},
    html(
      "div",
      { class: "lsq-row lsq-toolbar" },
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
    report,
  );
  check();
  return { element, draw() {} };
}
