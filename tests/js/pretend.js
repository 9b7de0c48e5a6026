// Stand-ins for what a `Work` talks to: a browser's storage, and a widget's model with its Python.
import { Work } from "../../lsq_widgets/widgets/core/js/work.js";

export const PLACE = { scope: "course", key: "cell-1", format: 1 };

/** Like localStorage, its names are its own keys. */
export function newStorage() {
  return Object.create({
    getItem(name) {
      return this[name] ?? null;
    },
    setItem(name, text) {
      this[name] = text;
    },
    removeItem(name) {
      delete this[name];
    },
  });
}

/** Does as base.py does. Nothing arrives either way until `deliver`. */
export class Kernel {
  models = [];
  inbox = [];
  erasures = [];

  constructor(initial, saved = {}) {
    this.initial = { ...initial, stamp: 0 };
    this.work = { ...this.initial, ...saved };
  }

  /** The widget as one more tab shows it. */
  open(storage, place = PLACE) {
    const heard = {};
    const state = { options: {}, initial: this.initial, work: this.work, result: this.#result() };
    let parts = "";
    const model = {
      comm_live: true,
      widget_manager: { kernel: { status: "idle", connectionStatus: "connected" } },
      get: (name) => (name === "place" ? place : JSON.stringify(state[name])),
      on: (name, listener) => (heard[name] = listener),
      send: ({ first, last, text }) => {
        parts = first ? text : parts + text;
        if (last) this.inbox.push(JSON.parse(parts));
      },
      hear(name, value) {
        if (name === "change:result") state.result = value;
        if (model.comm_live) heard[name](JSON.stringify(value));
      },
    };
    this.models.push(model);
    return new Work(model, () => storage);
  }

  async deliver() {
    for (let turns = 0; this.inbox.length; turns++) {
      if (turns > 200) throw new Error("The tabs never fall quiet.");
      this.#receive(this.inbox.shift());
      await new Promise(setImmediate);
    }
  }

  #result() {
    return { stamp: this.work.stamp, of: this.work };
  }

  #tell(name, value) {
    for (const model of this.models) model.hear(name, value);
  }

  #receive({ kind, id, name, details, base, set, splice }) {
    if (name === "erase_saved") this.erasures.push(details.until);
    if (kind === "request") {
      const reply =
        name === "work" ? { work: this.work, result: this.#result() } : { name, details };
      return this.#tell("msg:custom", { kind: "reply", id, reply });
    }
    if (base !== this.work.stamp) return this.#tell("msg:custom", { kind: "resend" });
    this.work = { ...this.work, ...set };
    for (const [key, [start, stop, items]] of Object.entries(splice)) {
      this.work[key] = this.work[key].toSpliced(start, stop - start, ...items);
    }
    this.#tell("change:result", this.#result());
  }
}
