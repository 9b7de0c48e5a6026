// What unfolds under a DataTable: the result for a lab report, and the working by hand.
import { checkbox } from "../../core/js/controls.js";
import { button, download, html, onDraw, scrollBox, setText } from "../../core/js/dom.js";

/** Python typesets a section only while it is open. */
function section(work, key, title, footer) {
  const hidden = () => !work.result.fit;
  const open = () => work.now[key];
  const ontoggle = ({ target }) => target.open !== open() && work.commit({ [key]: target.open });
  return html(
    "details",
    { class: `lsq-${key}`, hidden, open, ontoggle },
    html("summary", {}, title),
    scrollBox(title, html("div", { innerHTML: () => work.result[key] ?? "" })),
    footer,
  );
}

export function sections(work) {
  const status = html("span", { class: "lsq-problem", role: "status" });
  // A refusal is about the table as it stood.
  let refused = null;
  const saveButton = (label, ending, type) =>
    button(label, async () => {
      work.flush();
      const { file, error = "" } = await work.request("save", { ending });
      refused = work.now;
      setText(status, error);
      if (!file) return;
      const bytes = Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0));
      download(`my-fit.${ending}`, bytes, type);
    });
  const saving = html(
    "div",
    "lsq-row lsq-saving",
    saveButton("Save result as text", "txt", "text/plain"),
    saveButton("Save result as LaTeX", "tex", "application/x-tex"),
    saveButton("Save figure as PNG", "png", "image/png"),
    saveButton("Save figure as SVG", "svg", "image/svg+xml"),
    checkbox(work, "band", "with its 95% band"),
    onDraw(status, () => refused !== work.now && setText(status, "")),
  );
  return [
    section(work, "report", "The result, for a lab report", saving),
    section(work, "working", "The full working"),
  ];
}
