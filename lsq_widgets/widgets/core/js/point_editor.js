// Moving, adding and removing points, and stretching their error bars.
import { button, drawAll, enabledIf, html, isTouchScreen, row, shownIf } from "./dom.js";
import { handle } from "./dragging.js";
import { barEnds, hasBar } from "./fit_chart.js";
import { formatNumber, pointText } from "./numbers.js";

/** What can be done to the plot: `text`, and then how to do it by mouse, keyboard or finger. */
export function dragHint(text, movable, bars) {
  const taps = movable && " To remove one, tap it first.";
  const clicks = movable && " Double-click to add or remove one.";
  const keys = ` Keyboard: Tab into the plot and use the arrows${movable || bars ? "; Space picks the next point" : ""}.`;
  return html("p", "lsq-hint", text, isTouchScreen() ? taps : [clicks, keys]);
}

/** `movable` and `bars` say what the plot offers. Points move only while `allowed()` is true. */
export function pointEditor(work, plot, { movable, bars, askPython, allowed = () => true }) {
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
    const widest = gaps.indexOf(Math.max(...gaps));
    add(plot.dataAt([0, 1].map((axis) => (sorted[widest][axis] + sorted[widest + 1][axis]) / 2)));
  }
  function remove() {
    if (points().length > 1) work.commit({ points: points().toSpliced(chosen, 1) });
  }
  /** The index of the point within `reach` pixels, or −1. `placesOf` gives where to look for each. */
  function nearest(pixels, reach, placesOf = (point) => [point]) {
    const gaps = points().map((point) =>
      Math.min(...placesOf(point).map((place) => plot.distance(place, pixels))),
    );
    const least = Math.min(...gaps);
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
      () => [barEnds(current())[0], `${name()}, σ = ${formatNumber(current()[2])}`],
      ([right, up]) => work.commit(withSigma(current()[2] * 1.1 ** (up + right)), `bar ${chosen}`),
      choosing,
    );

  // Among a few points, one that comes into line with another takes exactly its x.
  function placeAt(pixels) {
    const [x, y] = plot.dataAt(pixels);
    const inLine = ([other], i) => i !== chosen && Math.abs(plot.x(other) - pixels[0]) < 5;
    const other = points().length <= 12 && points().find(inLine);
    return [other ? other[0] : x, y];
  }
  function stretchedTo(pixels) {
    const [, y] = current();
    const onePixel = Math.abs(plot.y.invert(plot.y(y) - 1) - y);
    return withSigma(Math.max(onePixel, Math.abs(plot.dataAt(pixels)[1] - y)));
  }
  /** A `grab` for `draggable`. What has no marker on show cannot be dragged either. */
  const grabber = (marker, change, placesOf) => (pixels, reach) => {
    if (!marker || marker.hidden) return;
    const index = nearest(pixels, reach, placesOf);
    const follow = (to) => work.preview(change(to), askPython?.());
    return index >= 0 && { follow, marker, start: () => choose(index) };
  };
  const grabPoint = grabber(pointHandle, (to) => movedTo(placeAt(to)));
  const grabBar = grabber(barHandle, stretchedTo, barEnds);

  if (movable) {
    shownIf(allowed, pointHandle);
    plot.area.addEventListener("dblclick", (event) => {
      const pixels = plot.pixelsOf(event);
      const index = nearest(pixels, 14);
      // The event's target cannot say: a drag has captured the pointer for the whole area.
      const onLineHandle = document
        .elementFromPoint(event.clientX, event.clientY)
        ?.matches(".lsq-line-handle");
      if (!allowed() || onLineHandle || !plot.holds(pixels)) return;
      if (index < 0) return add(plot.dataAt(pixels));
      chosen = index;
      remove();
    });
  }

  const scaleBars = (factor) => () =>
    work.commit({ points: points().map(([x, y, sigma]) => [x, y, sigma * factor]) });
  const barButtons = row(button("Halve all bars", scaleBars(0.5)), button("Double all bars", scaleBars(2)));
  // Points that a student saved need not have the error bars that the cell's code now gives.
  if (bars) for (const part of [barHandle, barButtons]) shownIf(() => hasBar(current()), part);
  const buttons = row(
    movable && [
      button("Add point", addInWidestGap),
      enabledIf(() => points().length > 1, button("Remove point", remove, "lsq-remove")),
    ],
    bars && barButtons,
  );
  return { buttons, grabPoint, grabBar };
}
