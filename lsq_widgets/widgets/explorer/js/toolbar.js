// FitExplorer's buttons and sliders, and the hint on what can be dragged.
import { checkbox, historyButtons, slider } from "../../core/js/controls.js";
import { curvePicker } from "../../core/js/curve_picker.js";
import { button, toolbar } from "../../core/js/dom.js";
import { dragHint } from "../../core/js/point_editor.js";
import { guessSliders } from "./guess.js";

const HINTS = {
  guess: "Drag the square handles, or the dashed line itself.",
  surface: "Drag on the map too.",
  edit: "Drag any point.",
  error_bars: "Drag the end of any error bar.",
};

function fitButton(work) {
  const press = () => work.commit({ fitted: !work.now.fitted, residualsOf: "fit" });
  const fit = () => (work.options.families[work.now.family].straight ? "Fit Line" : "Fit Curve");
  return button(() => (work.now.fitted ? "Hide Fit" : fit()), press, "lsq-primary");
}

export function controls(work, shown, pointButtons) {
  const changeable = work.options.show.some((name) => !["predict", "residual_plot"].includes(name));
  return toolbar(
    shown("fit") && fitButton(work),
    shown("sliders") && guessSliders(work),
    curvePicker(work, shown),
    shown("criteria") && slider(work, "Power p", { key: "p", min: 1, max: 10, step: 0.1 }),
    shown("squares") && checkbox(work, "squares", "Squares"),
    shown("means") && checkbox(work, "means", "Point (x̄, ȳ)"),
    pointButtons,
    changeable && historyButtons(work),
  );
}

export function hint(shown) {
  const text = Object.keys(HINTS).filter(shown).map((name) => HINTS[name]).join(" ");
  return !shown("sliders") && text && dragHint(text, shown("edit"), shown("error_bars"));
}
