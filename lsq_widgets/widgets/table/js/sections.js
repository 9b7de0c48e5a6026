// What unfolds under a DataTable: the result for a lab report, and the working by hand.
import { checkbox } from "../../core/js/controls.js";
import { button, download, html, scrollBox, setText } from "../../core/js/dom.js";

/** Python typesets a section only while it is open. */
function section(work, key, title, footer) {
  const body = scrollBox(title);
  const ontoggle = () => element.open !== work.now[key] && work.commit({ [key]: element.open });
  const heading = html("summary", {}, title);
  const element = html("details", { class: `lsq-${key}`, ontoggle }, heading, body, footer);
  let [open, markup] = [];
  function draw() {
    if (open !== work.now[key]) element.open = open = work.now[key];
    if (markup !== work.result[key]) body.innerHTML = (markup = work.result[key]) ?? "";
  }
  return { element, draw };
}

export function sections(work) {
  const status = html("span", { class: "lsq-problem", role: "status" });
  let statusIsFor = null;
  function saveButton(label, ending, type) {
    return button(label, async () => {
      work.flush();
      const { file, error = "" } = await work.request("save", { ending });
      statusIsFor = work.now;
      setText(status, error);
      if (!file) return;
      const bytes = Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0));
      download(`my-fit.${ending}`, bytes, type);
    });
  }
  const band = checkbox(work, "band", "with its 95% band");
  const saving = html(
    "div",
    { class: "lsq-row lsq-saving" },
    saveButton("Save result as text", "txt", "text/plain"),
    saveButton("Save result as LaTeX", "tex", "application/x-tex"),
    saveButton("Save figure as PNG", "png", "image/png"),
    saveButton("Save figure as SVG", "svg", "image/svg+xml"),
    band,
    status,
  );
  const report = section(work, "report", "The result, for a lab report", saving);
  const working = section(work, "working", "The full working");
  const element = html("div", {}, report.element, working.element);
  function draw() {
    element.hidden = !work.result.fit;
    if (statusIsFor !== work.now) setText(status, "");
    for (const part of [report, working]) part.draw();
  }
  return { element, draw };
}
