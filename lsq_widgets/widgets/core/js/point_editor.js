// Moving, adding and removing points, and stretching their error bars.
import { extent } from "./axes.js";
import { button, drawAll, enabledIf, html, row, shownIf } from "./dom.js";
import { handle } from "./dragging.js";
import { formatNumber, pointText } from "./numbers.js";

/** Points that a student saved need not have the error bars that the cell's code now gives. */
export const hasBars = ({ points }) => points[0].length > 2;

/** What can be done to the plot: `text`, and then how to do it by mouse, keyboard or finger. */
export function dragHint(text, movable, bars) {
  const clicks = movable && " Double-click to add or remove one.";
  const keys = ` Keyboard: Tab into the plot and use the arrows${movable || bars ? "; Space picks the next point" : ""}.`;
  const taps = movable && html("span", "lsq-for-touch", " To remove one, tap it first.");
  return html("p", "lsq-hint", text, html("span", "lsq-for-mouse", clicks, keys), taps);
}

export function pointEditor(work, plot, { movable, bars, askPython }) {
  let chosen = 0;
  const points = () => work.now.points;
  // Undo or another tab may have removed the chosen point.
  const current = () => points()[(chosen = Math.min(chosen, points().length - 1))];
  const name = () => `Point ${chosen + 1} of ${points().length}, at ${pointText(current())}`;
  const replaced = (point) => ({ points: points().with(chosen, point) });
  const movedTo = (place) => replaced([...place, ...current().slice(2)]);
  const withSigma = (sigma) => replaced(current().with(2, Number(sigma.toPrecision(3))));

  function choose(index) {
    chosen = (index + 10 * points().length) % points().length;
    drawAll(plot.area);
  }
  function add(place) {
    if (points().length >= work.options.mostPoints) return;
    const point = [...place, ...current().slice(2)];
    chosen = points().length;
    work.commit({ points: [...points(), point] });
    pointHandle.focus({ preventScroll: true });
  }
  function addInWidestGap() {
    const sorted = points().map((point) => plot.pixelsWithin(point)).sort(([p], [q]) => p - q);
    if (sorted.length === 1) sorted.push([plot.box.right, sorted[0][1]]);
    const gaps = sorted.slice(1).map(([x], i) => x - sorted[i][0]);
    const widest = gaps.indexOf(extent(gaps)[1]);
    add(plot.dataAt([0, 1].map((axis) => (sorted[widest][axis] + sorted[widest + 1][axis]) / 2)));
  }
  function remove() {
    if (points().length > 1) work.commit({ points: points().toSpliced(chosen, 1) });
  }
  function nearest(pixels, reach, placesOf) {
    const gaps = points().map((point) =>
      Math.min(...placesOf(point).map((place) => plot.distance(place, pixels))),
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
      () => [current(), name()],
      (presses) => work.commit(movedTo(plot.nudged(current(), presses)), `point ${chosen}`),
      { ...choosing, Delete: remove, Backspace: remove },
    );
  const barHandle =
    bars &&
    handle(
      plot,
      "lsq-point-handle",
      "Error bar. Arrows stretch it, Space picks the next",
      () => {
        const [x, y, sigma] = current();
        return [[x, y + sigma], `${name()}, σ = ${formatNumber(sigma)}`];
      },
      ([right, up]) => work.commit(withSigma(current()[2] * 1.1 ** (up + right)), `bar ${chosen}`),
      choosing,
    );

  // Among a few points, one that comes into line with another takes exactly its x.
  function placeAt(pixels) {
    const [x, y] = plot.dataAt(pixels);
    const inLine = ([other], i) => i !== chosen && Math.abs(plot.x(other) - pixels[0]) < 5;
    return [(points().length <= 12 ? points().find(inLine)?.[0] : x) ?? x, y];
  }
  function dragOf(index, marker, change) {
    const follow = (to) => work.preview(change(to), askPython());
    return index >= 0 && { follow, marker, start: () => choose(index) };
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
        const [, y] = current();
        const onePixel = Math.abs(plot.y.invert(plot.y(y) - 1) - y);
        return withSigma(Math.max(onePixel, Math.abs(plot.dataAt(to)[1] - y)));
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
  const barButtons = row(button("Halve all bars", scaleBars(0.5)), button("Double all bars", scaleBars(2)));
  if (bars) for (const part of [barHandle, barButtons]) shownIf(() => hasBars(work.now), part);
  const buttons = row(
    movable && [
      button("Add point", addInWidestGap),
      enabledIf(() => points().length > 1, button("Remove point", remove, "lsq-remove")),
    ],
    bars && barButtons,
  );
  return { buttons, grabPoint, grabBar };
}
