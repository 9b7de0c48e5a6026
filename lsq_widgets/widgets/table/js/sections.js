// What unfolds under a DataTable: the result for a lab report, and the working by hand.
import { checkbox } from "../../core/js/controls.js";
import { button, download, html, scrollBox, setText, show } from "../../core/js/dom.js";

const FIGURE_TYPES = { png: "image/png", svg: "image/svg+xml" };

/** Python works a section out only while it is open. */
function section(work, key, title, ...body) {
  const ontoggle = () => element.open !== work.now[key] && work.commit({ [key]: element.open });
  const element = html(
    "details",
    { class: `lsq-${key}`, ontoggle },
    html("summary", {}, title),
    body,
  );
  let open = null;
  function draw() {
    element.hidden = !work.result.fit;
    if (open !== work.now[key]) element.open = open = work.now[key];
  }
  return { element, draw };
}

export function workingSection(work) {
  const body = scrollBox("The full working");
  const folder = section(work, "working", "The full working", body);
  let markup = "";
  function draw() {
    folder.draw();
    if (markup === work.result.working) return;
    markup = work.result.working;
    body.innerHTML = markup ?? "";
  }
  return { element: folder.element, draw };
}

function summaryParts({ title, rows, notes }) {
  const lines = rows.map(([name, meaning, value, unit]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, name),
      html("td", {}, meaning),
      html("td", {}, html("b", {}, value), ` ${unit}`),
    ),
  );
  return [
    html("p", {}, title),
    scrollBox("The parameters", html("table", {}, lines)),
    html("p", {}, notes.join(" ")),
  ];
}

export function reportSection(work) {
  const summary = html("div", { class: "lsq-summary" });
  const status = html("span", { role: "status" });

  async function saveFigure(kind) {
    setText(status, "Drawing…");
    work.flush();
    const { file, error } = await work.request("figure", { kind });
    setText(status, error ? `⚠ ${error}` : "");
    if (!file) return;
    const bytes = Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0));
    download(`my-fit.${kind}`, bytes, FIGURE_TYPES[kind]);
  }
  async function saveResult(form, ending) {
    work.flush();
    const { text, error } = await work.request("summary", { form });
    setText(status, error ? `⚠ ${error}` : "");
    if (text) download(`my-fit.${ending}`, text, "text/plain;charset=utf-8");
  }
  const band = checkbox(work, "band", "with its 95% band");
  const saving = html(
    "div",
    { class: "lsq-saving" },
    html(
      "div",
      { class: "lsq-row" },
      button("Save figure as PNG", () => saveFigure("png")),
      button("Save figure as SVG", () => saveFigure("svg")),
      band.element,
    ),
    html(
      "div",
      { class: "lsq-row" },
      button("Save result as text", () => saveResult("text", "txt")),
      button("Save result as LaTeX", () => saveResult("latex", "tex")),
      status,
    ),
  );
  const folder = section(work, "report", "The result, for a lab report", summary, saving);
  let shown = null;
  function draw() {
    folder.draw();
    band.draw();
    const { report } = work.result;
    if (shown === report) return;
    shown = report;
    show(summary, report?.rows ? summaryParts(report) : report?.absent);
  }
  return { element: folder.element, draw };
}
