// The straight line, for a drag and for a lesson's page. Python's figures replace these if it runs.
import { extent } from "./axes.js";
import { formatNumber, rounded } from "./numbers.js";

export const sum = (items, read = Number) => items.reduce((total, item) => total + read(item), 0);

/** Rounding must not show as a total of 4×10⁻¹⁶. */
const cancellingSum = (values, dust = 0) =>
  Math.abs(sum(values)) < sum(values, (value) => 1e-12 * Math.abs(value) + dust) ? 0 : sum(values);

/** A line held by a point near the data, which keeps its digits when x is a timestamp. */
export function lineThrough(x0, y0, b) {
  const a = y0 - b * x0;
  return { a: Math.abs(a) > 1e-14 * Math.abs(y0) ? a : 0, b, at: (x) => y0 + b * (x - x0) };
}

export function totals(points, line) {
  const largestOf = (values) => extent(values.map(Math.abs))[1];
  // A line through a point must not miss it by 4×10⁻¹⁶.
  const dust = 2e-15 * largestOf(points.map(([, y]) => y));
  const misses = points.map(([x, y]) => y - line.at(x)).filter((e) => Math.abs(e) > dust);
  return {
    signed: cancellingSum(misses, dust),
    absolute: sum(misses, Math.abs),
    squares: sum(misses, (e) => e * e),
    largest: largestOf([0, ...misses]),
  };
}

/** The least squares line, or null without two different values of x. */
export function bestLine(points) {
  if (points.every(([x]) => x === points[0][0])) return null;
  const n = points.length;
  // Measured from the first point, as the mean of timestamps would lose figures.
  const [x0, y0] = points[0];
  const [dx, dy] = [x0, y0].map((first, i) => sum(points, (point) => point[i] - first) / n);
  const sxx = sum(points, ([x]) => (x - x0 - dx) ** 2);
  const products = points.map(([x, y]) => (x - x0 - dx) * (y - y0 - dy));
  const sxy = cancellingSum(products);
  const line = lineThrough(x0, y0 + dy - (sxy / sxx) * dx, sxy / sxx);
  return { ...line, n, meanX: x0 + dx, meanY: y0 + dy, sxx, sxy, products, sse: totals(points, line).squares };
}

/** With enough figures for a reader to get the fitted values back, as in `write_equation`. */
export function fitEquation(points, line) {
  const [low, high] = extent(points.map(([, y]) => y));
  const meanMiss = totals(points, line).absolute / points.length;
  const allowed = Math.min((high - low) / 1000, Math.max(meanMiss / 20, (high - low) / 1e5));
  let digits = 4;
  for (; digits < 15; digits++) {
    const [a, b] = [rounded(line.a, digits), rounded(line.b, digits)];
    if (points.every(([x]) => Math.abs(a + b * x - line.at(x)) <= allowed)) break;
  }
  return equation(line, digits);
}

export function equation({ a, b }, digits) {
  const [intercept, size] = [formatNumber(a, digits), formatNumber(Math.abs(b), digits)];
  const term = size === "1" ? "x" : `${size}${size.includes("×") ? " " : ""}x`;
  if (b === 0) return `ŷ = ${intercept}`;
  if (a === 0) return `ŷ = ${b < 0 ? "−" : ""}${term}`;
  return `ŷ = ${intercept} ${b < 0 ? "−" : "+"} ${term}`;
}
