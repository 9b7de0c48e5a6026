// What stands under FitExplorer's plots: equations, the criteria, the verdict and the prediction.
import { predictionBox } from "../../core/js/controls.js";
import { html, scrollBox, setText, show } from "../../core/js/dom.js";
import { readout, swatch } from "../../core/js/readouts.js";
import { previewable } from "./explorer_scene.js";
import { startingTotals } from "./guess.js";

export function equations(work, shown) {
  const element = html("div", { class: "lsq-readouts" });
  const metered = shown("guess") && !shown("totals") && !shown("sliders");
  const bare = shown("sliders") && !shown("totals");
  const startingS = startingTotals(work).squares;
  function draw({ guess, fit }) {
    const longest = Math.max(1.5 * startingS, guess?.sse, fit?.sse ?? 0);
    const curves = shown("criteria") ? [guess] : [guess, fit, fit && work.result.byLogs];
    const row = (curve) =>
      readout({
        ...curve,
        figures: bare ? [] : curve.figures,
        share: metered ? curve.sse / longest : -1,
      });
    show(element, curves.filter(Boolean).map(row));
  }
  return { element, draw };
}

/** Lines down the side, criteria across the top, and the winner of each column ticked. */
export function criteriaTable(work) {
  const element = scrollBox("The lines compared");
  function draw() {
    const criteria = work.now.fitted && work.result.criteria;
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
    show(
      element,
      html("table", { class: "lsq-figures lsq-criteria" }, caption, html("tr", {}, head), rows),
    );
  }
  return { element, draw };
}

export function verdict(work) {
  const element = html("p", { class: "lsq-verdict" });
  function draw() {
    // Beside a preview, Python's last word would be about another picture.
    const { error, verdict: text } = work.fresh || !previewable(work) ? work.result : {};
    setText(element, error ?? text ?? "");
    element.classList.toggle("lsq-problem", Boolean(error));
  }
  return { element, draw };
}

export function prediction(work) {
  const box = predictionBox(work);
  const tooSoon = () => work.now.predictAt && { text: "Fit the line first." };
  return {
    element: box.element,
    draw: (scene) => box.draw(work.now.fitted ? scene.prediction : tooSoon()),
  };
}
