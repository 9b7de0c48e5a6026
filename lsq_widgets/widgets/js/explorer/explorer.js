// FitExplorer: puts together the controls that `options.show` asks for.
import { checkbox, historyButtons, keySlider, predictionBox } from "../shared/controls.js";
import { curvePicker } from "../shared/curve_picker.js";
import { button, html, setText, show } from "../shared/dom.js";
import { draggable } from "../shared/dragging.js";
import { explorerScene, previewable } from "./explorer_scene.js";
import { axesAround, drawData, drawResiduals } from "../shared/fit_chart.js";
import { guessedLine, guessHandles, guessSliders, interceptAndSlope } from "./guess.js";
import { lineThrough, totals } from "../shared/line_math.js";
import { Plot } from "../shared/plot.js";
import { pointEditor } from "./point_editor.js";
import { criteriaTable, readout } from "../shared/readouts.js";
import { chiSquaredPlot, heldBackPlot, linearisedPlot } from "../shared/side_plots.js";
import { surfacePlot } from "./surface.js";

const HINTS = {
  guess: "Drag the square handles, or the dashed line itself.",
  surface: "Drag on the map too.",
  edit: "Drag any point. Double-click to add or remove one.",
  error_bars: "Drag the end of any error bar.",
};

function fitButton(work) {
  const press = () => work.commit({ fitted: !work.now.fitted, residualsOf: "fit" });
  const element = button("", press, "lsq-primary");
  const noun = () => (["line", "origin"].includes(work.now.family) ? "Line" : "Curve");
  return { element, draw: () => setText(element, work.now.fitted ? "Hide Fit" : `Fit ${noun()}`) };
}

function hint(shown) {
  const byMouse = Object.keys(HINTS)
    .filter(shown)
    .map((name) => HINTS[name]);
  if (shown("sliders") || !byMouse.length) return null;
  const next = shown("edit") || shown("error_bars") ? "; Space picks the next point" : "";
  return html(
    "p",
    { class: "lsq-hint" },
    `${byMouse.join(" ")} Keyboard: Tab into the plot and use the arrows${next}.`,
  );
}

export default function build(work) {
  const { options } = work;
  const shown = (name) => options.show.includes(name);
  const plot = new Plot("data", "");
  const guess = shown("guess") && !shown("sliders") && guessHandles(work, plot);
  const editor = pointEditor(work, plot, {
    movable: shown("edit"),
    bars: shown("error_bars"),
    askPython: () => !previewable(work),
  });
  draggable(plot, work, (...at) => {
    // A point that lies right under the pointer wins over a handle or bar that is merely near.
    const squarely = editor.grabPoint(at[0], 6);
    return (
      squarely ||
      guess?.grabEnd?.(...at) ||
      editor.grabBar(...at) ||
      editor.grabPoint(...at) ||
      guess?.grabLine?.(...at)
    );
  });

  const controls = [
    shown("fit") && fitButton(work),
    shown("sliders") && guessSliders(work),
    curvePicker(work, shown),
    shown("criteria") && keySlider(work, "p", "Power p", { min: 1, max: 10, step: 0.1 }),
    shown("squares") && checkbox(work, "squares", "Squares"),
    shown("means") && checkbox(work, "means", "Point (x̄, ȳ)"),
    editor,
    options.show.some((name) => !["predict", "residual_plot"].includes(name)) &&
      historyButtons(work),
  ].filter(Boolean);
  const residuals = shown("residual_plot") && new Plot("residuals");
  const surface = shown("surface") && surfacePlot(work);
  const [linearised, heldBack, chiSquared] = [linearisedPlot(), heldBackPlot(), chiSquaredPlot()];
  const sides = [surface, linearised, heldBack, chiSquared, residuals].filter(Boolean);
  const criteria = shown("criteria") && criteriaTable();
  const prediction = shown("predict") && predictionBox(work);
  const readouts = html("div", { class: "lsq-readouts" });
  const verdict = html("p", { class: "lsq-verdict" });
  const first = totals(work.initial.points, lineThrough(options.anchor, ...work.initial.guess));

  const element = html(
    "div",
    {},
    html(
      "div",
      { class: "lsq-row lsq-toolbar" },
      controls.map((control) => control.element),
    ),
    html(
      "div",
      { class: "lsq-plots" },
      plot.element,
      sides.map((side) => side.element),
    ),
    readouts,
    criteria?.element,
    verdict,
    prediction?.element,
    hint(shown),
  );

  function frame() {
    const { now, result } = work;
    const ofInterest = [...work.initial.points, ...options.corners];
    if (now.fitted && result.prediction?.point) ofInterest.push(result.prediction.point);
    const room = ["edit", "guess", "error_bars"].some(shown) ? 0.2 : 0.08;
    plot.frame(...axesAround(now.points, ofInterest, { ...options, ...now }, room));
  }

  function draw() {
    const { now, result } = work;
    // These come first because showing or hiding one changes the width of the others.
    for (const [side, part] of [
      [linearised, result.byLogs],
      [heldBack, result.heldBack],
      [chiSquared, result.chiSquared],
    ]) {
      side.element.hidden = !(now.fitted && part);
    }
    if (!plot.dragging) frame();
    const scene = explorerScene(work, plot.xAxis.range);
    const { fit, subject } = scene;
    if (shown("sliders")) scene.extras = interceptAndSlope(plot, guessedLine(work));
    drawData(plot, scene);
    if (surface) surface.draw(scene.best, guessedLine(work), now.fitted);
    if (residuals) {
      setText(
        residuals.title,
        subject ? `Residuals of ${subject.name.toLowerCase()}` : "Residuals",
      );
      drawResiduals(
        residuals,
        plot.xAxis,
        subject?.residuals ?? [],
        subject?.style,
        shown("guess") ? first.largest : 0,
      );
    }
    linearised.draw(fit && result.byLogs, scene, options);
    heldBack.draw(fit && result.heldBack);
    chiSquared.draw(fit && result.chiSquared);

    const metered = shown("guess") && !shown("totals") && !shown("sliders");
    const longest = Math.max(1.5 * first.squares, scene.guess?.sse, fit?.sse ?? 0);
    const listed = criteria ? [scene.guess] : [scene.guess, fit, fit && result.byLogs];
    show(
      readouts,
      listed.filter(Boolean).map((curve) =>
        readout({
          ...curve,
          figures: shown("sliders") && !shown("totals") ? [] : curve.figures,
          share: metered ? curve.sse / longest : -1,
        }),
      ),
    );
    if (criteria) criteria.draw(now.fitted && result.criteria);
    const current = work.fresh || !previewable(work);
    setText(verdict, (current && (result.error ?? result.verdict)) || "");
    verdict.classList.toggle("lsq-problem", Boolean(current && result.error));
    if (prediction)
      prediction.draw(
        now.fitted ? scene.prediction : now.predictAt && { text: "Fit the line first." },
      );
    for (const control of [...controls, guess].filter(Boolean)) control.draw();
  }
  return { element, draw };
}
