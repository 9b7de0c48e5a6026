// The bar above a notebook: the way back, how far Python has got, and what must be said.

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

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const button = (label, onclick, className = "") =>
  element("button", { onclick, className }, label);

export function showBar(root) {
  const home = element("a", { href: root }, "‹ Course");
  const status = element("span", { role: "status" });
  const detail = element("span"); // apart from the status, so a screen reader does not read each step
  const progress = element("progress", { ariaLabel: "How far Python has got" });
  const actions = element("div", { className: "lsq-site-actions" });
  const notices = element("div", { role: "alert", className: "lsq-site-notices" });
  const middle = element("p", { className: "lsq-site-status" }, status, " ", detail);
  const row = element("div", { className: "lsq-site-row" }, home, middle, actions);
  const node = element("header", { id: "lsq-site" }, row, progress, notices);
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
  function tell(words, className = "") {
    const close = button("OK", () => notice.remove());
    const notice = element("p", { className }, words, close);
    if (!notices.textContent.includes(words)) notices.append(notice);
  }

  const href = new URL("site.css", import.meta.url);
  document.head.append(element("link", { rel: "stylesheet", href }));
  document.body.prepend(node);
  // Jupyter measures its room only when the window changes.
  new ResizeObserver(() => window.dispatchEvent(new Event("resize"))).observe(node);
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
