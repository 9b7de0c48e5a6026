// Python's copy of the course's and the student's files. JupyterLite's own way to share files needs
// a service worker, which a page on a classroom's plain http cannot have.

export const HOME = "/course";

/**
 * `FS` is Pyodide's file system, and `send` is given what Python writes or removes there.
 * Files come and go as [path, bytes], with null for one that is gone.
 */
export function mirrorIn(FS, send) {
  let stamps = new Map();
  FS.mkdirTree(HOME);

  /** Each file's path, and a text that changes when the file does. */
  function* scan(folder = "") {
    for (const name of FS.readdir(`${HOME}/${folder}`)) {
      if ([".", "..", "__pycache__"].includes(name) || name.endsWith(".ipynb")) continue;
      const { mode, mtime, size } = FS.lstat(`${HOME}/${folder}${name}`);
      if (FS.isDir(mode)) yield* scan(`${folder}${name}/`);
      else if (FS.isFile(mode)) yield [folder + name, `${Number(mtime)} ${size}`];
    }
  }

  function sendWritten() {
    const before = stamps;
    stamps = new Map(scan());
    for (const path of changes(before, stamps))
      send(path, stamps.has(path) ? FS.readFile(`${HOME}/${path}`) : null);
  }

  function receive(files) {
    sendWritten();
    for (const [path, bytes] of files) {
      const full = `${HOME}/${path}`;
      if (bytes) {
        FS.mkdirTree(full.slice(0, full.lastIndexOf("/")));
        FS.writeFile(full, new Uint8Array(bytes));
      } else if (stamps.has(path)) FS.unlink(full);
    }
    stamps = new Map(scan());
  }
  return { receive, sendWritten };
}

/** The paths that were removed, added or changed, between two maps of each path's version. */
export function changes(before, after) {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => before.get(path) !== after.get(path));
}
