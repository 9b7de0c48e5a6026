// What every widget has: a border, a voice, word of a lost kernel, and a way to start afresh.
import { button, html, setText, show } from "./dom.js";
import { kernelState } from "./kernel.js";
import { eraseStored } from "./storage.js";
import { Work } from "./work.js";

const ERASED = "lsq-widgets-erased";
const PATIENCE_MS = 4000;

const KERNEL_NOTICES = {
  gone:
    "Python has stopped or restarted, so this cannot update. Run the set-up cell at the top, " +
    "then this cell: your entries will come back.",
  unreachable:
    "The connection to Python is lost. If it does not return, press Download in the toolbar to " +
    "keep this notebook, then open the course again.",
  busy: "Waiting for Python. If a cell is still running, press ■ in the toolbar to stop it.",
  unstored: "The browser has no room to keep these entries. Download them before you leave.",
  ready: "",
};

function noticeFor(work, state) {
  if (state !== "ready") return KERNEL_NOTICES[state];
  if (work.late) return KERNEL_NOTICES.busy;
  return work.result.failure ?? (work.storedInBrowser ? "" : KERNEL_NOTICES.unstored);
}

function startAfresh(work, say) {
  const footer = html("div", { class: "lsq-footer lsq-row" });
  const open = button("Start afresh…", ask, "lsq-link");
  const rest = () => show(footer, "Your entries are kept on this computer.", open);
  function close() {
    rest();
    open.focus();
  }
  function erase() {
    eraseStored(work.place);
    work.request("erase_saved");
    window.dispatchEvent(new Event(ERASED));
    close();
    say("Everything is erased.");
  }
  function ask() {
    const keep = button("Keep", close);
    const question =
      "Erase the entries in every widget of this course? Homework files are not touched.";
    show(footer, question, button("Erase all", erase), keep);
    keep.focus();
    say(question);
  }
  rest();
  return footer;
}

/** The notebook listens for keys directly, as well as by its shortcuts. Escape goes back to it. */
function keepKeys(event) {
  event.stopPropagation();
  if (event.key === "Escape") event.currentTarget.closest(".jp-Cell")?.focus();
}

export function mount(el, model, build) {
  if (!model.work) {
    model.work = new Work(model);
    window.addEventListener(ERASED, () => model.work.now.stamp && model.work.forget());
  }
  const { work } = model;
  const voice = html("div", { class: "lsq-voice", role: "status" });
  const notice = html("div", { class: "lsq-notice", role: "alert" });
  const say = (text) => setText(voice, text);
  const { element, draw } = build(work, say);
  const root = html(
    "div",
    {
      class: `lsq lsq-${model.get("wiring").module.replace(".js", "")}`,
      role: "group",
      "aria-label": model.get("title"),
      "data-lm-suppress-shortcuts": "true",
      "data-jp-suppress-context-menu": "true",
      // The next cell to run may read this widget from Python.
      onfocusout: () => work.due && work.flush(),
      onkeydown: keepKeys,
    },
    notice,
    element,
    work.place && startAfresh(work, say),
    voice,
  );

  let state = "ready";
  let announced = work.now;
  function watchKernel() {
    const before = state;
    state = kernelState(model);
    if (before === "unreachable" && state === "ready") work.resend();
    const late = state !== "ready" || Date.now() - (work.waitingSince ?? Infinity) > PATIENCE_MS;
    if (late !== work.late) {
      work.late = late;
      redraw();
    }
    setText(notice, noticeFor(work, state));
  }
  function redraw() {
    root.dataset.fresh = work.fresh;
    draw();
    if (work.fresh && work.now === work.settled && work.now !== announced) {
      announced = work.now;
      if (work.result.summary) say(work.result.summary);
    }
  }

  // A click on a cell's margin moves no focus, which would leave Shift+Enter stuck in here.
  function letGo({ target }) {
    if (root.contains(document.activeElement) && !root.contains(target))
      document.activeElement.blur();
  }
  document.addEventListener("pointerdown", letGo, true);

  el.append(root);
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
    document.removeEventListener("pointerdown", letGo, true);
    clearInterval(timer);
    resizing.disconnect();
  };
}
