// Points, curves and residuals, as FitExplorer and DataTable both show them.
import { extent, paddedRange } from "./axes.js";
import { svg } from "./dom.js";
import { formatNumber } from "./numbers.js";

export const pointText = ([x, y]) => `(${formatNumber(x, 10)}, ${formatNumber(y, 10)})`;

const errorBars = (points) =>
  points.filter((point) => point.length > 2).map(([x, y, sigma]) => [x, y + sigma, y - sigma]);

/** Axes that hold the points, their error bars, and any other places of interest. */
export function axesAround(points, others, { xLabel, yLabel, logX, logY }, room) {
  const all = [
    ...points,
    ...others,
    ...errorBars(points).flatMap(([x, top, foot]) => [
      [x, top],
      [x, foot],
    ]),
  ];
  return [
    {
      range: paddedRange(
        all.map(([x]) => x),
        { log: logX, room },
      ),
      label: xLabel,
      log: logX,
    },
    {
      range: paddedRange(
        all.map(([, y]) => y),
        { log: logY, room },
      ),
      label: yLabel,
      log: logY,
    },
  ];
}

function describe({ xAxis, yAxis }, { points, curves }) {
  const span = (i) =>
    extent(points.map((point) => point[i]))
      .map((value) => formatNumber(value))
      .join(" to ");
  const where =
    points.length <= 12 ? points.map(pointText).join(", ") : `x from ${span(0)}, y from ${span(1)}`;
  const lines = curves.map(({ name, equation }) => ` ${name}: ${equation}.`).join("");
  return `Plot of ${yAxis.label} against ${xAxis.label}. Points: ${where || "none"}.${lines}`;
}

function beyondTheData(plot, [low, high]) {
  const { left, right, top, bottom } = plot.box;
  return [
    [left, plot.x(low)],
    [plot.x(high), right],
  ].map(
    ([from, to]) =>
      to > from &&
      svg("path", { class: "lsq-beyond", d: `M${from} ${top}H${to}V${bottom}H${from}z` }),
  );
}

function predictionMarks(plot, { point, kind, within }) {
  const [x, y] = point;
  const guide = [[x, plot.yAxis.range[0]], point, [plot.xAxis.range[0], y]];
  return [
    beyondTheData(plot, within),
    plot.curve("lsq-guide", guide),
    plot.diamonds("lsq-predicted", [point]),
    plot.label(point, kind, { dx: 14, dy: 22 }),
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
    squares && plot.squares(`lsq-squares lsq-${squares.style}`, residuals, squares.slope),
    plot.stems(residuals.length > 300 ? "lsq-residuals lsq-thin" : "lsq-residuals", residuals),
    plot.stems("lsq-bars", errorBars(points), points.length > 60 ? 0 : 7),
    points.length > 300 && plot.dots("lsq-points", points),
    curves.map(({ style, points }) => plot.curve(`lsq-curve lsq-${style}`, points)),
    points.length <= 300 && plot.dots("lsq-points", points),
    plot.diamonds("lsq-held-back", heldBack),
    means && [plot.crosses("lsq-means", [means]), plot.label(means, "(x̄, ȳ)", { dx: 8, dy: 26 })],
    prediction?.point && predictionMarks(plot, prediction),
    extras,
  );
}

/** The axis lags at `least` as a line improves, so that the residuals can be seen to shrink. */
export function drawResiduals(plot, xAxis, residuals, style, least = 0) {
  const errors = residuals.map(([x, y, fitted]) => [x, y - fitted, 0]);
  const largest = extent([0, ...errors.map(([, e]) => Math.abs(e))])[1];
  // Rounding in a perfect fit must not be magnified into a pattern.
  const rounding = 1e-12 * extent([0, ...residuals.map(([, y]) => Math.abs(y))])[1];
  const reach =
    1.15 * (largest > rounding ? Math.max(largest, Math.min(least, 4 * largest)) : least) ||
    Math.max(1, 1e3 * rounding);
  plot.frame(xAxis, { range: [-reach, reach], label: "Residual, y − ŷ" });
  const [above, below] = [1, -1].map(
    (sign) => errors.filter(([, e]) => sign * e > rounding).length,
  );
  plot.draw(
    `Residual plot: ${above} above zero and ${below} below. The largest has size ${formatNumber(largest)}.`,
    errors.length <= 300 && plot.stems("lsq-residuals", errors),
    plot.dots("lsq-points", errors),
    errors.length > 0 &&
      plot.curve(
        `lsq-curve lsq-${style}`,
        xAxis.range.map((x) => [x, 0]),
      ),
  );
}
