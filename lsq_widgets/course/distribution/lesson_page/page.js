// The lesson page's script: it mounts the widgets, and leads to the notebook where there is one.
const { html } = await lsqImport("core/js/dom.js");
const { mountWidget } = await lsqImport("core/js/standalone.js");

// `root` and `notebook` are addresses on the course's site. Only its builder fills in `megabytes`.
const { root, notebook, megabytes } = document.documentElement.dataset;
const isOnSite = megabytes && location.protocol !== "file:";
const sitePath = new URL(root, location).pathname;
const all = (selector) => [...document.querySelectorAll(selector)];

const addressOf = (element) => `${notebook}&cell=${encodeURIComponent(element?.closest(".cell").id ?? "")}`;

/** The way to the notebook, at the cell that holds `element`. */
function notebookLink(element) {
  if (!isOnSite) return "To use it, open this lesson's notebook in Jupyter, or on the course's site.";
  return html("a", { href: addressOf(element) }, `Open as a notebook (${megabytes}\u00a0MB)`);
}

for (const wide of all("table, math[display=block]")) wide.classList.add("lsq-scroll");
for (const note of all(".needs-python")) note.append(notebookLink(note));
for (const element of all("lsq-widget")) {
  const state = JSON.parse(element.firstChild.textContent);
  const setup = JSON.parse(state.setup);
  // The site's notebooks keep their work under the same name, so each sees the other's.
  if (setup.place) setup.place.scope = sitePath;
  mountWidget(element, { ...state, setup: JSON.stringify(setup) }, null, notebookLink(element));
}

if (isOnSite) {
  const link = notebookLink();
  const bar = html("nav", {}, html("a", { href: root }, "← All lessons"), link);
  document.body.prepend(bar);
  const isInView = (cell) => cell.getBoundingClientRect().bottom > 2 * bar.offsetHeight;
  addEventListener("scroll", () => (link.href = addressOf(all(".cell").find(isInView))));
} else for (const link of all(`a[href^="${root}app/"]`)) link.removeAttribute("href");

// After "Erase my work" in another tab, this one must not show the work, or store it again.
addEventListener("storage", ({ key }) => key === `lsq-site erased ${sitePath}` && location.reload());
// A page that Back brings out of the browser's memory has missed such news.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
