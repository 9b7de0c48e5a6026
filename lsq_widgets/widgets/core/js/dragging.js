// Moving things on a plot by mouse, finger or keyboard.
import { html, onDraw } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/**
 * `grab(pixels, reach)` returns nothing when there is nothing to take hold of. Otherwise it returns
 * `follow`, which is given each place of the pointer, the `marker` that takes the focus, and perhaps
 * `start`. It is also asked as the pointer passes, so it must change nothing.
 */
export function draggable(plot, work, grab) {
  const { area } = plot;
  let drag = null;
  const grabAt = (event, finger) => plot.box && grab(plot.pixelsOf(event), finger ? 24 : 14);

  area.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || drag) return;
    drag = grabAt(event, event.pointerType === "touch");
    if (!drag) return;
    area.setPointerCapture(event.pointerId);
    plot.dragging = true;
    // With the focus here, the undo key acts here.
    drag.marker.focus({ preventScroll: true });
    drag.start?.();
  });
  area.addEventListener("pointermove", (event) => {
    if (!drag) return void (area.style.cursor = grabAt(event) ? "grab" : "");
    if (event.isPrimary) drag.follow(plot.pixelsOf(event));
  });
  area.addEventListener("lostpointercapture", (event) => {
    if (!drag || event.target !== area) return;
    drag = null;
    plot.dragging = false;
    if (work.now !== work.settled) work.commit();
  });
  // In a drag, a finger must not scroll the page, nor a mouse select text or move the focus.
  for (const name of ["touchstart", "mousedown"]) {
    area.addEventListener(name, (event) => drag && event.preventDefault(), { passive: false });
  }
}

/**
 * A focusable marker, which `read()` gives a place and a description. Arrow keys call
 * `move([right, up])`, and `keys` names any others.
 */
export function handle(plot, className, label, read, move, keys = {}) {
  function onkeydown(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow) move(arrow.map((press) => press * (event.shiftKey ? 5 : 1)));
    else if (keys[event.key]) keys[event.key](event);
    else return;
    event.preventDefault();
  }
  // Screen readers pass the arrow keys on to a slider, and read its value as it changes.
  const element = html("div", {
    class: `lsq-handle ${className}`,
    role: "slider",
    tabindex: 0,
    "aria-label": label,
    "aria-valuenow": 0,
    onkeydown,
  });
  plot.area.append(element);
  return onDraw(element, () => {
    if (!plot.box) return;
    const [point, description] = read();
    const [left, top] = plot.pixelsWithin(point);
    element.style = `left: ${left}px; top: ${top}px`;
    element.ariaValueText = description;
  });
}
