// r and the ranks, for a drag and for a lesson's page. Python's figures replace these if it runs.
import { bestLine } from "./line_math.js";

export const swapped = (points) => points.map(([x, y]) => [y, x]);

/** Null when x or y is the same throughout. */
export function pearson(points) {
  const [yOnX, xOnY] = [bestLine(points), bestLine(swapped(points))];
  return yOnX && xOnY && yOnX.b * Math.sqrt(yOnX.sxx / xOnY.sxx);
}

/** Each point as `[rank of x, rank of y]`. Tied values share the mean of their places. */
export function ranked(points) {
  const count = (holds) => points.filter(holds).length;
  return points.map((point) =>
    point.map(
      (value, axis) =>
        count((other) => other[axis] < value) + (count((other) => other[axis] === value) + 1) / 2,
    ),
  );
}

/** Rounded as by hand, so that 0.625 is 0.63. */
export const toHundredths = (value) => (Math.sign(value) * Math.floor(Math.abs(value) * 100 + 0.5 + 1e-9)) / 100;

export const twoPlaces = (value) => toHundredths(value).toFixed(2).replace("-", "−");

/** As Python's `coefficient` gives it. */
export function coefficient(name, value) {
  if (value === null) return { value, text: `${name} is undefined` };
  const size = Math.abs(value);
  const sign = twoPlaces(size) === "1.00" && Math.abs(size - 1) > 1e-12 ? "≈" : "=";
  return { value, text: `${name} ${sign} ${twoPlaces(value)}` };
}
