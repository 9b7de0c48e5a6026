// The bar above a notebook: the way back, how far Python has got, and what must be said.
import { button, html } from "./dom.js";
import { ROOT } from "./storage.js";

const BUSY_MS = 3000;
const STALL_MS = 30_000;
// What the bar says in each state. site.css shows the buttons that suit the state.
const STATUS = {
  opening: "Opening the notebook…",
  fetching: "Downloading. You can read on.",
  failed: "The download has failed or stopped. Your work is kept. Check your connection.",
  starting: "Starting Python. You can read on.",
  running: "Running the cells.",
  ready: "Ready.",
  elsewhere: "This notebook is now open in another tab, with all your work.",
};

export function showBar() {
  const home = html("a", { href: ROOT }, "‹ Course");
  const status = html("span", { role: "status" });
  const detail = html("span"); // apart from the status, so a screen reader does not read each step
  const progress = html("progress", { "aria-label": "How far Python has got" });
  const actions = html("div");
  const notices = html("div", { role: "alert" });
  const row = html("nav", {}, home, html("p", "lsq-site-status", status, " ", detail), actions);
  const node = html("header", { id: "lsq-site" }, row, progress, notices);
  const { dataset } = node;
  let busyTimer, stallTimer;

  /** `share` fills the progress bar. */
  function show(state, share = 0, details = "") {
    if (dataset.state === "elsewhere") return;
    // Other cells can run after a download has failed, but they must not hide Try again.
    if (dataset.state === "failed" && ["running", "ready"].includes(state)) return;
    if (state !== dataset.state) status.textContent = STATUS[state];
    dataset.state = state;
    detail.textContent = details;
    progress.value = share;
    clearTimeout(stallTimer);
    if (state === "fetching") stallTimer = setTimeout(show, STALL_MS, "failed");
  }

  /** Adds a notice, unless it is there already. */
  function tell(words, className) {
    const notice = html("p", className, words, button("OK", () => notice.remove()));
    if (!notices.textContent.includes(words)) notices.append(notice);
  }

  const href = new URL("site.css", import.meta.url);
  document.head.append(html("link", { rel: "stylesheet", href }));
  document.body.prepend(node);
  // Jupyter measures its room only when the window changes.
  new ResizeObserver(() => dispatchEvent(new Event("resize"))).observe(node);
  show("opening");

  return {
    home,
    actions,
    dataset,
    show,
    tell,
    warn: (words) => tell(words, "lsq-site-warning"),
    busy(isBusy) {
      clearTimeout(busyTimer);
      if (isBusy) busyTimer = setTimeout(() => (dataset.busy = true), BUSY_MS);
      else delete dataset.busy;
    },
  };
}
