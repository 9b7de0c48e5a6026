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

export class Bar {
  #ended = false; // Python failed, or another tab has taken the notebook

  constructor(root, keepsWork) {
    this.home = element("a", { href: root }, "‹ Course");
    this.words = element("span", { role: "status" });
    this.detail = element("span");
    this.progress = element("progress", { ariaLabel: "How far the start has got" });
    this.actions = element("div", { className: "lsq-site-actions" });
    this.notices = element("div", { role: "alert", className: "lsq-site-notices" });
    const status = element("p", { className: "lsq-site-status" }, this.words, " ", this.detail);
    const row = element("div", { className: "lsq-site-row" }, this.home, status, this.actions);
    this.node = element("header", { id: "lsq-site" }, row, this.progress, this.notices);
    const href = new URL("site.css", import.meta.url);
    document.head.append(element("link", { rel: "stylesheet", href }));
    document.body.prepend(this.node);
    // Jupyter measures its room only when the window changes.
    new ResizeObserver(() => window.dispatchEvent(new Event("resize"))).observe(this.node);
    this.#show("opening", "Opening the notebook…", 0.05);
    this.node.dataset.kept = keepsWork;
    if (!keepsWork) this.warn(NOT_KEPT);
  }

  #show(state, words, share = 0, detail = "") {
    if (this.#ended) return;
    this.node.dataset.state = state;
    if (this.words.textContent !== words) this.words.textContent = words;
    this.detail.textContent = detail;
    this.progress.value = share;
  }

  fetching(bytes) {
    const share = 0.1 + 0.55 * Math.min(1, bytes / PYTHON_BYTES);
    if (this.node.dataset.state === "starting") return;
    this.#show(
      "fetching",
      "Fetching Python. You can read on.",
      share,
      `${Math.round(bytes / 1e6)} MB`,
    );
  }

  starting() {
    this.#show("starting", "Starting Python. You can read on.", 0.7);
  }

  running(done, count) {
    this.#show(
      "running",
      "Running the cells.",
      0.8 + (0.2 * done) / count,
      `${done + 1} of ${count}`,
    );
  }

  ready() {
    this.#show("ready", "Ready.");
  }

  /** A package is on its way, or with null has come. */
  loading(name) {
    if (name) this.before = [this.node.dataset.state, this.words.textContent, this.progress.value];
    this.#show(...(name ? ["loading", `Fetching ${name}…`, 0.5] : this.before));
  }

  failed(reason) {
    if (this.#ended) return;
    this.#show("failed", "Python could not start.");
    this.#ended = true;
    const advice = "Check your connection. You can still read this page and download it.";
    this.warn(`${advice} (${reason})`, button("Try again", reload));
  }

  saved(isSaved) {
    this.node.dataset.saved = isSaved;
  }

  busy(isBusy) {
    clearTimeout(this.timer);
    if (isBusy) this.timer = setTimeout(() => (this.node.dataset.busy = true), PATIENCE_MS);
    else delete this.node.dataset.busy;
  }

  /** Adds a notice, unless it is there already, and returns the new one. */
  tell(words, action = button("OK", ({ target }) => target.parentNode.remove())) {
    if (this.notices.textContent.includes(words)) return;
    return this.notices.appendChild(element("p", {}, element("span", {}, words), action));
  }

  warn(words, action) {
    this.tell(words, action)?.classList.add("lsq-site-warning");
  }

  giveWay() {
    this.#show("elsewhere", "");
    this.#ended = true;
    const words = "This notebook is now open in another tab, with all your work.";
    this.tell(words, button("Use it here", reload));
  }

  offer({ runAll, stop, download, upload }) {
    const chooser = element("input", { type: "file", hidden: true });
    chooser.onchange = async () => {
      await upload(chooser.files[0]).catch((error) => this.warn(error.message));
      chooser.value = "";
    };
    this.actions.append(
      button("■ Stop", stop, "lsq-site-stop"),
      button("Run all", runAll, "lsq-site-run"),
      button("Download", download),
      button("Upload", () => chooser.click()),
      chooser,
    );
  }
}
