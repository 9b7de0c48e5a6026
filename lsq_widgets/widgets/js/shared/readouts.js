// The key beneath a plot: each curve with its equation and figures.
import { html, scrollBox, show, svg } from "./dom.js";

export function swatch(style) {
  const line = svg("path", { class: `lsq-curve lsq-${style}`, d: "M0 8H44" });
  return svg("svg", { class: "lsq-swatch", width: 44, height: 16, "aria-hidden": "true" }, line);
}

function withExponentRaised(equation) {
  const [base, exponent] = equation.split("^");
  return [base, exponent && html("sup", {}, exponent.replace(/^\((.*)\)$/, "$1"))];
}

/** `share`, from 0 to 1, draws a bar as long as the curve's S. */
export function readout({ style, name, equation, figures = [], share }) {
  return html(
    "div",
    { class: "lsq-readout lsq-row", "data-curve": style },
    html("span", { class: "lsq-name" }, swatch(style), name),
    html("b", { class: "lsq-equation" }, withExponentRaised(equation)),
    figures.map((figure) => html("span", { class: "lsq-figure" }, figure)),
    share >= 0 &&
      html(
        "span",
        { class: "lsq-meter" },
        html("span", { class: `lsq-${style}`, style: `width:${100 * share}%` }),
      ),
  );
}

/** Lines down the side, criteria across the top, and the winner of each column ticked. */
export function criteriaTable() {
  const element = scrollBox("The lines compared");
  function draw(criteria) {
    if (!criteria) return show(element);
    const head = ["Chosen by", "Line", ...criteria.totals].map((text) =>
      html("th", { scope: "col" }, text),
    );
    const rows = criteria.lines.map(({ style, name, equation, totals }) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, swatch(style), name),
        html("td", {}, equation),
        totals.map(({ text, least }) => html("td", {}, least ? html("b", {}, `${text} ✓`) : text)),
      ),
    );
    const caption = html("caption", {}, `✓ marks the smallest in each column. ${criteria.note}`);
    show(element, html("table", { class: "lsq-figures" }, caption, html("tr", {}, head), rows));
  }
  return { element, draw };
}
