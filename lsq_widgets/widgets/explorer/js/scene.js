// What FitExplorer shows at this instant: Python's figures, or a preview while they are due.
import { hasBars } from "../../core/js/point_editor.js";
import { guessedLine } from "./guess.js";
import { bestLine, equation, totals } from "../../core/js/line_math.js";
import { formatNumber } from "../../core/js/numbers.js";

/** Only the plain straight line is previewed; any other picture waits for Python. */
export const previewable = ({ now, options }) =>
  !options.show.some((name) => name === "criteria" || name === "held_back") &&
  !hasBars(now) && now.family === "line" && !now.logX && !now.logY;

function straight(line, points, xRange) {
  return {
    slope: line.b,
    points: xRange.map((x) => [x, line.at(x)]),
    residuals: points.map(([x, y]) => [x, y, line.at(x)]),
  };
}

function previewFigures(sums, allTotals) {
  const named = allTotals
    ? { Σe: sums.signed, "Σ|e|": sums.absolute, "Σe²": sums.squares, "max |e|": sums.largest }
    : { S: sums.squares };
  const rounding = 1e-12 * sums.absolute;
  return Object.entries(named).map(([name, value]) => {
    return `${name} = ${formatNumber(name === "Σe" && Math.abs(value) < rounding ? 0 : value)}`;
  });
}

function lineCurve(work, line, style, name, xRange) {
  const { points } = work.now;
  const sums = totals(points, line);
  const preview = {
    equation: equation(line),
    figures: previewFigures(sums, work.options.show.includes("totals")),
  };
  const reported = (work.fresh && work.result[style]) || preview;
  return { ...reported, style, name, sse: sums.squares, ...straight(line, points, xRange) };
}

export function explorerScene(work, xRange) {
  const { now, result, options } = work;
  const shown = (name) => options.show.includes(name);
  const best = previewable(work) ? bestLine(now.points) : null;
  const guess = shown("guess") && lineCurve(work, guessedLine(work), "guess", "Your line", xRange);
  const fit =
    now.fitted && (best ? lineCurve(work, best, "fit", "Least squares line", xRange) : result.fit);
  const others = now.fitted ? (result.criteria?.lines ?? [result.byLogs]) : [];
  const subject = guess && (!fit || now.residualsOf === "guess") ? guess : fit;
  const held = new Set(result.heldBack?.indices);
  return {
    best,
    guess,
    fit,
    subject,
    points: held.size ? now.points.filter((_, i) => !held.has(i)) : now.points,
    heldBack: now.points.filter((_, i) => held.has(i)),
    curves: [...others.filter((curve) => curve?.style !== "fit"), guess, fit].filter(Boolean),
    residuals: (!shown("criteria") && !shown("sliders") && subject?.residuals) || [],
    squares: shown("squares") &&
      now.squares &&
      subject && { style: subject.style, slope: subject.slope ?? 1 },
    means: shown("means") && now.means && (best ? [best.meanX, best.meanY] : result.means),
    prediction: fit && work.fresh ? result.prediction : null,
  };
}
