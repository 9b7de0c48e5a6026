// The boxes of an answer cell. Each writes to the cell at every keystroke, and follows its changes.
import { element, statusLine } from "./dom.js";
import * as code from "./source.js";

function follow(cell, show) {
  cell.changed.connect(show);
  show();
}

/** `cell` is a cell's shared model. The rest is an entry of `lsq.boxes` in its metadata. */
export function answerBox(cell, { name, label, unit = "", text, items, options }) {
  const isNumber = !text && !options;
  const toCode = isNumber ? code.numberCode : code.textCode;
  const inputs = [];
  function field(words, properties) {
    // No inputMode: a phone's number pad has no minus or slash.
    const input = element("input", { name, autocomplete: "off", spellcheck: false, ...properties });
    inputs.push(input);
    return element("label", {}, element("span", {}, words), input, unit);
  }
  const fields = options
    ? Object.entries(options).map(([value, words]) =>
        field(`${value}. ${words}`, { type: "radio", value }),
      )
    : (items ?? [label]).map((words) => field(words));
  const note = statusLine();
  const box = element("fieldset", {}, ...fields, note);
  if (items || options) box.prepend(element("legend", {}, label));

  function typed() {
    if (options) return toCode(inputs.find((input) => input.checked)?.value ?? "");
    const codes = inputs.map((input) => toCode(input.value));
    return items ? code.listCode(codes) : codes[0];
  }
  box.oninput = () => cell.setSource(code.writeValue(cell.source, name, typed()));

  follow(cell, () => {
    const value = code.readValue(cell.source, name);
    // Only code from elsewhere replaces what was typed: 0,8 stays 0,8.
    if (value !== typed()) {
      const texts = code.textsIn(value);
      for (const [index, input] of inputs.entries()) {
        if (options) input.checked = input.value === texts[0];
        else input.value = texts[index] ?? "";
      }
    }
    // What the boxes could not have written is a formula, which a slip of a finger must not erase.
    box.disabled = value !== typed();
    note.textContent = box.disabled
      ? `This holds a formula. Press Show code to change it: ${value}`
      : "";
    if (!isNumber) return;
    for (const input of inputs) {
      const isBad = !box.disabled && toCode(input.value).startsWith('"');
      input.ariaInvalid = isBad;
      if (isBad) note.textContent = code.NOT_A_NUMBER;
      if (box.disabled) input.value = "formula";
    }
  });
  return box;
}

export function writtenBox(cell) {
  const area = element("textarea", { rows: 7 });
  const typed = () => code.writeWritten(cell.source, area.value);
  area.oninput = () => cell.setSource(typed());
  follow(cell, () => {
    if (cell.source !== typed()) area.value = code.readWritten(cell.source);
  });
  return element("label", {}, "Your answer", area);
}
