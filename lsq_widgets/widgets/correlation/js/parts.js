// What CorrelationExplorer and RankExplorer both show: a scale from −1 to 1, and points to drag.
import { pointEditor } from "../../explorer/js/point_editor.js";
import { html, setText } from "../../core/js/dom.js";
import { draggable } from "../../core/js/dragging.js";
import { pointText } from "../../core/js/fit_chart.js";
import { axesHolding } from "./state.js";

/** A coefficient in large type, over a bar that grows from 0 towards −1 or 1. */
export function gauge(name, caption) {
  const figure = html("b");
  const bar = html("span");
  const ticks = ["−1", "0", "1"].map((tick) => html("span", {}, tick));
  return {
    element: html(
      "div",
      { class: "lsq-gauge", "data-gauge": name },
      html("div", { class: "lsq-row" }, figure, caption),
      html("div", { class: "lsq-gauge-track" }, bar),
      html("div", { class: "lsq-gauge-ticks", "aria-hidden": "true" }, ticks),
    ),
    draw({ value, text }) {
      setText(figure, text);
      bar.style.left = `${50 + 50 * Math.min(0, value ?? 0)}%`;
      bar.style.width = `${50 * Math.abs(value ?? 0)}%`;
    },
  };
}

/** Lets the plot's points be moved, added and removed, whenever `allowed()` says so. */
export function editablePoints(work, plot, { askPython, allowed = () => true }) {
  plot.area.addEventListener("dblclick", (event) => allowed() || event.stopImmediatePropagation());
  const editor = pointEditor(work, plot, { movable: true, askPython: () => askPython });
  draggable(plot, work, (...at) => allowed() && editor.grabPoint(...at));
  const keys =
    " Double-click to add or remove one." +
    " Keyboard: Tab into the plot and use the arrows; Space picks the next point.";
  const hint = html(
    "p",
    { class: "lsq-hint" },
    "Drag any point.",
    html("span", { class: "lsq-for-mouse" }, keys),
  );
  return {
    buttons: editor.element,
    hint,
    draw(...marks) {
      const { points } = work.now;
      const [across, up] = work.options.axes.map(({ label }) => label);
      const listed = points.map(pointText).join(", ");
      plot.draw(`Plot of ${up} against ${across}. Points: ${listed}.`, ...marks);
      editor.draw();
      for (const part of [editor.element, hint, plot.area.querySelector(".lsq-handle")])
        part.hidden = !allowed();
    },
    /** The axes hold still under the pointer. */
    frame: () => plot.dragging || plot.frame(...axesHolding(work.now.points, work.options.axes)),
  };
}
