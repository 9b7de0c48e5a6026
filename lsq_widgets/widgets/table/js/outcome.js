// The right of a DataTable: the choice of curve, its equation, its plots, and reading off it.
import { predictionBox } from "../../core/js/controls.js";
import { curvePicker } from "../../core/js/curve_picker.js";
import { html, onDraw, show } from "../../core/js/dom.js";
import { axesAround, drawData, drawResiduals } from "../../core/js/fit_chart.js";
import { Plot } from "../../core/js/plot.js";
import { readout } from "../../core/js/readouts.js";
import { linearisedPlot } from "../../core/js/side_plots.js";

export function outcome(work) {
  const plot = new Plot("data", () => work.result.thinned);
  const [residualPlot, linearised] = [new Plot("residuals"), linearisedPlot()];
  const plots = html("div", "lsq-plots", plot.element, linearised.element, residualPlot.element);
  const readouts = html("div", "lsq-readouts");
  const yFromX = predictionBox(work);
  const xFromY = predictionBox(work, "findAt", "Find x from y =");
  const element = html(
    "div",
    "lsq-outcome",
    curvePicker(work, () => work.options.curves),
    readouts,
    html("p", "lsq-verdict", () => work.result.verdict),
    html("p", "lsq-verdict lsq-problem", () => work.result.error),
    plots,
    yFromX.element,
    xFromY.element,
  );

  let drawn = [];
  return onDraw(element, () => {
    const { result, now } = work;
    const { fit, byLogs, prediction, points = [], labels = { xLabel: "x", yLabel: "y" } } = result;
    yFromX.draw(work.fresh && prediction);
    xFromY.draw(work.fresh && result.found);
    // Typing redraws the grid at once; thousands of points wait until they have changed.
    const inputs = [result, plots.clientWidth, now.logX, now.logY];
    if (inputs.every((input, i) => input === drawn[i])) return;
    drawn = inputs;
    const curves = [byLogs, fit].filter(Boolean);
    const scene = { points, curves, residuals: fit?.residuals ?? [], prediction };
    linearised.element.hidden = !byLogs;
    plot.frame(...axesAround(points, [prediction?.point].filter(Boolean), { ...labels, ...now }));
    drawData(plot, scene);
    drawResiduals(residualPlot, plot.xAxis, result.residuals ?? scene.residuals, "fit");
    linearised.draw(byLogs, scene, labels);
    show(readouts, curves.toReversed().map(readout));
  });
}
