// Ranges, ticks and scales.
import { formatNumber } from "./numbers.js";

/** The nearest of 1, 2, 5, 10, 20… at or above `size`. */
export function niceStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
  return power * [1, 2, 5, 10].find((factor) => factor * power >= size * 0.999);
}

export function snap(value, step) {
  return Number((Math.round(value / step) * step).toPrecision(15));
}

/** A round step of about 1/`count` of the axis. On an axis of whole numbers it is at least 1. */
export const stepAlong = ({ range: [low, high], whole }, count) =>
  Math.max(niceStep((high - low) / count), whole ? 1 : 0);

export function extent(values) {
  const known = values.filter(Number.isFinite);
  return known.length ? [Math.min(...known), Math.max(...known)] : [0, 1];
}

/** A range with room around the values, which takes in zero when zero is near. */
export function paddedRange(values, log, room = 0.1) {
  if (log) {
    const [low, high] = extent(values.filter((value) => value > 0).map(Math.log10));
    const margin = room * (high - low) || 0.5;
    return [10 ** (low - margin), 10 ** (high + margin)];
  }
  const [low, high] = extent(values);
  const span = high - low || Math.abs(high) || 1;
  const start = low - room * span;
  const nearZero = low >= 0 && low <= 0.7 * span;
  return [nearZero ? Math.min(-0.03 * span, start) : start, high + room * span];
}

/** The starting axes, stretched only where a point has reached their edge. */
export const axesHolding = (points, axes) =>
  axes.map((axis, i) => {
    const [low, high] = extent(points.map((point) => point[i]));
    const margin = (axis.range[1] - axis.range[0]) / 25;
    return { ...axis, range: extent([...axis.range, low - margin, high + margin]) };
  });

function linearTicks(low, high, most) {
  const step = niceStep((high - low) / most);
  const largest = Math.max(Math.abs(low), Math.abs(high));
  const digits = Math.min(17, Math.max(4, Math.ceil(Math.log10(largest / step)) + 1));
  const first = Math.ceil(low / step);
  const count = Math.min(30, Math.floor(high / step) - first + 1);
  return Array.from({ length: count }, (_, i) => {
    const value = (first + i) * step;
    return { value, text: formatNumber(value, digits) };
  });
}

function logTicks(low, high, most) {
  const decades = Math.log10(high / low);
  if (decades < 0.8) return linearTicks(low, high, most);
  const stride = Math.ceil(decades / most);
  const factors = decades * 3 <= most ? [1, 2, 5] : decades * 2 <= most + 1 ? [1, 3] : [1];
  const found = [];
  for (let power = Math.floor(Math.log10(low)); power <= Math.log10(high); power += stride) {
    for (const factor of factors) {
      const value = factor * 10 ** power;
      if (value >= low && value <= high) found.push({ value, text: formatNumber(value) });
    }
  }
  return found;
}

export function ticks({ range, log, whole }, most) {
  const all = (log ? logTicks : linearTicks)(...range, Math.max(2, most));
  return whole ? all.filter(({ value }) => Number.isInteger(value)) : all;
}

/** A function from data to pixels, with `invert` for the way back. */
export function scale({ range, log }, from, to) {
  const [warp, unwarp] = log ? [Math.log10, (power) => 10 ** power] : [Number, Number];
  const [low, high] = range.map(warp);
  const toPixels = (value) => from + ((warp(value) - low) / (high - low)) * (to - from);
  toPixels.invert = (pixel) => unwarp(low + ((pixel - from) / (to - from)) * (high - low));
  return toPixels;
}
