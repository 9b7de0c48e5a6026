// What FitExplorer shows at this instant: Python's figures, or a preview while they are due.
import { hasBar } from "../../core/js/fit_chart.js";
import { guessedLine } from "./guess.js";
import { bestLine, equation, fitEquation, totals } from "../../core/js/line_math.js";
import { formatNumber } from "../../core/js/numbers.js";

const NO_LINE = "All the x values are equal, so no slope can be found. A line needs two different x values.";

/** Only the plain straight line is previewed; any other picture waits for Python. */
export const previewable = ({ now, options }) =>
  !options.show.some((name) => name === "criteria" || name === "held_back") &&
  !hasBar(now.points[0]) && now.family === "line" && !now.logX && !now.logY;

/** A line's totals, worded as Python words them. */
function figuresOf({ signed, absolute, squares, largest }, allTotals) {
  const named = allTotals
    ? { Σe: signed, "Σ|e|": absolute, "Σe²": squares, "max |e|": largest }
    : { S: squares };
  return Object.entries(named).map(([name, value]) => `${name} = ${formatNumber(value)}`);
}

function howClose(ownS, leastS) {
  if (ownS <= leastS * 1.0005) return "Your line is as good as the least squares line. No line has a smaller S.";
  if (!leastS) return "The least squares line passes through every point, and yours does not yet.";
  const ratio = ownS / leastS;
  if (ratio >= 2) return `Your S is ${formatNumber(ratio, 3)} times the smallest possible.`;
  const praise = ratio < 1.05 ? "Very close!" : "Can you get closer?";
  return `Your S is ${formatNumber(100 * (ratio - 1), 2)}% above the smallest possible. ${praise}`;
}

export function explorerScene(work, shown, xRange) {
  const { now, result, fresh } = work;
  function lineCurve(line, style, name) {
    const sums = totals(now.points, line);
    return {
      equation: style === "fit" ? fitEquation(now.points, line) : equation(line),
      figures: figuresOf(sums, shown("totals")),
      ...(fresh && result[style]),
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
  // Beside a preview, Python's last word would be about another picture.
  const { error, verdict } = previewable(work) && !fresh ? { error: now.fitted && !best && NO_LINE } : result;
  return {
    best,
    summary: [[guess, fit].map((line) => line && [line.name, line.equation, line.figures]), error],
    spoken: [guess && fit && best && howClose(guess.sse, best.sse)],
    error,
    verdict,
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
