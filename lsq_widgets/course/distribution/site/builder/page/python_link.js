// The page's side of its talk with python.js, which runs beside Python in a worker.
import { changes, HOME } from "./mirror.js";
import { NOT_SAVED, ROOT } from "./storage.js";

// The kernel installs these one after another unless it is told that they are there. python.js
// loads them all at once, but for Jedi, which is slow to load and only refines Tab completion.
const THE_KERNELS = [
  "micropip",
  "piplite",
  "ipykernel",
  "comm",
  "pyodide-kernel",
  "jedi",
  "ipython",
];

export function kernelSettings({ assets, pyodide, packages, wheels, carriesPython }, path) {
  const url = (name) => new URL(name, ROOT).href;
  const site = {
    indexURL: url(pyodide),
    packages: [...packages, ...wheels.map(url)],
    env: { LSQ_SITE: ROOT.pathname, JPY_SESSION_NAME: `${HOME}/${path}` },
  };
  return {
    pyodideUrl: url(`${assets}/python.js`),
    disablePyPIFallback: carriesPython,
    loadPyodideOptions: { packages: THE_KERNELS, site },
  };
}

/** `published` has the stored pictures that a cell may fall back on. */
export function linkToPython({ drive, bar, published }) {
  let versions = new Map(); // of the files that Python has
  let queue = Promise.resolve();
  const loading = new Set(); // packages
  let worker, onStarted, hasStarted;
  const python = {
    openingCell: null, // the id of the cell that opening.js is running, or true just before
    /** Each start of Python has a new worker. */
    listenTo(newWorker) {
      worker = newWorker;
      hasStarted = false;
      python.started = new Promise((resolve) => (onStarted = resolve));
      bar.show("fetching");
      worker.addEventListener("message", ({ data }) => {
        const [kind, ...values] = data.lsqSite ?? [];
        listeners[kind]?.(...values);
      });
    },
  };
  const inTurn = (job) => (queue = queue.then(job).catch(() => bar.warn(NOT_SAVED)));

  /** Files go both ways as [path, bytes], with null for one that is gone. */
  async function store(path, bytes) {
    if (bytes) versions.set(path, (await drive.saveFile(path, bytes)).last_modified);
    else await drive.remove(path).then(() => versions.delete(path));
  }

  async function changedFiles() {
    if (!python.mayLackFiles) return [];
    const latest = await drive.dataVersions();
    const read = async (path) => [
      path,
      latest.has(path) ? await drive.read(path, latest.get(path)) : null,
    ];
    const files = await Promise.all(changes(versions, latest).map(read));
    versions = latest;
    python.mayLackFiles = false;
    return files;
  }

  async function beforeCell(id) {
    const files = (await changedFiles().catch((error) => bar.warn(error.message))) ?? [];
    const outputs = published?.cells.find((cell) => cell.id === id)?.outputs ?? [];
    const pictures = outputs.filter((output) => output.data?.["image/png"]);
    worker.postMessage({ cell: { files, opening: id === python.openingCell, pictures } });
  }

  const showIdle = () =>
    hasStarted ? bar.show(python.openingCell ? "running" : "ready") : bar.show("starting", 1);
  const listeners = {
    written: (path, bytes) => inTurn(() => store(path, bytes)),
    cell: (id) => inTurn(() => beforeCell(id)),
    show: bar.show,
    fetched: showIdle,
    missing(load) {
      loading.add(load);
      worker.postMessage({ load });
    },
    loaded: (name) => loading.delete(name) && python.onPackage(),
    started() {
      versions.clear();
      python.mayLackFiles = true;
      hasStarted = true;
      showIdle();
      onStarted();
      // These were asked for before Try again was pressed.
      loading.forEach(listeners.missing);
    },
  };
  // Another tab may have added a file.
  addEventListener("focus", () => (python.mayLackFiles = true));
  return python;
}
