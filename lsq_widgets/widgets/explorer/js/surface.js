// S(a, b) as a contour map. Every place on it is a line; the marker is the student's.
import { onDraw } from "../../core/js/dom.js";
import { draggable, handle } from "../../core/js/dragging.js";
import { figuresInCorner } from "./figures.js";
import { guessedLine, guessThrough, startingTotals } from "./guess.js";
import { formatNumber } from "../../core/js/numbers.js";
import { Plot } from "../../core/js/plot.js";

// S = S_min + n(a + b x̄ − ȳ)² + Sxx(b − b_best)², so each contour is an ellipse.
function contourPoint(best, level, angle) {
  const radius = Math.sqrt(Math.max(0, level - best.sse));
  const b = best.b + (radius * Math.sin(angle)) / Math.sqrt(best.sxx);
  return [best.meanY + (radius * Math.cos(angle)) / Math.sqrt(best.n) - b * best.meanX, b];
}

const contour = (best, level) =>
  Array.from({ length: 73 }, (_, i) => contourPoint(best, level, (i * Math.PI) / 36));

export function surfacePlot(work) {
  const plot = new Plot("surface", "S for every line. The inner rings are lowest");
  const moveTo = ([a, b]) => guessThrough(work, 0, a, b);
  let place;
  let here;
  let radius;
  const marker = handle(
    plot,
    "lsq-line-handle",
    "Your line on the map of S. Left and right change a, up and down b",
    () => [place, here],
    (presses) => work.commit(moveTo(plot.nudged(place, presses)), marker),
  );
  draggable(plot, work, (pixels) => {
    const follow = (to) => work.preview(moveTo(plot.dataAt(to)));
    return plot.holds(pixels) && { follow, marker, start: () => follow(pixels) };
  });

  function frame(best, bottom) {
    const spread = [Math.sqrt(1 / best.n + best.meanX ** 2 / best.sxx), 1 / Math.sqrt(best.sxx)];
    const needed = place.map((value, i) => Math.abs(value - bottom[i]) / spread[i]);
    radius = Math.max(1.5 * Math.sqrt(startingTotals(work).squares), ...needed) || 1;
    const axis = (label, i) => ({ label, range: [-radius, radius].map((side) => bottom[i] + side * spread[i]) });
    plot.frame(axis("Intercept, a", 0), axis("Slope, b", 1));
  }

  function draw({ best, guess }) {
    const { a, b } = guessedLine(work);
    plot.element.hidden = !best;
    if (!best) return;
    place = [a, b];
    const bottom = [best.a, best.b];
    if (!plot.dragging) frame(best, bottom);
    const levels = [0.15, 0.35, 0.6, 0.9, 1.3, 1.9, 2.7, 3.8].map((share) =>
      Number((best.sse + (share * radius) ** 2).toPrecision(2)),
    );
    here = `a = ${formatNumber(a)}, b = ${formatNumber(b)}, S = ${formatNumber(guess.sse)}`;
    plot.draw(
      `Contour map of S, a bowl with one lowest point. Your line is at ${here}.`,
      levels.map((level) => plot.patch("contour", contour(best, level))),
      plot.curve("guess trend", contour(best, guess.sse)),
      levels
        .slice(1, 4)
        .map((level, i) =>
          plot.label(
            contourPoint(best, level, Math.PI / 2),
            `${i ? "" : "S = "}${formatNumber(level)}`,
            { dx: 0, dy: 5, anchor: "middle" },
          ),
        ),
      work.now.fitted && [
        plot.crosses("fit", [bottom]),
        plot.label(bottom, "lowest S", { dx: 14, dy: -6 }),
      ],
      figuresInCorner(plot, guess),
    );
  }
  return onDraw(plot.element, draw);
}
