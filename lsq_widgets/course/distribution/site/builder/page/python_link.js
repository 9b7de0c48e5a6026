// The page's side of its talk with python.js, which runs beside Python in a worker.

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

export class PythonLink {
  aboutCell = () => ({ opening: false, pictures: [] });
  #versions = new Map(); // of the files that Python has
  #stale = true;
  #queue = Promise.resolve();

  constructor(course, path) {
    Object.assign(this, { course, path });
    this.channel = new BroadcastChannel(`lsq-site python ${Math.random()}`);
    this.expectStart();
  }

  kernelSettings() {
    const { root, assets, pyodide, packages, wheels, carriesPython } = this.course;
    const url = (name) => new URL(name, root).href;
    const site = {
      channel: this.channel.name,
      pyodide: url(pyodide),
      packages: [...packages, ...wheels.map(url)],
      scope: root.pathname,
      notebook: this.path,
    };
    return {
      pyodideUrl: url(`${assets}/python.js`),
      disablePyPIFallback: carriesPython,
      loadPyodideOptions: { packages: THE_KERNELS, site },
    };
  }

  expectStart() {
    this.started = new Promise((resolve) => (this.onStarted = resolve));
  }

  filesChanged() {
    this.#stale = true;
  }

  serve(drive, bar) {
    // Another tab may have added a file.
    window.addEventListener("focus", () => this.filesChanged());
    const inTurn = (job) => (this.#queue = this.#queue.then(job).catch(() => drive.onFailure()));
    const handlers = {
      fetching: ({ bytes }) => bar.fetching(bytes),
      starting: () => bar.starting(),
      failed: ({ reason }) => bar.failed(reason),
      loading: ({ name }) => bar.loading(name),
      started: () => {
        this.#versions.clear();
        this.filesChanged();
        bar.started();
        this.onStarted();
      },
      written: ({ files }) => inTurn(() => this.#store(drive, files)),
      cell: ({ id }) =>
        inTurn(async () => {
          const files = await this.#news(drive).catch((error) => bar.warn(error.message));
          this.channel.postMessage({ files: files ?? [], about: this.aboutCell(id) });
        }),
    };
    this.channel.onmessage = ({ data }) => handlers[data.kind](data);
  }

  /** Files go both ways as [path, bytes], with null for one that is gone. */
  async #store(drive, files) {
    for (const [path, bytes] of files) {
      if (bytes) this.#versions.set(path, (await drive.saveFile(path, bytes)).last_modified);
      else await drive.remove(path).then(() => this.#versions.delete(path));
    }
  }

  async #news(drive) {
    if (!this.#stale) return [];
    const files = await drive.dataFiles();
    const gone = [...this.#versions.keys()].filter((path) => !files.has(path));
    const fresh = [...files].filter(([path, { version }]) => this.#versions.get(path) !== version);
    const read = await Promise.all(fresh.map(async ([path, file]) => [path, await file.read()]));
    this.#versions = new Map([...files].map(([path, { version }]) => [path, version]));
    this.#stale = false;
    return [...gone.map((path) => [path, null]), ...read];
  }
}
