// The right of a DataTable: the choice of curve, its equation, its plots and a prediction.
import { predictionBox } from "../../core/js/controls.js";
import { curvePicker } from "../../core/js/curve_picker.js";
import { html, setText, show } from "../../core/js/dom.js";
import { axesAround, drawData, drawResiduals } from "../../core/js/fit_chart.js";
import { Plot } from "../../core/js/plot.js";
import { readout } from "../../core/js/readouts.js";
import { linearisedPlot } from "../../core/js/side_plots.js";

export function outcome(work) {
  const picker = curvePicker(work, () => work.options.curves);
  const [plot, residuals, linearised] = [new Plot("data"), new Plot("residuals"), linearisedPlot()];
  const plots = html(
    "div",
    { class: "lsq-plots" },
    plot.element,
    linearised.element,
    residuals.element,
  );
  const readouts = html("div", { class: "lsq-readouts" });
  const verdict = html("p", { class: "lsq-verdict" });
  const prediction = predictionBox(work);
  const found = predictionBox(work, "findAt", "Find x from y =");
  const element = html(
    "div",
    { class: "lsq-outcome" },
    picker,
    readouts,
    verdict,
    plots,
    prediction.element,
    found.element,
  );

  let drawn = [];
  function drawPlots() {
    const { result, now } = work;
    const { fit, byLogs, points = [], labels = { xLabel: "x", yLabel: "y" } } = result;
    // Typing redraws the grid at once; thousands of points wait until they have changed.
    const inputs = [result, plots.clientWidth, now.logX, now.logY];
    if (inputs.every((input, i) => input === drawn[i])) return;
    drawn = inputs;
    const curves = [byLogs, fit].filter(Boolean);
    const scene = {
      points,
      curves,
      residuals: fit?.residuals ?? [],
      prediction: result.prediction,
    };
    linearised.element.hidden = !byLogs;
    plot.frame(
      ...axesAround(points, [result.prediction?.point].filter(Boolean), { ...labels, ...now }),
    );
    setText(plot.title, result.thinned ?? "");
    drawData(plot, points.length > 2000 ? { ...scene, residuals: [] } : scene);
    drawResiduals(residuals, plot.xAxis, result.residuals ?? scene.residuals, "fit");
    linearised.draw(byLogs, scene, labels);
    show(readouts, curves.toReversed().map(readout));
    setText(verdict, result.error ?? result.verdict ?? "");
    verdict.classList.toggle("lsq-problem", Boolean(result.error));
  }

  function draw() {
    drawPlots();
    prediction.draw(work.fresh && work.result.prediction);
    found.draw(work.fresh && work.result.found);
  }
  return { element, draw };
}
