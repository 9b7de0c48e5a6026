// Runs in the kernel's worker, in the place of Pyodide's own loader, which it wraps.
import { mirrorIn } from "./mirror.js";

const MIRROR_MS = 300;

/** Pyodide reports no progress, and waits for ever on some files that fail to come. */
function watchDownloads(tell) {
  const plainFetch = self.fetch;
  let bytes = 0;
  const write = (chunk) => tell("fetching", (bytes += chunk.length));
  self.fetch = async (url, options) => {
    const fail = () => tell("failed", `${url} could not be fetched.`);
    const response = await plainFetch(url, options).catch(fail);
    if (response?.ok) response.clone().body.pipeTo(new WritableStream({ write })).catch(fail);
    else fail();
    return response;
  };
  return () => (self.fetch = plainFetch);
}

/** An import cannot wait for a promise, so this blocks. False if the files did not come. */
function install(pyodide, name) {
  const entry = pyodide.lockfile.packages[name.toLowerCase().replaceAll("_", "-")];
  if (pyodide.loadedPackages[entry.name]) return true;
  if (!entry.depends.every((other) => install(pyodide, other))) return false;
  const request = new XMLHttpRequest();
  request.open("GET", new URL(entry.file_name, pyodide.lockfileBaseUrl), false);
  request.responseType = "arraybuffer";
  try {
    request.send();
  } catch {
    return false;
  }
  if (request.status !== 200) return false;
  const extractDir = pyodide.pyimport("pyodide._package_loader").get_install_dir(entry.install_dir);
  pyodide.unpackArchive(request.response, "zip", { extractDir: String(extractDir) });
  pyodide.loadedPackages[entry.name] = "default channel";
  return true;
}

/** What the Python package `lsq_site` asks of the browser. */
function hostFor(pyodide, site, page, tell) {
  const mirror = mirrorIn(pyodide.FS);
  function sendWritten() {
    const files = mirror.written();
    if (files.length) tell("written", files);
  }
  setInterval(sendWritten, MIRROR_MS);
  let folder = pyodide.PATH.dirname(site.env.JPY_SESSION_NAME);
  return {
    parseJson: JSON.parse,
    has: (name) => name in pyodide.lockfile.packages,
    install(name, label) {
      tell("loading", label);
      const installed = install(pyodide, name);
      tell("loaded");
      return installed;
    },
    async beforeCell(id) {
      sendWritten();
      tell("cell", id);
      const { data } = await new Promise((resolve) => (page.onmessage = resolve));
      mirror.receive(data.files);
      // Not sooner: where the host's headers allow it, the kernel moves to a drive of its own.
      if (folder) {
        pyodide.FS.mkdirTree(folder);
        pyodide.FS.chdir(folder);
        folder = null;
      }
      return JSON.stringify(data.about);
    },
  };
}

/** `site` has the channel's name, and options for Pyodide that replace the kernel's. */
export async function loadPyodide({ site, ...options }) {
  const page = new BroadcastChannel(site.channel);
  const tell = (...message) => page.postMessage(message);
  try {
    tell("fetching", 0);
    const stopWatching = watchDownloads(tell);
    const loader = await import(`${site.indexURL}pyodide.mjs`);
    const pyodide = await loader.loadPyodide({ ...options, ...site });
    stopWatching();
    tell("starting");
    pyodide.pyimport("lsq_site.start").start(hostFor(pyodide, site, page, tell));
    tell("started");
    return pyodide;
  } catch (error) {
    tell("failed", String(error.message).trim().split("\n").at(-1));
    throw error;
  }
}
