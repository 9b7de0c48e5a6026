// Moving things on a plot by mouse, finger or keyboard.
import { html } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * `grab(pixels, reach)` returns the function that follows the pointer, or nothing when there is
 * nothing to take hold of. It is also asked as the pointer passes, so it must change nothing.
 */
export function draggable(plot, work, grab) {
  const { area } = plot;
  let follow = null;
  const grabAt = (event, finger) => plot.box && grab(plot.pixelsOf(event), finger ? 24 : 14);

  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || follow) return;
    follow = grabAt(event, event.pointerType === "touch");
    if (!follow) return;
    area.setPointerCapture(event.pointerId);
    plot.dragging = true;
    follow.start?.();
  });
  area.addEventListener("pointermove", (event) => {
    if (!follow) return void (area.style.cursor = grabAt(event) ? "grab" : "");
    if (!event.isPrimary) return;
    follow(plot.pixelsOf(event));
  });
  area.addEventListener("lostpointercapture", (event) => {
    if (!follow || event.target !== area) return;
    follow = null;
    plot.dragging = false;
    if (work.now !== work.settled) work.commit();
  });
  // A finger on something movable drags it; anywhere else it scrolls the page.
  area.addEventListener("touchstart", (event) => follow && event.preventDefault(), {
    passive: false,
  });
  // Stops the notebook from taking the focus, or selecting text, in the middle of a drag.
  area.addEventListener("mousedown", (event) => follow && event.preventDefault());
}

/** A focusable marker. Arrow keys call `move([right, up])`; `keys` names any others. */
export function handle(plot, className, label, move, keys = {}) {
  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) move(arrow.map((press) => press * (event.shiftKey ? 5 : 1)));
    else if (keys[event.key]) keys[event.key](event);
    else return;
    event.preventDefault();
  }
  // Screen readers pass the arrow keys on to a slider, and read its value as it changes.
  const attributes = {
    class: `lsq-handle ${className}`,
    role: "slider",
    tabindex: 0,
    "aria-label": label,
  };
  const element = html("div", { ...attributes, "aria-valuenow": 0, onkeydown });
  plot.area.append(element);
  return {
    element,
    place([x, y], description) {
      const { left, right, top, bottom } = plot.box;
      element.style.left = `${Math.max(left, Math.min(right, plot.x(x)))}px`;
      element.style.top = `${Math.max(top, Math.min(bottom, plot.y(y)))}px`;
      element.ariaValueText = description;
    },
  };
}

export function distance(plot, [x, y], [px, py]) {
  return Math.hypot(plot.x(x) - px, plot.y(y) - py);
}
