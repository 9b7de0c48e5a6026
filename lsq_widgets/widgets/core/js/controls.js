// Inputs and buttons, each tied to the student's work.
import { button, enabledIf, html, row, textInput } from "./dom.js";

export function checkbox(work, key, label) {
  const onchange = ({ target }) => work.commit({ [key]: target.checked });
  const input = html("input", { type: "checkbox", checked: () => work.now[key], onchange });
  return html("label", {}, input, label);
}

/** It sets one `key` of the work, or is given `read` and `write`. The rest are its attributes. */
export function slider(work, label, options) {
  const {
    key,
    read = () => work.now[key],
    write = (value) => ({ [key]: value }),
    text = String,
    ...range
  } = options;
  const shown = () => text(read());
  const input = html("input", {
    type: "range",
    "aria-label": label,
    ...range,
    value: read,
    ariaValueText: shown,
    oninput: () => work.commit(write(Number(input.value)), input),
  });
  return html("label", "lsq-slider", label, input, html("b", { "aria-hidden": "true" }, shown));
}

export function textBox(work, key, attributes) {
  const oninput = ({ target }) => work.commit({ [key]: target.value }, target);
  return textInput({ value: () => work.now[key], oninput, ...attributes });
}

/** `read(scene)` gives the answer to what is typed, if there is one yet. */
export const predictionBox = (work, read, key = "predictAt", label = "Predict at x =") =>
  row(
    html("label", {}, label, textBox(work, key, { size: 7 })),
    html("b", { class: "lsq-prediction", role: "status" }, (scene) => read(scene)?.text ?? ""),
  );

export function historyButtons(work) {
  const undo = enabledIf(() => work.canUndo, button("Undo", () => work.undo()));
  return html("span", "lsq-row lsq-end", undo, button("Reset", () => work.reset()));
}

/** Does a simulated experiment `times` more times. */
export function repeatButton(work, label, times, className) {
  const { mostRepeats } = work.options;
  const repeat = () => work.commit({ count: Math.min(mostRepeats, work.now.count + times) });
  return enabledIf(() => work.now.count < mostRepeats, button(label, repeat, className));
}

/** A new run of a simulated experiment, with a seed that NumPy takes. */
export const newRun = () => ({ seed: Math.floor(Math.random() * 2 ** 31), count: 1 });
