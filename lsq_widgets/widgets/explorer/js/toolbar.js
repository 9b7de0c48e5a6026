// FitExplorer's buttons and sliders, and the hint on what can be dragged.
import { checkbox, historyButtons, keySlider } from "../../core/js/controls.js";
import { curvePicker } from "../../core/js/curve_picker.js";
import { button, html, setText } from "../../core/js/dom.js";
import { guessSliders } from "./guess.js";

const HINTS = {
  guess: "Drag the square handles, or the dashed line itself.",
  surface: "Drag on the map too.",
  edit: "Drag any point.",
  error_bars: "Drag the end of any error bar.",
};

function fitButton(work) {
  const press = () => work.commit({ fitted: !work.now.fitted, residualsOf: "fit" });
  const element = button("", press, "lsq-primary");
  const noun = () => (work.options.families[work.now.family].straight ? "Line" : "Curve");
  return { element, draw: () => setText(element, work.now.fitted ? "Hide Fit" : `Fit ${noun()}`) };
}

export function toolbar(work, shown, editor) {
  const changeable = work.options.show.some((name) => !["predict", "residual_plot"].includes(name));
  const controls = [
    shown("fit") && fitButton(work),
    shown("sliders") && guessSliders(work),
    curvePicker(work, shown),
    shown("criteria") && keySlider(work, "p", "Power p", { min: 1, max: 10, step: 0.1 }),
    shown("squares") && checkbox(work, "squares", "Squares"),
    shown("means") && checkbox(work, "means", "Point (x̄, ȳ)"),
    editor,
    changeable && historyButtons(work),
  ].filter(Boolean);
  const elements = controls.map((control) => control.element);
  return {
    element: html("div", { class: "lsq-row lsq-toolbar" }, elements),
    draw() {
      for (const control of controls) control.draw();
    },
  };
}

export function hint(shown) {
  const drags = Object.keys(HINTS).filter(shown);
  if (shown("sliders") || !drags.length) return null;
  const next = shown("edit") || shown("error_bars") ? "; Space picks the next point" : "";
  const clicks = shown("edit") ? " Double-click to add or remove one." : "";
  const keys = ` Keyboard: Tab into the plot and use the arrows${next}.`;
  return html(
    "p",
    { class: "lsq-hint" },
    drags.map((name) => HINTS[name]).join(" "),
    html("span", { class: "lsq-for-mouse" }, clicks, keys),
    shown("edit") && html("span", { class: "lsq-for-touch" }, " To remove one, tap it first."),
  );
}
