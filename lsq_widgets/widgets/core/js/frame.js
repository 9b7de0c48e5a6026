// What every widget has: a border, a voice, undo keys, and word of a lost kernel.
import { button, drawAll, html, setText } from "./dom.js";
import { hearEveryMessage } from "./slow_loading.js";
import { ERASED, startAfresh } from "./start_afresh.js";
import { Work } from "./work.js";

const NOTICES = {
  gone:
    "Python has stopped or restarted, so this cannot update. Run the first code cell, " +
    "then this cell: your entries will come back.",
  unreachable:
    "The connection to Python is lost. If it does not return, press Download in the toolbar to " +
    "keep this notebook, then open the course again.",
  busy: "Waiting for Python. It may be running a cell, or fetching something that it needs.",
  unstored: "The browser has no room to keep these entries. Download them before you leave.",
  unsaved:
    "This editor does not say which cell is running, so these entries cannot be saved. They will " +
    "be lost when the cell is run again.",
};
const NEW_START =
  "The starting data or settings in this cell have changed since you made your entries. " +
  "Your own entries are shown.";
const REPLACED =
  "These entries were also changed in another tab or browser. The newer version is shown.";
const ELSEWHERE =
  "You have other entries for this widget. They were made in another tab or browser, or in a cell " +
  "that has since been split, joined or copied.";

function noticeFor({ python, browser, result, hasEntries, model }) {
  if (python.late && python.state !== "absent") return NOTICES[python.state] ?? NOTICES.busy;
  if (result.failure) return result.failure;
  if (!browser) return hasEntries && model.comm ? NOTICES.unsaved : "";
  return browser.kept ? "" : NOTICES.unstored;
}

/** A message that stays while `isDue()`, which is until the student presses one of its buttons. */
function choice(isDue, text, ...buttons) {
  const message = html("div", "lsq-warning lsq-row", html("span", {}, text), buttons);
  return html("div", { role: "alert" }, () => isDue() && message);
}

/** "undo", "redo" or nothing. A keyboard with no Latin letters still has the keys' places. */
function historyKey({ ctrlKey, metaKey, altKey, shiftKey, key, code }) {
  if (!(ctrlKey || metaKey) || altKey) return undefined;
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
  return { Z: shiftKey ? "redo" : "undo", Y: ctrlKey ? "redo" : undefined }[letter];
}

/**
 * `build(work, say)` gives `element`, which may be a list, and `undoable: false` if there is no way
 * back. For `needsPython`, see standalone.js. If it gives `draw`, that is called first, and returns
 * the scene for the elements to show. After a change, a screen reader is told Python's `summary`, or
 * the scene's own if there is no Python, and then whatever the scene lists as `spoken`.
 */
export function mount(el, model, build) {
  hearEveryMessage(model);
  model.work ??= new Work(model);
  const { work } = model;
  const voice = html("div", { class: "lsq-voice", role: "status" });
  const notice = html("div", { class: "lsq-notice lsq-warning", role: "alert" });
  const say = (text) => setText(voice, text);
  const { element, draw, undoable = true } = build(work, say);

  // The browser's own undo goes to the last box typed in, wherever on the page that is.
  function travel(event, direction) {
    if (!direction) return;
    event.preventDefault();
    if (!undoable || !root.contains(document.activeElement)) return;
    // Some boxes keep what is typed to themselves until they are left.
    if (event.target.type === "text") event.target.dispatchEvent(new Event("change"));
    work[direction]();
  }
  /** The notebook listens for keys directly, as well as by shortcuts. Escape goes back to it. */
  function onkeydown(event) {
    event.stopPropagation();
    if (event.key === "Escape") root.closest(".jp-Cell")?.focus();
    travel(event, historyKey(event));
  }
  const onbeforeinput = (event) =>
    travel(event, { historyUndo: "undo", historyRedo: "redo" }[event.inputType]);
  const root = html(
    "div",
    {
      class: `lsq lsq-${work.folder}`,
      role: "group",
      "aria-label": work.title,
      "data-lm-suppress-shortcuts": "true",
      "data-jp-suppress-context-menu": "true",
      // The next cell to run may read this widget from Python.
      onfocusout: () => work.flush(),
      onkeydown,
      onbeforeinput,
    },
    notice,
    choice(
      () => work.startChanged,
      NEW_START,
      button("Keep my entries", () => work.acceptStart()),
      button("Use the new starting data", () => work.reset()),
    ),
    choice(
      () => work.replaced.length,
      () => (work.hasEntries ? REPLACED : ELSEWHERE),
      button("Bring back the other version", () => work.bringBack()),
      button("Keep this one", () => work.dismissReplaced()),
    ),
    element,
    work.browser && startAfresh(work, say),
    voice,
  );

  let announced = work.now;
  let late;
  function redraw() {
    late = work.python.late;
    root.dataset.fresh = work.fresh;
    const scene = draw?.();
    drawAll(root, scene);
    const isAlone = work.python.state === "absent";
    if ((work.fresh || isAlone) && work.now === work.settled && work.now !== announced) {
      announced = work.now;
      const said = [work.result.summary ?? scene?.summary, scene?.spoken].flat(Infinity).filter(Boolean);
      if (said.length) say(said.join(" "));
    }
  }
  function watchKernel() {
    work.python.watch();
    if (late !== work.python.late) redraw();
    setText(notice, noticeFor(work));
  }

  // A click on a cell's margin moves no focus, which would leave Shift+Enter stuck in here.
  function letGo({ target }) {
    if (root.contains(document.activeElement) && !root.contains(target))
      document.activeElement.blur();
  }
  const listening = new AbortController();
  const { signal } = listening;
  document.addEventListener("pointerdown", letGo, { capture: true, signal });
  for (const name of ["storage", ERASED]) {
    window.addEventListener(name, () => work.readBrowser(), { signal });
  }

  el.append(root);
  work.readBrowser();
  work.listeners.add(redraw);
  const timer = setInterval(watchKernel, 500);
  let width = 0;
  const resizing = new ResizeObserver(() => {
    if (root.clientWidth === width) return;
    width = root.clientWidth;
    requestAnimationFrame(redraw);
  });
  resizing.observe(root);
  redraw();
  return () => {
    work.listeners.delete(redraw);
    listening.abort();
    clearInterval(timer);
    resizing.disconnect();
  };
}
