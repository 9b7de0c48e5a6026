// What a student has done in one widget: its undo history, its saved copy, and Python's answer.
// `now` is never changed in place, so comparing by identity finds what an edit touched.
import { merge } from "./merge.js";
import { Python } from "./python.js";
import { BrowserCopy } from "./storage.js";
import { includes, joined, stampAfter } from "./versions.js";

const UNDO_STEPS = 100;

const adding = (list, item) => [...list.slice(1 - UNDO_STEPS), item];

export class Work {
  listeners = new Set();
  gesture = null;
  #tab = Math.random().toString(36).slice(2, 10);
  #done = [];
  #undone = [];
  #versions = [];
  #erasedAt = 0;

  constructor(model, storage) {
    this.model = model;
    this.options = JSON.parse(model.get("options"));
    this.initial = JSON.parse(model.get("initial"));
    const place = model.get("place");
    this.browser = place ? new BrowserCopy(place, storage) : null;
    this.python = new Python(model, {
      onResult: () => this.#redraw(),
      onWork: (theirs) => {
        this.#meet(theirs);
        this.python.tell(this.now, { preview: this.now !== this.settled });
      },
    });
    this.now = this.settled = this.python.sent;
    this.#versions = [this.now];
    this.readBrowser();
    if (this.browser?.erasure.pending) this.#erasePythonsFiles(this.#erasedAt);
  }

  /** Python's latest answer. One that is out of date and has no successor coming is withheld. */
  get result() {
    const { result } = this.python;
    return (this.late && !this.fresh) || this.#wasErased(result) ? {} : result;
  }

  /** Whether `result` is Python's answer to the work as it now stands. */
  get fresh() {
    return this.python.result.stamp === this.now.stamp;
  }

  get late() {
    return this.python.late;
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  /** One step of a drag. Python hears of it only if the picture cannot be drawn without it. */
  preview(changes, askPython = false) {
    this.now = this.#edited(changes);
    if (askPython) this.python.tell(this.now, { preview: true });
    this.#redraw();
  }

  /** Successive commits with the same `gesture` are one step to undo. */
  commit(changes = {}, gesture = null) {
    const before = gesture && gesture === this.gesture ? this.#done.pop().before : this.settled;
    const after = this.#edited(changes);
    this.#done = adding(this.#done, { before, after });
    this.#undone = [];
    this.#settle(after, gesture);
  }

  undo() {
    this.#takeBack(this.#done, this.#undone);
  }

  redo() {
    this.#takeBack(this.#undone, this.#done);
  }

  reset() {
    this.commit(this.initial);
  }

  /** Send Python the latest change now, without waiting for its answer to the one before. */
  flush() {
    this.python.flush();
  }

  /** Ask Python for something that is not part of the work. */
  request(name, details) {
    return this.python.request(name, details);
  }

  /** Take up whatever another widget or tab has done to the browser's copy. */
  readBrowser() {
    if (!this.browser) return;
    const { at } = this.browser.erasure;
    if (at > this.#erasedAt) this.#forget(at);
    const theirs = this.browser.news();
    if (theirs) this.#meet(theirs);
  }

  /** Erase the work of every widget kept with this one. False if Python's files remain for now. */
  eraseAll() {
    const at = stampAfter(this.now.stamp);
    this.browser.eraseAll(at);
    const erased = this.#erasePythonsFiles(null);
    this.#forget(at);
    return erased;
  }

  async #erasePythonsFiles(until) {
    const { error } = await this.request("erase_saved", { until });
    if (!error) this.browser.erasure = { ...this.browser.erasure, pending: false };
    return !error;
  }

  #wasErased({ stamp }) {
    return stamp > 0 && stamp <= this.#erasedAt;
  }

  /** It counts as coming after `version`, so that no copy of that can bring the work back. */
  #blank(version) {
    return { ...this.initial, edits: version.edits ?? {}, stamp: this.#erasedAt + 1 };
  }

  #forget(at) {
    this.#erasedAt = at;
    if (!this.#wasErased(this.now)) return;
    [this.#done, this.#undone, this.#versions] = [[], [], []];
    this.#adopt(this.#blank(this.now));
  }

  #edited(changes) {
    const stamp = stampAfter(this.now.stamp, this.#erasedAt + 1);
    return { ...this.now, ...changes, stamp, edits: { ...this.now.edits, [this.#tab]: stamp } };
  }

  /** Only this tab's own step is taken back: what other tabs have done since stays. */
  #takeBack(from, to) {
    if (!from.length) return;
    const { before, after } = from.pop();
    const step = { before: this.now, after: this.#edited(merge(after, this.now, before)) };
    to.push(step);
    this.#settle(step.after);
  }

  #settle(work, gesture = null) {
    this.#adopt(work, gesture);
    // A tab that was asleep has heard nothing, and must not write over newer work.
    this.readBrowser();
    this.browser?.write(this.now);
  }

  #adopt(work, gesture = null) {
    this.now = this.settled = work;
    this.gesture = gesture;
    this.#versions = adding(this.#versions, work);
    this.python.tell(work);
    this.#redraw();
  }

  /** Take in a version from the browser's copy or from Python's. */
  #meet(version) {
    if (includes(this.now, version)) return;
    if (this.now !== this.settled) this.commit();
    const theirs = {
      ...this.initial,
      ...(this.#wasErased(version) ? this.#blank(version) : version),
    };
    if (includes(theirs, this.now)) return this.#adopt(theirs);
    const known = [this.initial, this.python.agreed, ...this.#versions];
    const shared = known.filter((each) => includes(theirs, each) && includes(this.now, each));
    const base = shared.reduce((one, other) => (other.stamp > one.stamp ? other : one));
    this.#settle(joined(base, this.now, theirs));
  }

  #redraw() {
    for (const listener of this.listeners) listener();
  }
}
