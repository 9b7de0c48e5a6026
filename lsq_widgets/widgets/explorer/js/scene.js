// What FitExplorer shows at this instant: Python's figures, or a preview while they are due.
import { hasBar } from "../../core/js/fit_chart.js";
import { guessedLine } from "./guess.js";
import { bestLine, equation, totals } from "../../core/js/line_math.js";
import { formatNumber } from "../../core/js/numbers.js";

/** Only the plain straight line is previewed; any other picture waits for Python. */
export const previewable = ({ now, options }) =>
  !options.show.some((name) => name === "criteria" || name === "held_back") &&
  !hasBar(now.points[0]) && now.family === "line" && !now.logX && !now.logY;

/** A line's equation and totals, worded as Python words them. */
function preview(line, { signed, absolute, squares, largest }, allTotals) {
  const named = allTotals
    ? { Σe: signed, "Σ|e|": absolute, "Σe²": squares, "max |e|": largest }
    : { S: squares };
  const figures = Object.entries(named).map(([name, value]) => `${name} = ${formatNumber(value)}`);
  return { equation: equation(line), figures };
}

export function explorerScene(work, shown, xRange) {
  const { now, result, fresh } = work;
  function lineCurve(line, style, name) {
    const sums = totals(now.points, line);
    return {
      ...((fresh && result[style]) || preview(line, sums, shown("totals"))),
      style,
      name,
      sse: sums.squares,
      slope: line.b,
      points: xRange.map((x) => [x, line.at(x)]),
      residuals: now.points.map(([x, y]) => [x, y, line.at(x)]),
    };
  }
  const best = previewable(work) ? bestLine(now.points) : null;
  const guess = shown("guess") && lineCurve(guessedLine(work), "guess", "Your line");
  const fit = now.fitted && (best ? lineCurve(best, "fit", "Least squares line") : result.fit);
  const others = now.fitted ? (result.criteria?.lines ?? [result.byLogs]) : [];
  const subject = guess && (!fit || now.residualsOf === "guess") ? guess : fit;
  const held = new Set(result.heldBack?.indices);
  return {
    best,
    guess,
    fit,
    subject,
    points: now.points.filter((_, i) => !held.has(i)),
    heldBack: now.points.filter((_, i) => held.has(i)),
    curves: [...others.filter((curve) => curve?.style !== "fit"), guess, fit].filter(Boolean),
    residuals: (!shown("criteria") && !shown("sliders") && subject?.residuals) || [],
    squares: shown("squares") && now.squares && subject,
    means: shown("means") && now.means && (best ? [best.meanX, best.meanY] : result.means),
    prediction: fit && fresh && result.prediction,
  };
}
