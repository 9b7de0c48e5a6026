// The key beneath a plot: each curve with its equation and figures.
import { html, svg } from "./dom.js";

export function swatch(style) {
  const line = svg("path", { class: `lsq-curve lsq-${style}`, d: "M0 8H44" });
  return svg("svg", { class: "lsq-swatch", width: 44, height: 16, "aria-hidden": "true" }, line);
}

function withExponentRaised(equation) {
  const [base, exponent] = equation.split("^");
  return [base, exponent && html("sup", {}, exponent.replace(/^\((.*)\)$/, "$1"))];
}

/** `share`, from 0 to 1, draws a bar as long as the curve's S. */
function readout({ style, name, equation, figures = [], share }) {
  return html(
    "div",
    { class: "lsq-readout lsq-row", "data-curve": style },
    html("span", "lsq-name", swatch(style), name),
    html("b", "lsq-equation", withExponentRaised(equation)),
    figures.map((figure) => html("span", "lsq-figure", figure)),
    share >= 0 && html("span", { class: `lsq-meter lsq-${style}`, style: `--share: ${100 * share}%` }),
  );
}

/** A line for each curve that `read(scene)` lists. */
export const readouts = (read) =>
  html("div", "lsq-readouts", (scene) => read(scene)?.filter(Boolean).map(readout));
