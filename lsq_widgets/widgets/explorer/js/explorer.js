// FitExplorer: puts together the parts that `options.show` asks for.
// Each part has an `element`, and a `draw` that is given the scene.
import { html, setText } from "../../core/js/dom.js";
import { draggable } from "../../core/js/dragging.js";
import { axesAround, drawData, drawResiduals } from "../../core/js/fit_chart.js";
import { Plot } from "../../core/js/plot.js";
import { linearisedPlot } from "../../core/js/side_plots.js";
import { explorerScene, previewable } from "./explorer_scene.js";
import { criteriaTable, equations, prediction, verdict } from "./figures.js";
import { guessedLine, guessHandles, interceptAndSlope, startingTotals } from "./guess.js";
import { chiSquaredPlot, heldBackPlot } from "./judging_plots.js";
import { pointEditor } from "./point_editor.js";
import { surfacePlot } from "./surface.js";
import { hint, toolbar } from "./toolbar.js";

function dataPlot(work, shown) {
  const { options } = work;
  const plot = new Plot("data", "");
  const guess = shown("guess") && !shown("sliders") ? guessHandles(work, plot) : null;
  const editor = pointEditor(work, plot, {
    movable: shown("edit"),
    bars: shown("error_bars"),
    askPython: () => !previewable(work),
  });
  // A point that lies right under the pointer wins over a handle or bar that is merely near.
  const grab = (...at) =>
    editor.grabPoint(at[0], 6) ||
    guess?.grabEnd(...at) ||
    editor.grabBar(...at) ||
    editor.grabPoint(...at) ||
    guess?.grabLine(...at);
  draggable(plot, work, grab);

  function frame() {
    const { now, result } = work;
    const ofInterest = [...work.initial.points, ...(options.corners ?? [])];
    if (now.fitted && result.prediction?.point) ofInterest.push(result.prediction.point);
    const room = ["edit", "guess", "error_bars"].some(shown) ? 0.2 : 0.08;
    plot.frame(...axesAround(now.points, ofInterest, { ...options, ...now }, room));
  }
  function draw(scene) {
    const extras = shown("sliders") && interceptAndSlope(plot, guessedLine(work));
    drawData(plot, { ...scene, extras });
    guess?.draw();
  }
  return { element: plot.element, plot, editor, frame, draw };
}

function residualPlot(work, shown, beside) {
  const plot = new Plot("residuals");
  const least = shown("guess") ? startingTotals(work).largest : 0;
  function draw({ subject }) {
    setText(plot.title, subject ? `Residuals of ${subject.name.toLowerCase()}` : "Residuals");
    drawResiduals(plot, beside.xAxis, subject?.residuals ?? [], subject?.style, least);
  }
  return { element: plot.element, draw };
}

/** A side plot that is there only while Python's result has its `key`. */
function fromPython(work, key, { element, draw }) {
  const part = () => work.now.fitted && work.result[key];
  return {
    element,
    makeRoom: () => (element.hidden = !part()),
    draw: (scene) => draw(part(), scene, work.options),
  };
}

export default function build(work) {
  const shown = (name) => work.options.show.includes(name);
  const data = dataPlot(work, shown);
  const controls = toolbar(work, shown, data.editor);
  const plots = [
    data,
    shown("surface") && surfacePlot(work),
    fromPython(work, "byLogs", linearisedPlot()),
    fromPython(work, "heldBack", heldBackPlot()),
    fromPython(work, "chiSquared", chiSquaredPlot()),
    shown("residual_plot") && residualPlot(work, shown, data.plot),
  ].filter(Boolean);
  const figures = [
    equations(work, shown),
    shown("criteria") && criteriaTable(work),
    verdict(work),
    shown("predict") && prediction(work),
  ].filter(Boolean);

  const elementsOf = (parts) => parts.map((part) => part.element);
  const element = html(
    "div",
    {},
    controls.element,
    html("div", { class: "lsq-plots" }, elementsOf(plots)),
    elementsOf(figures),
    hint(shown),
  );
  function draw() {
    // This comes first because showing or hiding one plot changes the width of the others.
    for (const plot of plots) plot.makeRoom?.();
    if (!data.plot.dragging) data.frame();
    const scene = explorerScene(work, data.plot.xAxis.range);
    for (const part of [...plots, ...figures, controls]) part.draw(scene);
  }
  return { element, draw };
}
