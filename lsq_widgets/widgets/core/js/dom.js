// Building elements. Strings always become text, never markup.

const FOCUSABLE = "button, input, select, textarea, summary, a, [tabindex]";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  // Without this, "d d" on a radio button deletes the notebook cell.
  if (element.matches(FOCUSABLE)) element.setAttribute("data-lm-suppress-shortcuts", "true");
  show(element, ...children);
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replace an element's children, skipping those that a condition turned off. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(2).filter(Boolean));
}

/** Only for HTML that Python's `typeset` made safe. */
export function typeset(tag, markup, attributes = {}) {
  const element = html(tag, attributes);
  element.innerHTML = markup;
  return element;
}

/** An unchanged text is left alone, so that a screen reader does not say it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Follow the state without moving the caret of someone who is typing. */
export function setValue(input, value) {
  if (input.value !== String(value)) input.value = value;
}

export function button(label, action, className = "") {
  const onclick = (event) => element.ariaDisabled !== "true" && action(event);
  const element = html("button", { type: "button", class: className, onclick }, label);
  return element;
}

/** Unlike `disabled`, this keeps the keyboard's focus inside the widget. */
export function enable(element, enabled) {
  element.ariaDisabled = String(!enabled);
}

export function textInput(attributes) {
  return html("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });
}

export function scrollBox(label, ...children) {
  return html(
    "div",
    { class: "lsq-scroll", tabindex: 0, role: "group", "aria-label": label },
    children,
  );
}

export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export function uniqueId() {
  return `lsq-${Math.random().toString(36).slice(2)}`;
}
