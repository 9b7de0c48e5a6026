// What stands under FitExplorer's plots: equations, the criteria, the verdict and the prediction.
import { predictionBox } from "../../core/js/controls.js";
import { figuresTable, html, scrollBox } from "../../core/js/dom.js";
import { readouts, swatch } from "../../core/js/readouts.js";
import { startingTotals } from "./guess.js";

export function equations(work, shown) {
  const metered = shown("guess") && !shown("totals") && !shown("sliders");
  const bare = shown("sliders") && !shown("totals");
  const startingS = startingTotals(work).squares;
  return readouts(({ guess, fit }) => {
    // No line has a smaller S than the fit, so the student's own sets the scale.
    const longest = Math.max(1.5 * startingS, guess?.sse);
    const curves = shown("criteria") ? [guess] : [guess, fit, fit && work.result.byLogs];
    return curves.map(
      (curve) =>
        curve && { ...curve, figures: bare ? [] : curve.figures, share: metered ? curve.sse / longest : -1 },
    );
  });
}

/** During a drag S is written on the plot too, as a phone may have no room for what is below. */
export const figuresInCorner = (plot, curve) =>
  plot.dragging &&
  curve?.figures?.map((text, line) =>
    plot.label([plot.xAxis.range[0], plot.yAxis.range[1]], text, { dy: 18 + 18 * line }),
  );

/** Lines down the side, criteria across the top, and the winner of each column ticked. */
export function criteriaTable(read) {
  const total = ({ text, least }) => (least ? html("b", {}, `${text} ✓`) : text);
  const table = ({ lines, note }) =>
    figuresTable(
      "lsq-criteria",
      `✓ marks the smallest in each column. ${note}`,
      ["Chosen by", "Line", ...lines.map(({ criterion }) => criterion)],
      lines.map(({ style, name, equation, totals }) => [[swatch(style), name], equation, ...totals.map(total)]),
    );
  return scrollBox("The lines compared", () => read() && table(read()));
}

export function verdict() {
  const className = ({ error }) => (error ? "lsq-verdict lsq-problem" : "lsq-verdict");
  return html("p", { className }, (scene) => scene.error || scene.verdict || scene.spoken[0]);
}

export const prediction = (work) =>
  predictionBox(work, (scene) =>
    work.now.fitted ? scene.prediction : work.now.predictAt && { text: "Fit the line first." },
  );
