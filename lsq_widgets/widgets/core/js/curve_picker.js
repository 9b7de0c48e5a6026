// Choosing what to fit, and on which axes to see it.
import { checkbox, keySlider } from "./controls.js";
import { html, setValue } from "./dom.js";

export function curvePicker(work, shown) {
  const { families, largestDegree } = work.options;
  const choices = Object.entries(families).map(([value, { text }]) => html("option", { value }, text));
  const family = html("select", { onchange: () => work.commit({ family: family.value }) }, choices);
  const degree = keySlider(work, "degree", "Degree", { min: 1, max: largestDegree });
  const byLogs = checkbox(work, "byLogs", "Compare with the fit by logarithms");
  const axes = [checkbox(work, "logX", "Log x axis"), checkbox(work, "logY", "Log y axis")];
  const element = html(
    "span",
    { class: "lsq-row" },
    shown("family") && html("label", {}, "Curve", family),
    (shown("family") || shown("degree")) && degree.element,
    shown("linearize") && byLogs.element,
    shown("log_axes") && axes.map((axis) => axis.element),
  );
  function draw() {
    setValue(family, work.now.family);
    degree.element.hidden = !families[work.now.family].hasDegree;
    byLogs.element.hidden = !families[work.now.family].logY;
    for (const control of [degree, byLogs, ...axes]) control.draw();
  }
  return { element, draw };
}
