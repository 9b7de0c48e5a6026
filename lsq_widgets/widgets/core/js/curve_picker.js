// Choosing what to fit, and on which axes to see it.
import { checkbox, slider } from "./controls.js";
import { html, row, shownIf } from "./dom.js";

export function curvePicker(work, shown) {
  const { families, largestDegree } = work.options;
  const menu = html(
    "select",
    { value: () => work.now.family, onchange: () => work.commit({ family: menu.value }) },
    Object.entries(families).map(([value, { text }]) => new Option(text, value)),
  );
  const degree = slider(work, "Degree", { key: "degree", min: 1, max: largestDegree });
  const byLogs = checkbox(work, "byLogs", "Compare with the fit by logarithms");
  return row(
    shown("family") && html("label", {}, "Curve", menu),
    (shown("family") || shown("degree")) && shownIf(() => families[work.now.family].hasDegree, degree),
    shown("linearize") && shownIf(() => families[work.now.family].logY, byLogs),
    shown("log_axes") && [checkbox(work, "logX", "Log x axis"), checkbox(work, "logY", "Log y axis")],
  );
}
