// The browser's copy of a student's work: on Binder it outlives the server and its files.
// Tabs share it, which is how they follow one another.

export class BrowserCopy {
  /** False once the browser has proved to be full, or to keep nothing. */
  kept = true;
  #lastSeen = null;

  constructor(place, argumentsDigest, page) {
    this.prefix = `lsq_widgets:${place.scope}:`;
    this.place = place;
    this.argumentsDigest = argumentsDigest;
    // A browser that keeps nothing throws an error at the very name.
    this.storage = attempt(() => page.localStorage);
  }

  /** The work, if it has been written since this tab last read or wrote it. */
  readIfChanged() {
    const text = this.#get(this.place.key);
    if (text === this.#lastSeen) return undefined;
    this.#lastSeen = text;
    return parsed(text)?.work;
  }

  /** The work of widgets that were made just like this one, unless this one has a copy of its own. */
  readLookalikes() {
    if (this.#get(this.place.key)) return [];
    const copies = this.#all().map(([, text]) => parsed(text));
    return copies.filter((copy) => copy?.arguments === this.argumentsDigest).map(({ work }) => work);
  }

  readFormat1() {
    return parsed(this.#get(this.place.format1Key))?.work;
  }

  /** The old copy goes first, as a large table may not fit twice. It returns if the write fails. */
  replaceFormat1(work) {
    const old = this.#get(this.place.format1Key);
    this.storage.removeItem(this.prefix + this.place.format1Key);
    this.write(work);
    if (!this.kept) this.#set(this.place.format1Key, old);
  }

  write(work) {
    const text = JSON.stringify({ format: this.place.format, arguments: this.argumentsDigest, work });
    this.kept = this.#set(this.place.key, text);
    if (this.kept) this.#lastSeen = text;
  }

  /** When Start afresh was last pressed, and whether Python has yet to erase its own files. */
  get erasure() {
    return parsed(this.#get("erased")) ?? { at: 0, pending: false };
  }

  set erasure(erasure) {
    this.#set("erased", JSON.stringify(erasure));
  }

  /** Returns the time of the erasure, which covers work stamped by a clock that is ahead too. */
  eraseAll(now) {
    let at = now;
    for (const [name, text] of this.#all()) {
      at = Math.max(at, parseInt(parsed(text)?.work?.stamp ?? 0, 10));
      this.storage.removeItem(name);
    }
    this.erasure = { at, pending: true };
    return at;
  }

  #all() {
    return Object.entries(this.storage ?? {}).filter(([name]) => name.startsWith(this.prefix));
  }

  #get(name) {
    return this.storage?.getItem(this.prefix + name);
  }

  #set(name, text) {
    return attempt(() => this.storage.setItem(this.prefix + name, text) ?? true) ?? false;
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
