// Points, curves and residuals, as FitExplorer and DataTable both show them.
import { extent, paddedRange } from "./axes.js";
import { formatNumber } from "./numbers.js";

const MOST_READ_OUT = 12;

export const hasBar = (point) => point.length > 2;

export const barEnds = ([x, y, sigma]) => [[x, y + sigma], [x, y - sigma]];

/** Axes that hold the points, their error bars, and any other places of interest. */
export function axesAround(points, others, { xLabel, yLabel, logX, logY }, room) {
  const all = [...points, ...others, ...points.filter(hasBar).flatMap(barEnds)];
  const axis = (i, label, log) => ({ range: paddedRange(all.map((point) => point[i]), log, room), label, log });
  return [axis(0, xLabel, logX), axis(1, yLabel, logY)];
}

/** For a screen reader, which is given only the first few of many points. */
function describe(plot, { points, curves }) {
  const more = points.length > MOST_READ_OUT ? ` There are ${points.length} in all.` : "";
  const lines = curves.map(({ name, equation }) => ` ${name}: ${equation}.`).join("");
  return plot.describe(points.slice(0, MOST_READ_OUT)) + more + lines;
}

/** The prediction, with guides to the axes, and a shade on each side of the data. */
function predictionMarks(plot, { point, within }) {
  const across = plot.xAxis.range;
  const [bottom, top] = plot.yAxis.range;
  const beyond = (edge, i) =>
    plot.patch("beyond", [[edge, bottom], [edge, top], [within[i], top], [within[i], bottom]]);
  return [
    across.map(beyond),
    plot.curve("guide", [[point[0], bottom], point, [across[0], point[1]]]),
    plot.diamonds("predicted", [point]),
  ];
}

/**
 * A scene has `points`, `curves` ({name, equation, style, points}) and `residuals` ([x, y, ŷ]),
 * and may have `heldBack`, `squares` ({style, slope}), `means`, `prediction` and `extras`.
 */
export function drawData(plot, scene) {
  const { points, curves, residuals, heldBack = [], squares, means, prediction, extras } = scene;
  plot.draw(
    describe(plot, scene),
    squares && plot.squares(squares.style, residuals, squares.slope),
    plot.stems(residuals.length > 300 ? "residuals thin" : "residuals", residuals),
    plot.stems("points", points.filter(hasBar).map(([x, y, sigma]) => [x, y + sigma, y - sigma]), points.length <= 60),
    points.length > 300 && plot.dots("points", points),
    curves.map(({ style, points }) => plot.curve(style, points)),
    // This goes under the points, so that it hides none of them.
    prediction?.point && plot.label(prediction.point, prediction.kind, { dx: 14, dy: 22 }),
    points.length <= 300 && plot.dots("points", points),
    plot.diamonds("held-back", heldBack),
    means && [plot.crosses("means", [means]), plot.label(means, "(x̄, ȳ)", { dx: 8, dy: 26 })],
    prediction?.point && predictionMarks(plot, prediction),
    extras,
  );
}

const largestY = (points) => extent([0, ...points.map(([, y]) => Math.abs(y))])[1];

/** The axis lags at `least` as a line improves, so that the residuals can be seen to shrink. */
export function drawResiduals(plot, xAxis, residuals, style, least = 0) {
  const errors = residuals.map(([x, y, fitted]) => [x, y - fitted, 0]);
  const largest = largestY(errors);
  // Rounding in a perfect fit must not be magnified into a pattern.
  const rounding = 1e-12 * largestY(residuals);
  const reach =
    1.15 * (largest > rounding ? Math.max(largest, Math.min(least, 4 * largest)) : least) ||
    Math.max(1, 1e3 * rounding);
  plot.frame(xAxis, { range: [-reach, reach], label: "Residual, y − ŷ" });
  const count = (sign) => errors.filter(([, e]) => sign * e > rounding).length;
  plot.draw(
    `Residual plot: ${count(1)} above zero and ${count(-1)} below. The largest has size ${formatNumber(largest)}.`,
    errors.length <= 300 && plot.stems("residuals", errors),
    plot.dots("points", errors),
    style && plot.curve(style, xAxis.range.map((x) => [x, 0])),
  );
}
