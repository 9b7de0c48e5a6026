// Labelled inputs, each tied to one entry of the student's work. Each has `element` and `draw`.
import { button, enable, html, setText, setValue, textInput } from "./dom.js";

export function checkbox(work, key, label) {
  const onchange = () => work.commit({ [key]: input.checked });
  const input = html("input", { type: "checkbox", onchange });
  return {
    element: html("label", {}, input, label),
    draw: () => (input.checked = work.now[key]),
  };
}

export function slider(work, label, { read, write, text = String, ...range }) {
  const oninput = () => work.commit(write(Number(input.value)), input);
  const input = html("input", { type: "range", "aria-label": label, oninput, ...range });
  const value = html("b", { "aria-hidden": "true" });
  return {
    input,
    element: html("label", { class: "lsq-slider" }, label, input, value),
    draw() {
      setValue(input, read());
      setText(value, text(read()));
      input.ariaValueText = text(read());
    },
  };
}

export function keySlider(work, key, label, options) {
  return slider(work, label, {
    read: () => work.now[key],
    write: (value) => ({ [key]: value }),
    ...options,
  });
}

export function predictionBox(work, key = "predictAt", label = "Predict at x =") {
  const oninput = () => work.commit({ [key]: input.value }, input);
  const input = textInput({ size: 7, oninput });
  const answer = html("span", { class: "lsq-prediction", role: "status" });
  return {
    element: html("div", { class: "lsq-row" }, html("label", {}, label, input), answer),
    draw(prediction) {
      setValue(input, work.now[key]);
      setText(answer, prediction?.text ?? "");
      answer.dataset.kind = prediction?.kind ?? "";
    },
  };
}

export function historyButtons(work) {
  const undo = button("Undo", () => work.undo());
  return {
    element: html(
      "span",
      { class: "lsq-row lsq-end" },
      undo,
      button("Reset", () => work.reset()),
    ),
    draw: () => enable(undo, work.canUndo),
  };
}
