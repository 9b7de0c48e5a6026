// Building elements. Strings always become text, never markup.
//
// `attributes` may be just the class. An attribute, or an only child, may be a function: it is
// called each time the widget is drawn, and gives that property of the element, or its content.

const FOCUSABLE = "button, input, select, textarea, summary, a, [tabindex]";
const DOUBLE_TAP = { ms: 400, pixels: 30 };

function fill(element, attributes = {}, ...children) {
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(named)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (typeof value === "function") follow(element, name, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  // Without this, "d d" on a radio button deletes the notebook cell.
  if (element.matches(FOCUSABLE)) element.setAttribute("data-lm-suppress-shortcuts", "true");
  if (typeof children[0] !== "function") show(element, children);
  else {
    onDraw(element, (scene) => {
      const content = children[0](scene);
      if (typeof content === "string") setText(element, content);
      else if (content !== element.firstChild) show(element, content);
    });
  }
  return element;
}

/**
 * A property is set only when `read` gives something new. So a drawing never moves the caret, takes
 * away what is still being typed, or typesets the same HTML again.
 */
function follow(element, name, read) {
  let last;
  onDraw(element, (scene) => {
    const value = read(scene);
    if (value !== last && value !== element[name]) element[name] = value;
    last = value;
  });
}

/** Call `update(scene)` each time that the element is drawn. Returns the element. */
export function onDraw(element, update) {
  element.updates = [...(element.updates ?? []), update];
  return element;
}

/** Bring an element, and all that is in it, up to date. */
export function drawAll(element, scene) {
  for (const update of element.updates ?? []) update(scene);
  for (const child of element.children) drawAll(child, scene);
}

export const shownIf = (test, element) => onDraw(element, () => (element.hidden = !test()));

/** Unlike `disabled`, this keeps the keyboard's focus inside the widget. */
export const enabledIf = (test, element) =>
  onDraw(element, () => (element.ariaDisabled = String(!test())));

export const row = (...children) => html("div", "lsq-row", children);

export const toolbar = (...children) => html("div", "lsq-row lsq-toolbar", children);

/** The tag is followed by the attributes, and then the children. So it is for `svg` too. */
export const html = (tag, ...contents) => fill(document.createElement(tag), ...contents);

export const svg = (tag, ...contents) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), ...contents);

/** Replace an element's children, skipping those that a condition turned off. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

/** Only for HTML that Python's `typeset` made safe. */
export const typeset = (tag, innerHTML) => Object.assign(html(tag), { innerHTML });

/** An unchanged text is left alone, so that a screen reader does not say it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export const isTouchScreen = () => matchMedia("(pointer: coarse)").matches;

let lastPress = {};

/** The second half of a double tap must not press a button that the first has just put there. */
function isStrayTap({ detail: clicks, timeStamp, x, y }, label) {
  // Safari on a phone counts each tap as a first click. A key press counts as none.
  const tappedAgain =
    clicks &&
    isTouchScreen() &&
    timeStamp - lastPress.timeStamp < DOUBLE_TAP.ms &&
    Math.hypot(x - lastPress.x, y - lastPress.y) < DOUBLE_TAP.pixels;
  if ((clicks > 1 || tappedAgain) && label !== lastPress.label) return true;
  lastPress = { timeStamp, x, y, label };
  return false;
}

export function button(label, action, className) {
  function onclick(event) {
    if (!isStrayTap(event, element.textContent) && element.ariaDisabled !== "true") action(event);
  }
  const element = html("button", { type: "button", class: className, onclick }, label);
  return element;
}

export const textInput = (attributes) =>
  html("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });

export const scrollBox = (label, content) =>
  html("div", { class: "lsq-scroll", tabindex: 0, role: "group", "aria-label": label }, content);

/** A table of figures. Each row is a list of cells, and its first cell is a heading. */
export function figuresTable(className, caption, headings, rows) {
  const line = ([heading, ...cells]) =>
    html("tr", {}, html("th", { scope: "row" }, heading), cells.map((cell) => html("td", {}, cell)));
  return html(
    "table",
    `lsq-figures ${className}`,
    caption && html("caption", {}, caption),
    html("tr", {}, headings.map((heading) => html("th", { scope: "col" }, heading))),
    rows.map(line),
  );
}

export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

export const uniqueId = () => `lsq-${Math.random().toString(36).slice(2)}`;
