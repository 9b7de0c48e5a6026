// Python's copy of the course's and the student's files. JupyterLite's own way to share files needs
// a service worker, which a page on a classroom's plain http cannot have.

export class Mirror {
  #stamps = new Map();

  constructor(FS, home) {
    Object.assign(this, { FS, home });
    FS.mkdirTree(home);
  }

  #stamp(path) {
    const { mtime, size } = this.FS.stat(`${this.home}/${path}`);
    return `${Number(mtime)} ${size}`;
  }

  *#paths(folder = "") {
    const { FS, home } = this;
    for (const name of FS.readdir(`${home}/${folder}`)) {
      if ([".", "..", "__pycache__"].includes(name) || name.endsWith(".ipynb")) continue;
      const { mode } = FS.lstat(`${home}/${folder}${name}`);
      if (FS.isDir(mode)) yield* this.#paths(`${folder}${name}/`);
      else if (FS.isFile(mode)) yield folder + name;
    }
  }

  /** Files come and go as [path, bytes], with null for one that is gone. */
  receive(files) {
    const { FS, home } = this;
    for (const [path, bytes] of files) {
      const full = `${home}/${path}`;
      if (bytes) {
        FS.mkdirTree(full.slice(0, full.lastIndexOf("/")));
        FS.writeFile(full, new Uint8Array(bytes));
        this.#stamps.set(path, this.#stamp(path));
      } else if (this.#stamps.delete(path)) FS.unlink(full);
    }
  }

  /** What Python has written or removed since this was last asked. */
  written() {
    const before = this.#stamps;
    this.#stamps = new Map([...this.#paths()].map((path) => [path, this.#stamp(path)]));
    const changed = [...this.#stamps].filter(([path, stamp]) => before.get(path) !== stamp);
    return [
      ...changed.map(([path]) => [path, this.FS.readFile(`${this.home}/${path}`)]),
      ...[...before.keys()].filter((path) => !this.#stamps.has(path)).map((path) => [path, null]),
    ];
  }
}
