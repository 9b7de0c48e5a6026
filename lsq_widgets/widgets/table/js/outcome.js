// The right of a DataTable: the choice of curve, its equation, its plots, and reading off it.
import { predictionBox } from "../../core/js/controls.js";
import { curvePicker } from "../../core/js/curve_picker.js";
import { html, onDraw } from "../../core/js/dom.js";
import { axesAround, drawData, drawResiduals } from "../../core/js/fit_chart.js";
import { Plot } from "../../core/js/plot.js";
import { readouts } from "../../core/js/readouts.js";
import { linearisedPlot } from "../../core/js/side_plots.js";

export function outcome(work) {
  const plot = new Plot("data", () => work.result.thinned);
  const [residualPlot, linearised] = [new Plot("residuals"), linearisedPlot()];
  const plots = html("div", "lsq-plots", plot.element, linearised.element, residualPlot.element);
  const element = html(
    "div",
    "lsq-outcome",
    curvePicker(work, () => work.options.curves),
    readouts(() => [work.result.fit, work.result.byLogs]),
    html("p", "lsq-message", () => work.result.verdict),
    html("p", "lsq-message lsq-problem", () => work.result.error),
    plots,
    predictionBox(work, () => work.fresh && work.result.prediction),
    predictionBox(work, () => work.fresh && work.result.found, "findAt", "Find x from y ="),
  );

  let drawn = [];
  return onDraw(element, () => {
    const { result, now } = work;
    const { fit, byLogs, prediction, points = [], labels = { xLabel: "x", yLabel: "y" } } = result;
    // Typing redraws the grid at once; thousands of points wait until they have changed.
    const inputs = [result, plots.clientWidth, now.logX, now.logY];
    if (inputs.every((input, i) => input === drawn[i])) return;
    drawn = inputs;
    const residuals = fit?.residuals ?? [];
    // Among crowded points, the lines to the curve would hide the data.
    const scene = { points, curves: [byLogs, fit].filter(Boolean), residuals: result.thinned ? [] : residuals, prediction };
    linearised.element.hidden = !byLogs;
    plot.frame(...axesAround(points, [prediction?.point].filter(Boolean), { ...labels, ...now }));
    drawData(plot, scene);
    drawResiduals(residualPlot, plot.xAxis, residuals, "fit");
    linearised.draw(byLogs, scene, labels);
  });
}
