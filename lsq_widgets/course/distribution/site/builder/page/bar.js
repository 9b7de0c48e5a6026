// The bar above a notebook: the way back, how far Python has got, and what must be said.
import { NOT_KEPT } from "./storage.js";

const PYTHON_BYTES = 19e6; // roughly: it only paces the progress bar
const PATIENCE_MS = 3000;

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const button = (label, onclick, className = "") =>
  element("button", { onclick, className }, label);
const reload = () => location.reload();

export function showBar(root, keepsWork) {
  const home = element("a", { href: root }, "‹ Course");
  const status = element("span", { role: "status" });
  const count = element("span"); // apart from the status, so a screen reader does not read each step
  const progress = element("progress", { ariaLabel: "How far the start has got" });
  const actions = element("div", { className: "lsq-site-actions" });
  const notices = element("div", { role: "alert", className: "lsq-site-notices" });
  const middle = element("p", { className: "lsq-site-status" }, status, " ", count);
  const row = element("div", { className: "lsq-site-row" }, home, middle, actions);
  const node = element("header", { id: "lsq-site" }, row, progress, notices);
  const { dataset } = node;
  let ended = false; // Python failed, or another tab has taken the notebook
  let beforeLoading, busyTimer;

  function show(state, words, share = 0, counted = "") {
    if (ended) return;
    dataset.state = state;
    if (status.textContent !== words) status.textContent = words;
    count.textContent = counted;
    progress.value = share;
  }

  /** Adds a notice, unless it is there already, and returns the new one. */
  function tell(words, action = button("OK", ({ target }) => target.parentNode.remove())) {
    if (notices.textContent.includes(words)) return;
    return notices.appendChild(element("p", {}, element("span", {}, words), action));
  }
  const warn = (words, action) => tell(words, action)?.classList.add("lsq-site-warning");

  const href = new URL("site.css", import.meta.url);
  document.head.append(element("link", { rel: "stylesheet", href }));
  document.body.prepend(node);
  // Jupyter measures its room only when the window changes.
  new ResizeObserver(() => window.dispatchEvent(new Event("resize"))).observe(node);
  show("opening", "Opening the notebook…", 0.05);
  dataset.kept = keepsWork;
  if (!keepsWork) warn(NOT_KEPT);

  return {
    home,
    actions,
    tell,
    warn,
    fetching(bytes) {
      if (dataset.state === "starting") return;
      const share = 0.1 + 0.55 * Math.min(1, bytes / PYTHON_BYTES);
      show("fetching", "Fetching Python. You can read on.", share, `${Math.round(bytes / 1e6)} MB`);
    },
    starting() {
      show("starting", "Starting Python. You can read on.", 0.7);
    },
    running(done, all) {
      show("running", "Running the cells.", 0.8 + (0.2 * done) / all, `${done + 1} of ${all}`);
    },
    ready() {
      show("ready", "Ready.");
    },
    loading(name) {
      beforeLoading = [dataset.state, status.textContent, progress.value];
      show("loading", `Fetching ${name}…`, 0.5);
    },
    loaded() {
      show(...beforeLoading);
    },
    failed(reason) {
      if (ended) return;
      show("failed", "Python could not start.");
      ended = true;
      const advice = "Check your connection. You can still read this page and download it.";
      warn(`${advice} (${reason})`, button("Try again", reload));
    },
    giveWay() {
      show("elsewhere", "");
      ended = true;
      const words = "This notebook is now open in another tab, with all your work.";
      tell(words, button("Use it here", reload));
    },
    saved(isSaved) {
      dataset.saved = isSaved;
    },
    busy(isBusy) {
      clearTimeout(busyTimer);
      if (isBusy) busyTimer = setTimeout(() => (dataset.busy = true), PATIENCE_MS);
      else delete dataset.busy;
    },
  };
}
