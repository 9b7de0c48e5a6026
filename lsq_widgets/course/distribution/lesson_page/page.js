// The lesson page's script: it mounts the widgets, and leads to the notebook where there is one.
const { lsqImport } = globalThis;
const { html } = await lsqImport("core/js/dom.js");
const { mountWidget } = await lsqImport("core/js/standalone.js");

// `root` and `notebook` are addresses on the course's site. Only its builder fills in `megabytes`.
const { root, notebook, megabytes } = document.documentElement.dataset;
const isOnSite = megabytes && location.protocol !== "file:";
const sitePath = new URL(root, location).pathname;
const cells = [...document.querySelectorAll(".cell")];

const addressOf = (cell) => `${notebook}&cell=${encodeURIComponent(cell.id)}`;

function notebookLink(cell) {
  if (!isOnSite) return "To use it, open this lesson's notebook in Jupyter, or on the course's site.";
  return html("a", { href: addressOf(cell) }, `Open as a notebook (${megabytes}\u00a0MB)`);
}

function showBar() {
  const link = notebookLink(cells[0]);
  const bar = html("nav", "page-only", html("a", { href: root }, "← All lessons"), link);
  document.body.prepend(bar);
  function followReader() {
    const isInView = (cell) => cell.getBoundingClientRect().bottom > 2 * bar.offsetHeight;
    link.href = addressOf(cells.find(isInView) ?? cells.at(-1));
  }
  addEventListener("scroll", followReader);
  followReader();
}

function mountAlone(element, state) {
  const setup = JSON.parse(state.setup);
  // The site's notebooks keep their work under the same name, so each sees the other's.
  if (setup.place) setup.place.scope = sitePath;
  const wayOn = notebookLink(element.closest(".cell"));
  mountWidget(element, { ...state, setup: JSON.stringify(setup) }, null, wayOn);
}

for (const element of document.querySelectorAll("lsq-widget")) {
  const state = JSON.parse(element.firstChild.textContent);
  (globalThis.lsqMount ?? mountAlone)(element, state, element.closest(".cell").id);
}
for (const note of document.querySelectorAll(".needs-python")) {
  note.append(notebookLink(note.closest(".cell")));
}
if (isOnSite) showBar();
else for (const link of document.querySelectorAll(`a[href^="${root}app/"]`)) link.removeAttribute("href");

// After "Erase my work" in another tab, this one must not show the work, or store it again.
addEventListener("storage", ({ key }) => key === `lsq-site erased ${sitePath}` && location.reload());
// A page that Back brings out of the browser's memory has missed such news.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
