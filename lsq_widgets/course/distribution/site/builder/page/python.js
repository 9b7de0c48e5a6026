// Runs in the kernel's worker, in the place of Pyodide's own loader, which it wraps.
import { mirrorIn } from "./mirror.js";

const MIRROR_MS = 300;
const PYTHON_BYTES = 22e6; // unpacked, and roughly: it only paces the progress bar

let hasFailed = false;
// The kernel talks to the page through the same worker, and ignores messages of this shape.
const tell = (...message) => postMessage({ lsqSite: message });
function fail(reason) {
  hasFailed = true;
  tell("show", "failed", 0, `(${reason})`);
}

/** Pyodide reports no progress, and carries on without a package that fails to come. */
function watchDownloads({ indexURL, packages }) {
  const plainFetch = self.fetch;
  let [bytes, unfinished, hasScripts] = [0, 0, false];
  function transform(chunk, output) {
    bytes += chunk.length;
    if (!hasFailed) tell("show", "fetching", bytes / PYTHON_BYTES);
    output.enqueue(chunk);
  }
  self.fetch = async (url, options) => {
    if (!`${url}`.startsWith(indexURL) && !packages.includes(`${url}`))
      return plainFetch(url, options);
    try {
      if (unfinished++ === 0) tell("show", "fetching", (bytes = 0));
      // Given a checksum, a browser shows none of a file until it has it all. So the copy is checked.
      const response = await plainFetch(url);
      if (!response.ok) throw new Error();
      const counted = response.body.pipeThrough(new TransformStream({ transform }));
      const copy = await new Response(counted, response).blob();
      const checked = await plainFetch(URL.createObjectURL(copy), options);
      // Pyodide asks for wheels only once its scripts, which cannot be watched, have come. After
      // that, a long silence is a slow phone and not a stalled download.
      hasScripts ||= `${url}`.endsWith(".whl");
      if (--unfinished === 0 && hasScripts) tell("fetched");
      return checked;
    } catch {
      fail(`${url}`.split("/").at(-1));
      return new Promise(() => {}); // Pyodide waits here until Try again starts a new Python.
    }
  };
}

/** What the Python package `lsq_site` asks of the browser. */
function hostFor(pyodide, site) {
  const { receive, sendWritten } = mirrorIn(pyodide.FS, (...file) => tell("written", ...file));
  const has = (name) => name in pyodide.lockfile.packages;
  let folder = pyodide.PATH.dirname(site.env.JPY_SESSION_NAME);
  let onCell;
  setInterval(sendWritten, MIRROR_MS);
  addEventListener("message", ({ data: { cell, load } }) => {
    if (cell) onCell(cell);
    if (load) pyodide.loadPackage(load).then(() => tell("loaded", load));
  });
  return {
    parseJson: JSON.parse,
    has,
    download: (name) => has(name) && tell("missing", name),
    async beforeCell(id) {
      sendWritten();
      tell("cell", id);
      const { files, opening, pictures } = await new Promise((resolve) => (onCell = resolve));
      receive(files);
      // Not sooner: where the host's headers allow it, the kernel moves to a drive of its own.
      if (folder) {
        pyodide.FS.mkdirTree(folder);
        pyodide.FS.chdir(folder);
        folder = null;
      }
      return JSON.stringify([opening, pictures]);
    },
  };
}

/** `site` has options for Pyodide that replace the kernel's. */
export async function loadPyodide({ site, ...options }) {
  try {
    watchDownloads(site);
    const loader = await import(`${site.indexURL}pyodide.mjs`);
    const pyodide = await loader.loadPyodide({ ...options, ...site });
    pyodide.pyimport("lsq_site.start").start(hostFor(pyodide, site));
    tell("started");
    return pyodide;
  } catch (error) {
    fail(String(error.message).trim().split("\n").at(-1));
    throw error;
  }
}
