// The browser's copy of a student's work: on Binder it outlives the server and its files.
// Tabs share it, which is how they follow one another.

export class BrowserCopy {
  /** False once the browser has proved to be full, or to keep nothing. */
  kept = true;
  #lastSeen = null;

  // `storage` is a function, since a browser that keeps nothing throws at the very name.
  constructor({ scope, key, format }, storage = () => localStorage) {
    this.prefix = `lsq_widgets:${scope}:`;
    Object.assign(this, { key, format, storage });
  }

  /** The work, if it has been written since this tab last read or wrote it. */
  news() {
    const text = this.#get(this.key);
    if (text === this.#lastSeen) return undefined;
    this.#lastSeen = text;
    return parsed(text)?.work;
  }

  write(work) {
    const text = JSON.stringify({ format: this.format, work });
    this.kept = this.#set(this.key, text);
    if (this.kept) this.#lastSeen = text;
  }

  /** When Start afresh was last pressed, and whether Python has yet to erase its own files. */
  get erasure() {
    return parsed(this.#get("erased")) ?? { at: 0, pending: false };
  }

  set erasure(erasure) {
    this.#set("erased", JSON.stringify(erasure));
  }

  eraseAll(at) {
    attempt(() => {
      const names = Object.keys(this.storage()).filter((name) => name.startsWith(this.prefix));
      for (const name of names) this.storage().removeItem(name);
    });
    this.erasure = { at, pending: true };
  }

  #get(name) {
    return attempt(() => this.storage().getItem(this.prefix + name)) ?? null;
  }

  #set(name, text) {
    return attempt(() => this.storage().setItem(this.prefix + name, text) ?? true) ?? false;
  }
}

const parsed = (text) => attempt(() => JSON.parse(text));

function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
