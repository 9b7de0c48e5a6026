// Moving, adding and removing points, and stretching their error bars.
import { extent } from "../../core/js/axes.js";
import { button, enable, html } from "../../core/js/dom.js";
import { distance, handle } from "../../core/js/dragging.js";
import { pointText } from "../../core/js/fit_chart.js";
import { formatNumber } from "../../core/js/numbers.js";

/** Points that a student saved need not have the error bars that the cell's code now gives. */
export const hasBars = ({ points }) => points[0].length > 2;

export function pointEditor(work, plot, { movable, bars, askPython }) {
  let chosen = 0;
  const points = () => work.now.points;
  const replaced = (point) => ({ points: points().with(chosen, point) });
  const movedTo = (place) => replaced([...place, ...points()[chosen].slice(2)]);
  const withSigma = ([x, y], sigma) => [x, y, Number(sigma.toPrecision(3))];

  function choose(index) {
    chosen = (index + 10 * points().length) % points().length;
    draw();
  }
  function add(place) {
    if (points().length >= work.options.mostPoints) return;
    const point = [...place, ...points()[chosen].slice(2)];
    chosen = points().length;
    work.commit({ points: [...points(), point] });
    pointHandle.element.focus({ preventScroll: true });
  }
  function addInWidestGap() {
    const sorted = points()
      .map(([x, y]) => [plot.x(x), plot.y(y)])
      .sort((p, q) => p[0] - q[0]);
    const gaps = sorted.slice(1).map((right, i) => [sorted[i], right]);
    const width = ([left, right]) => right[0] - left[0];
    const [left, right] = gaps.sort((p, q) => width(q) - width(p))[0] ?? [
      sorted[0],
      [plot.box.right, sorted[0][1]],
    ];
    add(plot.dataAt([(left[0] + right[0]) / 2, (left[1] + right[1]) / 2]));
  }
  function remove() {
    if (points().length > 1) work.commit({ points: points().toSpliced(chosen, 1) });
  }
  function nearest(pixels, reach, placesOf) {
    const gaps = points().map((point) =>
      Math.min(...placesOf(point).map((place) => distance(plot, place, pixels))),
    );
    const least = extent(gaps)[0];
    return least <= reach ? gaps.indexOf(least) : -1;
  }

  const choosing = {
    " ": (event) => choose(chosen + (event.shiftKey ? -1 : 1)),
    PageDown: () => choose(chosen + 10),
    PageUp: () => choose(chosen - 10),
    Home: () => choose(0),
    End: () => choose(-1),
  };
  const pointHandle =
    movable &&
    handle(
      plot,
      "lsq-point-handle",
      "Data point. Arrows move it, Space picks the next, Delete removes it",
      (presses) => work.commit(movedTo(plot.nudged(points()[chosen], presses)), `point ${chosen}`),
      { ...choosing, Delete: remove, Backspace: remove },
    );
  const barHandle =
    bars &&
    handle(
      plot,
      "lsq-point-handle",
      "Error bar. Arrows stretch it, Space picks the next",
      ([right, up]) => {
        const point = points()[chosen];
        work.commit(replaced(withSigma(point, point[2] * 1.1 ** (up + right))), `bar ${chosen}`);
      },
      choosing,
    );

  // Among a few points, one that comes into line with another takes exactly its x.
  function placeAt(pixels) {
    const [x, y] = plot.dataAt(pixels);
    const inLine = ([other], i) => i !== chosen && Math.abs(plot.x(other) - pixels[0]) < 5;
    return [(points().length <= 12 ? points().find(inLine)?.[0] : x) ?? x, y];
  }
  function dragOf(index, marker, change) {
    if (index < 0) return null;
    const follow = (to) => work.preview(change(to), askPython());
    follow.start = () => {
      choose(index);
      marker.element.focus({ preventScroll: true });
    };
    return follow;
  }
  const grabPoint = (pixels, reach) =>
    movable &&
    dragOf(
      nearest(pixels, reach, (point) => [point]),
      pointHandle,
      (to) => movedTo(placeAt(to)),
    );
  const grabBar = (pixels, reach) =>
    bars &&
    hasBars(work.now) &&
    dragOf(
      nearest(pixels, reach, ([x, y, s]) => [
        [x, y + s],
        [x, y - s],
      ]),
      barHandle,
      (to) => {
        const point = points()[chosen];
        const onePixel = Math.abs(plot.y.invert(plot.y(point[1]) - 1) - point[1]);
        return replaced(
          withSigma(point, Math.max(onePixel, Math.abs(plot.dataAt(to)[1] - point[1]))),
        );
      },
    );

  if (movable) {
    plot.area.addEventListener("dblclick", (event) => {
      const pixels = plot.pixelsOf(event);
      const index = nearest(pixels, 14, (point) => [point]);
      // The event's target cannot say: a drag has captured the pointer for the whole area.
      const onLineHandle = document
        .elementFromPoint(event.clientX, event.clientY)
        ?.matches(".lsq-line-handle");
      if (onLineHandle || !plot.holds(pixels)) return;
      if (index < 0) return add(plot.dataAt(pixels));
      chosen = index;
      remove();
    });
  }

  const scaleBars = (factor) => () =>
    work.commit({ points: points().map(([x, y, sigma]) => [x, y, sigma * factor]) });
  const barButtons = [button("Halve all bars", scaleBars(0.5)), button("Double all bars", scaleBars(2))];
  const removeButton = button("Remove point", remove, "lsq-remove");
  const element = html(
    "span",
    { class: "lsq-row" },
    movable && [button("Add point", addInWidestGap), removeButton],
    bars && barButtons,
  );

  function draw() {
    chosen = Math.min(chosen, points().length - 1);
    const [x, y, sigma] = points()[chosen];
    const name = `Point ${chosen + 1} of ${points().length}, at ${pointText([x, y])}`;
    if (movable) pointHandle.place([x, y], name);
    if (bars) barHandle.place([x, y + sigma], `${name}, σ = ${formatNumber(sigma)}`);
    if (bars) for (const each of [barHandle.element, ...barButtons]) each.hidden = !hasBars(work.now);
    enable(removeButton, points().length > 1);
  }
  return { element, grabPoint, grabBar, draw };
}
