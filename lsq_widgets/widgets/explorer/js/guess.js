// The student's own line: two handles to tilt it, and the line itself to lift it.
import { niceStep, snap } from "../../core/js/axes.js";
import { slider } from "../../core/js/controls.js";
import { handle } from "../../core/js/dragging.js";
import { equation, lineThrough, totals } from "../../core/js/line_math.js";
import { formatNumber } from "../../core/js/numbers.js";

/** The work holds the line as its height at a fixed x near the data, and its slope. */
export const guessedLine = (work) => lineThrough(work.now.anchor, ...work.now.guess);

/** How badly the line fitted as it started, which sets the scale of what follows. */
export const startingTotals = ({ initial }) =>
  totals(initial.points, lineThrough(initial.anchor, ...initial.guess));

export function guessThrough(work, x, y, b) {
  return { guess: [y + b * (work.now.anchor - x), b], residualsOf: "guess" };
}

export function guessHandles(work, plot) {
  const xs = work.options.handles;
  const end = (i) => [xs[i], guessedLine(work).at(xs[i])];
  function tilted(i, y) {
    const [pivotX, pivotY] = end(1 - i);
    return guessThrough(work, pivotX, pivotY, (y - pivotY) / (xs[i] - pivotX));
  }
  const handles = ["Left", "Right"].map((side, i) =>
    handle(
      plot,
      "lsq-line-handle",
      `${side} end of your line`,
      () => [end(i), `height ${formatNumber(end(i)[1])}, ${equation(guessedLine(work))}`],
      ([right, up]) => work.commit(tilted(i, plot.nudged(end(i), [0, up + right])[1]), handles[i]),
    ),
  );

  function grabEnd(pixels, reach) {
    const i = [0, 1].find((i) => plot.distance(end(i), pixels) <= reach);
    const follow = (to) => work.preview(tilted(i, plot.dataAt(to)[1]));
    return i >= 0 && { follow, marker: handles[i] };
  }

  function grabLine([px, py], reach) {
    const line = guessedLine(work);
    const follow = (to) => work.preview(guessThrough(work, ...plot.dataAt(to), line.b));
    const gap = Math.abs(plot.y(line.at(plot.x.invert(px))) - py);
    return gap <= reach && { follow, marker: handles[0] };
  }
  return { grabEnd, grabLine };
}

export function guessSliders(work) {
  function control(letter, label) {
    const [low, high] = work.options.sliderRanges[letter];
    const step = niceStep((high - low) / 200);
    function write(value) {
      const { a, b } = { ...guessedLine(work), [letter]: value };
      return guessThrough(work, 0, a, b);
    }
    return slider(work, label, {
      min: snap(low, step),
      max: snap(high, step),
      step,
      read: () => guessedLine(work)[letter],
      write,
      text: (value) => formatNumber(snap(value, step / 100)),
    });
  }
  return [control("a", "Intercept a"), control("b", "Slope b")];
}

/** Where the line meets x = 0, and what one step to the right does to it. */
export function interceptAndSlope(plot, { a, b, at }) {
  const [left, right] = plot.xAxis.range;
  const run = niceStep((right - left) / 15);
  const x = snap((left + right) / 2, run);
  const [from, to] = [at(x), at(x + run)];
  const falling = b < 0;
  const rise = `${run === 1 ? "" : formatNumber(run)}b = ${formatNumber(b * run)}`;
  return [
    plot.curve("trend", [
      [x, from],
      [x + run, from],
      [x + run, to],
    ]),
    plot.label([x + run / 2, from], formatNumber(run), {
      dx: 0,
      dy: falling ? -7 : 18,
      anchor: "middle",
    }),
    plot.label([x + run, (from + to) / 2], rise, { dx: 7, dy: falling ? 0 : 12 }),
    plot.diamonds("predicted", [[0, a]]),
    plot.label([0, a], `a = ${formatNumber(a)}`, { dy: falling ? -12 : 24 }),
  ];
}
