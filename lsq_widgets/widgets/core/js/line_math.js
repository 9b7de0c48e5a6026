// The straight line, previewed during a drag. Python's figures replace these when it ends.
import { formatNumber } from "./numbers.js";

/** A line held by a point near the data, which keeps its digits when x is a timestamp. */
export function lineThrough(x0, y0, b) {
  const a = y0 - b * x0;
  return { a: Math.abs(a) > 1e-14 * Math.abs(y0) ? a : 0, b, at: (x) => y0 + b * (x - x0) };
}

export function totals(points, line) {
  let [signed, absolute, squares, largest] = [0, 0, 0, 0];
  for (const [x, y] of points) {
    const e = y - line.at(x);
    signed += e;
    absolute += Math.abs(e);
    squares += e * e;
    largest = Math.max(largest, Math.abs(e));
  }
  // Rounding must not show as a total of 4×10⁻¹⁶.
  if (Math.abs(signed) < 1e-12 * absolute) signed = 0;
  return { signed, absolute, squares, largest };
}

/** The least squares line, or null without two different values of x. */
export function bestLine(points) {
  if (points.every(([x]) => x === points[0][0])) return null;
  const n = points.length;
  const mean = (i) =>
    points[0][i] + points.reduce((sum, point) => sum + (point[i] - points[0][i]), 0) / n;
  const [meanX, meanY] = [mean(0), mean(1)];
  let [sxx, sxy] = [0, 0];
  for (const [x, y] of points) {
    sxx += (x - meanX) ** 2;
    sxy += (x - meanX) * (y - meanY);
  }
  const line = lineThrough(meanX, meanY, sxy / sxx);
  return { ...line, n, meanX, meanY, sxx, sse: totals(points, line).squares };
}

export function equation({ a, b }) {
  const size = formatNumber(Math.abs(b));
  const term = size === "1" ? "x" : `${size}${size.includes("×") ? " " : ""}x`;
  if (b === 0) return `ŷ = ${formatNumber(a)}`;
  if (a === 0) return `ŷ = ${b < 0 ? "−" : ""}${term}`;
  return `ŷ = ${formatNumber(a)} ${b < 0 ? "−" : "+"} ${term}`;
}
