// What a student has done in one widget: its undo history, its saved copy, and Python's answer.
// `now` is never changed in place, so comparing by identity finds what an edit touched.
import { send } from "./kernel.js";
import { readStored, store } from "./storage.js";

const UNDO_STEPS = 100;

/** The one splice that turns `old` into `list`, so that an edit never sends a whole table. */
function splice(old, list) {
  const most = Math.min(old.length, list.length);
  let start = 0;
  while (start < most && old[start] === list[start]) start++;
  let tail = 0;
  while (tail < most - start && old.at(-1 - tail) === list.at(-1 - tail)) tail++;
  return [start, old.length - tail, list.slice(start, list.length - tail)];
}

export class Work {
  listeners = new Set();
  history = [];
  replies = new Map();
  waitingSince = null;
  late = false;
  storedInBrowser = true;

  constructor(model) {
    this.model = model;
    this.options = model.get("options");
    this.initial = model.get("initial");
    this.place = model.get("place");
    this.now = this.settled = this.sent = { ...this.initial, ...model.get("work") };
    model.on("change:result", () => this.#answered());
    model.on("msg:custom", (message) => this.#receive(message));
    const stored = this.place && readStored(this.place);
    if (stored?.stamp > this.now.stamp) {
      this.now = this.settled = { ...this.initial, ...stored };
      this.resend();
    }
  }

  /** Python's latest answer. One that is out of date and has no successor coming is withheld. */
  get result() {
    return this.late && !this.fresh ? {} : this.model.get("result");
  }

  /** Whether `result` is Python's answer to the work as it now stands. */
  get fresh() {
    return this.model.get("result").stamp === this.now.stamp;
  }

  get canUndo() {
    return this.history.length > 0;
  }

  /** One step of a drag. Python hears of it only if the picture cannot be drawn without it. */
  preview(changes, askPython = false) {
    this.#change({ ...this.now, ...changes });
    if (askPython) this.#sendSoon();
  }

  /** Successive commits with the same `gesture` are one step to undo. */
  commit(changes = {}, gesture = null) {
    if (!gesture || gesture !== this.gesture) {
      this.history = [...this.history.slice(1 - UNDO_STEPS), this.settled];
    }
    this.#settle({ ...this.now, ...changes }, gesture);
  }

  undo() {
    this.#settle(this.history.pop());
  }

  reset() {
    this.commit(this.initial);
  }

  forget() {
    this.history = [];
    this.#settle(this.initial);
  }

  /** Ask Python for something that is not part of the work. */
  request(name, details = {}) {
    const id = `${Date.now()}-${Math.random()}`;
    send(this.model, { kind: "request", id, name, details });
    return new Promise((resolve) => this.replies.set(id, resolve));
  }

  resend() {
    this.#post({ kind: "whole", work: this.now });
  }

  flush() {
    if (this.sent === this.now) return;
    const message = { kind: "change", base: this.sent.stamp, set: {}, splice: {} };
    for (const [key, value] of Object.entries(this.now)) {
      const old = this.sent[key];
      if (value === old) continue;
      if (Array.isArray(value) && Array.isArray(old)) message.splice[key] = splice(old, value);
      else message.set[key] = value;
    }
    this.#post(message);
  }

  #post(message) {
    this.sent = this.now;
    this.due = false;
    this.waitingSince ??= Date.now();
    send(this.model, message);
  }

  // One message in flight at a time, so that a slow link never builds a queue.
  #sendSoon() {
    this.due = true;
    if (this.waitingSince === null) this.flush();
  }

  #change(work) {
    this.now = { ...work, stamp: Math.max(Date.now(), this.now.stamp + 1) };
    this.#redraw();
  }

  #settle(work, gesture = null) {
    this.gesture = gesture;
    this.#change(work);
    this.settled = this.now;
    if (this.place) this.storedInBrowser = store(this.place, this.now);
    this.#sendSoon();
  }

  #answered() {
    if (this.model.get("result").stamp === this.sent.stamp) {
      this.waitingSince = null;
      this.late = false;
      if (this.due) this.flush();
    }
    this.#redraw();
  }

  #receive({ kind, id, reply }) {
    // Every open tab hears this, but only the one whose change was turned away is waiting.
    if (kind === "resend") return this.waitingSince && this.resend();
    this.replies.get(id)?.(reply);
    this.replies.delete(id);
  }

  #redraw() {
    for (const listener of this.listeners) listener();
  }
}
