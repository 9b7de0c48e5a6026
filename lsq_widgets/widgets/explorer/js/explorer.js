// FitExplorer: puts together the parts that `options.show` asks for.
import { html, onDraw } from "../../core/js/dom.js";
import { draggable } from "../../core/js/dragging.js";
import { axesAround, drawData, drawResiduals } from "../../core/js/fit_chart.js";
import { Plot } from "../../core/js/plot.js";
import { pointEditor } from "../../core/js/point_editor.js";
import { linearisedPlot, pythonPlot } from "../../core/js/side_plots.js";
import { criteriaTable, equations, figuresInCorner, prediction, verdict } from "./figures.js";
import { guessedLine, guessHandles, interceptAndSlope, startingTotals } from "./guess.js";
import { explorerScene, previewable } from "./scene.js";
import { surfacePlot } from "./surface.js";
import { controls, hint } from "./toolbar.js";

// What a plain line may offer, but the page cannot work out by itself.
const PYTHON_PARTS = {
  family: "Any curve other than the straight line",
  log_axes: "The fit on a log axis",
  predict: "“Predict at x”",
};

function residualPlot(work, shown, beside) {
  const title = ({ subject }) => (subject ? `Residuals of ${subject.name.toLowerCase()}` : "Residuals");
  const plot = new Plot("residuals", title);
  const least = shown("guess") ? startingTotals(work).largest : 0;
  return onDraw(plot.element, ({ subject }) =>
    drawResiduals(plot, beside.xAxis, subject?.residuals ?? [], subject?.style, least),
  );
}

export default function build(work) {
  const { options } = work;
  const shown = (name) => options.show.includes(name);
  const plot = new Plot("data");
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

  const ofFit = (key) => (work.now.fitted ? work.result[key] : null);
  const linearised = linearisedPlot();
  // Each is there only while Python's result has its key.
  const sidePlots = {
    byLogs: linearised.element,
    heldBack: pythonPlot("held-back", () => ofFit("heldBack")),
    chiSquared: pythonPlot("chi-squared", () => ofFit("chiSquared")),
  };
  const element = [
    controls(work, shown, editor.buttons),
    html(
      "div",
      "lsq-plots",
      plot.element,
      shown("surface") && surfacePlot(work),
      Object.values(sidePlots),
      shown("residual_plot") && residualPlot(work, shown, plot),
    ),
    equations(work, shown),
    shown("criteria") && criteriaTable(() => ofFit("criteria")),
    verdict(),
    shown("predict") && prediction(work),
    hint(shown),
  ];

  function draw() {
    // This comes first because showing or hiding one plot changes the width of the others.
    for (const [key, side] of Object.entries(sidePlots)) side.hidden = !ofFit(key);
    if (!plot.dragging) {
      const predicted = ofFit("prediction")?.point;
      const ofInterest = [...work.initial.points, ...(shown("sliders") ? options.corners : []), predicted];
      const room = ["edit", "guess", "error_bars"].some(shown) ? 0.2 : 0.08;
      plot.frame(...axesAround(work.now.points, ofInterest.filter(Boolean), { ...options, ...work.now }, room));
    }
    const scene = explorerScene(work, shown, plot.xAxis.range);
    const extras = shown("sliders")
      ? interceptAndSlope(plot, guessedLine(work))
      : figuresInCorner(plot, scene.subject);
    drawData(plot, { ...scene, extras });
    linearised.draw(ofFit("byLogs"), scene, options);
    return scene;
  }
  const part = Object.keys(PYTHON_PARTS).find(shown);
  const needsPython = !previewable({ now: work.initial, options }) || (PYTHON_PARTS[part] ?? false);
  return { element, draw, needsPython };
}
