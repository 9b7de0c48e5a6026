// What CorrelationExplorer and RankExplorer both show: a scale from −1 to 1, and points to drag.
import { axesHolding } from "./axes.js";
import { historyButtons } from "./controls.js";
import { html, row, shownIf, toolbar } from "./dom.js";
import { draggable } from "./dragging.js";
import { dragHint, pointEditor } from "./point_editor.js";

/**
 * A coefficient, `scene[name]`, in large type, over a bar that grows from 0 towards −1 or 1.
 * `name` is also a style in styles.py, and gives the bar its colour.
 */
export function gauge(name, caption) {
  const style = (scene) => `--end: ${50 + 50 * scene[name].value}%`;
  const ticks = ["−1", "0", "1"].map((tick) => html("span", {}, tick));
  return html(
    "div",
    { class: `lsq-gauge lsq-${name}`, "data-gauge": name },
    row(html("b", {}, (scene) => scene[name].text), caption),
    html("div", { class: "lsq-gauge-track", style }),
    html("div", { class: "lsq-gauge-ticks", "aria-hidden": "true" }, ticks),
  );
}

/**
 * Lets the plot's points be moved, added and removed, whenever `allowed()` says so. `below` is what
 * goes under the plots, and `frame()` gives the plot axes that hold the points.
 */
export function editablePoints(work, plot, allowed = () => true) {
  const editor = pointEditor(work, plot, { movable: true, allowed });
  draggable(plot, work, editor.grabPoint);
  return {
    below: [
      html("p", "lsq-message lsq-problem", () => work.result.error),
      toolbar(shownIf(allowed, editor.buttons), historyButtons(work)),
      shownIf(allowed, dragHint("Drag any point.", true)),
    ],
    frame() {
      // The axes hold still under the pointer.
      if (!plot.dragging) plot.frame(...axesHolding(work.now.points, work.options.axes));
    },
  };
}
