// Python's copy of the course's and the student's files. JupyterLite's own way to share files needs
// a service worker, which a page on a classroom's plain http cannot have.

export const HOME = "/course";

/** `FS` is Pyodide's file system. Files come and go as [path, bytes], with null for one that is gone. */
export function mirrorIn(FS) {
  let stamps = new Map();
  FS.mkdirTree(HOME);

  function stampOf(path) {
    const { mtime, size } = FS.stat(`${HOME}/${path}`);
    return `${Number(mtime)} ${size}`;
  }

  function* paths(folder = "") {
    for (const name of FS.readdir(`${HOME}/${folder}`)) {
      if ([".", "..", "__pycache__"].includes(name) || name.endsWith(".ipynb")) continue;
      const { mode } = FS.lstat(`${HOME}/${folder}${name}`);
      if (FS.isDir(mode)) yield* paths(`${folder}${name}/`);
      else if (FS.isFile(mode)) yield folder + name;
    }
  }

  function receive(files) {
    for (const [path, bytes] of files) {
      const full = `${HOME}/${path}`;
      if (bytes) {
        FS.mkdirTree(full.slice(0, full.lastIndexOf("/")));
        FS.writeFile(full, new Uint8Array(bytes));
        stamps.set(path, stampOf(path));
      } else if (stamps.delete(path)) FS.unlink(full);
    }
  }

  /** What Python has written or removed since this was last asked. */
  function written() {
    const before = stamps;
    stamps = new Map(Array.from(paths(), (path) => [path, stampOf(path)]));
    return changes(before, stamps).map((path) => [
      path,
      stamps.has(path) ? FS.readFile(`${HOME}/${path}`) : null,
    ]);
  }
  return { receive, written };
}

/** The paths that were removed, added or changed, between two maps of each path's version. */
export function changes(before, after) {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => before.get(path) !== after.get(path));
}
