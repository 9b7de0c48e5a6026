// What a student has done in one widget: its undo history, its saved copy, and Python's answer.
//
// A version of the work is never changed in place. Beside the widget's own keys it has:
// - `stamp`: "TIME-TAB", when and where its data were made. Each tab's times always rise, so no two
//   versions have the same stamp, and the later stamp is the newer version. A change of view adds
//   its own "-TIME-TAB" after that, so old data never become the newer just by being looked at.
// - `edited`: the keys that the student has changed, each with Python's fingerprint of the value
//   that it started from. Every other key comes from the cell's code.
import { BrowserCopy } from "./browser_copy.js";
import { Connection } from "./connection.js";

const UNDO_STEPS = 100;

const timeOf = ({ stamp }) => parseInt(stamp, 10);
const tabOf = ({ stamp }) => stamp.split("-")[1];
const pick = (version, keys) => Object.fromEntries(keys.map((key) => [key, version[key]]));

/** Rows that an edit did not touch are the very same arrays, so a large table is quick too. */
function same(one, other) {
  if (one === other) return true;
  if (!Array.isArray(one)) return JSON.stringify(one) === JSON.stringify(other);
  return one.length === other?.length && one.every((item, i) => same(item, other[i]));
}

export class Work {
  listeners = new Set();
  gesture = null;
  #tab = Math.random().toString(36).slice(2);
  #erasedAt = 0;
  #editedSinceConflict = false;

  /** `page` is the browser's window. */
  constructor(model, page = window) {
    // These are `title`, `options`, `initial` and the rest of `setup` in widget.py.
    Object.assign(this, JSON.parse(model.get("setup")), { model });
    this.initial.edited = {};
    this.python = new Connection(model, {
      onResult: () => this.#redraw(),
      onWork: (theirs) => {
        this.#meet(theirs);
        this.python.tell(this.now, this.now !== this.settled);
      },
    });

    // When a cell is run again, its new widget carries on from the old one, Undo included.
    page.lsqWorks ??= {};
    const name = this.place && this.place.scope + this.place.key;
    const earlier = name && page.lsqWorks[name];
    if (name) page.lsqWorks[name] = this;
    this.done = [...(earlier?.done ?? [])];
    this.undone = [...(earlier?.undone ?? [])];
    /** The latest stamp that this tab has seen from each tab. */
    this.seen = { ...earlier?.seen };
    /** The versions that lost to a newer one, until the student has chosen between them. */
    this.replaced = earlier?.replaced ?? [];
    /** `now` differs from `settled` only during a drag. */
    this.now = this.settled = this.#opened(earlier?.settled ?? { stamp: "0-", edited: {} });

    this.browser = this.place && new BrowserCopy(this.place, this.argumentsDigest, page);
    this.#noticeErasure();
    this.#meet(this.python.sent);
    this.readBrowser();
    // Splitting or joining cells changes their ids, so the entries may be under another cell's.
    if (this.browser && !this.hasEntries && !this.replaced.length) {
      this.replaced = this.browser.readLookalikes().filter(this.#hasEntries);
    }
    this.python.tell(this.now);
    if (this.browser?.erasure.pending) this.#erasePythonsFiles(this.#erasedAt);
    this.#migrate();
  }

  /** Python's latest answer. One that is out of date and has no successor coming is withheld. */
  get result() {
    const { result, late } = this.python;
    return (late && !this.fresh) || this.#wasErased(result) ? {} : result;
  }

  /** Whether `result` is Python's answer to the work as it now stands. */
  get fresh() {
    // With no Python, the one answer that there is was stored for the work as it starts.
    if (this.python.state === "absent") return !Object.keys(this.now.edited).length;
    return this.python.result.stamp === this.now.stamp;
  }

  get canUndo() {
    return this.done.length > 0;
  }

  get hasEntries() {
    return this.#hasEntries(this.now);
  }

  /** Whether the cell's code has changed something that the student had also changed. */
  get startChanged() {
    return Object.entries(this.now.edited).some(([key, mark]) => mark !== this.fingerprints[key]);
  }

  /** One step of a drag. Python hears of it only if the picture cannot be drawn without it. */
  preview(changes, askPython = false) {
    this.now = this.#changed(changes);
    if (askPython) this.python.tell(this.now, true);
    this.#redraw();
  }

  /** Successive commits with the same `gesture` are one step to undo. */
  commit(changes, gesture = null) {
    const version = this.#changed(changes);
    if (this.#differInData(this.settled, version)) {
      if (!gesture || gesture !== this.gesture) this.#remember(this.settled);
      this.gesture = gesture;
    }
    this.#save(version);
  }

  undo() {
    this.#travel(this.done, this.undone);
  }

  redo() {
    this.#travel(this.undone, this.done);
  }

  reset() {
    this.commit(this.initial);
  }

  /** Keep the student's entries, and count them as made from the cell's present starting data. */
  acceptStart() {
    this.commit({ edited: {} });
  }

  /** Go on with the first of the versions that were replaced. */
  bringBack() {
    this.commit(this.#opened(this.replaced.shift()));
  }

  dismissReplaced() {
    this.replaced = [];
    this.browser?.write(this.settled);
    this.#redraw();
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
    this.#noticeErasure();
    const theirs = this.browser?.readIfChanged();
    if (!theirs) return;
    this.#meet(theirs);
    // Two tabs can write at the same moment, and the older version may be the one that stays.
    if (tabOf(this.settled) === this.#tab) this.browser.write(this.settled);
  }

  /** Erase the work of every widget kept with this one. False if Python's files remain for now. */
  eraseAll() {
    const at = this.browser.eraseAll(this.#nextTime());
    const erased = this.#erasePythonsFiles(null);
    this.#noticeErasure(at);
    return erased;
  }

  async #erasePythonsFiles(until) {
    const { error } = await this.request("erase_saved", { until });
    if (!error) this.browser.erasure = { ...this.browser.erasure, pending: false };
    return !error;
  }

  #noticeErasure(at = this.browser?.erasure.at) {
    if (!(at > this.#erasedAt)) return;
    this.#erasedAt = at;
    if (!this.#wasErased(this.now)) return;
    [this.done, this.undone, this.replaced, this.gesture] = [[], [], [], null];
    this.#show(this.#opened(this.now));
  }

  #wasErased(version) {
    return timeOf(version) > 0 && timeOf(version) <= this.#erasedAt;
  }

  /** Python reads format 1, from the browser's copy as from its own. */
  async #migrate() {
    const old = this.browser?.readFormat1();
    const { work } = old ? await this.request("from_format_1", old) : {};
    if (!work) return;
    this.readBrowser();
    this.#meet(work);
    this.browser.replaceFormat1(this.settled);
  }

  /**
   * With no Python, show work in format 1 as `_from_format_1` in widget.py would give it. False if
   * it has other keys than today's, which only the widget's Python can upgrade.
   */
  openFormat1() {
    const old = this.browser?.readFormat1();
    if (!old) return true;
    const { stamp, edits: _, ...values } = old;
    if (!Object.keys(values).every((key) => key in this.initial)) return false;
    const version = this.#withEdits({ ...this.initial, ...values });
    this.#meet({ ...version, stamp: `${Math.floor(stamp)}-${stamp}` });
    this.browser.replaceFormat1(this.settled);
    return true;
  }

  /** A saved version, on top of the starting data that the cell now has. As in widget.py. */
  #opened(version) {
    // The blank is newer than all that was erased, so that no other copy can bring that back.
    if (this.#wasErased(version)) return { ...this.initial, stamp: `${this.#erasedAt + 1}-` };
    return { ...this.initial, ...pick(version, ["stamp", "edited", ...Object.keys(version.edited)]) };
  }

  #isData = (key) => !this.viewKeys.includes(key);
  #hasEntries = ({ edited }) => Object.keys(edited).some(this.#isData);

  #differInData(one, other) {
    const dataKeys = Object.keys(this.fingerprints).filter(this.#isData);
    return dataKeys.some((key) => !same(one[key], other[key]));
  }

  #nextTime(after = timeOf(this.now)) {
    return Math.max(Date.now(), after + 1, this.#erasedAt + 2);
  }

  #changed(changes) {
    const version = { ...this.now, ...changes };
    const [time, tab, viewTime = 0] = this.now.stamp.split("-");
    version.stamp = this.#differInData(this.now, version)
      ? `${this.#nextTime()}-${this.#tab}`
      : `${time}-${tab}-${this.#nextTime(Number(viewTime))}-${this.#tab}`;
    return this.#withEdits(version);
  }

  /** Note in `edited` which of its keys differ from the starting data. */
  #withEdits(version) {
    const marks = Object.entries(this.fingerprints);
    const differing = marks.filter(([key]) => !same(version[key], this.initial[key]));
    // Keys that are linked have one fingerprint, so a change to one of them keeps them all.
    const kept = marks.filter(([, mark]) => differing.some(([, other]) => mark === other));
    version.edited = Object.fromEntries(kept.map(([key, mark]) => [key, version.edited[key] ?? mark]));
    return version;
  }

  #remember(version) {
    this.done = [...this.done.slice(1 - UNDO_STEPS), version];
    [this.undone, this.gesture] = [[], null];
  }

  #travel(from, to) {
    if (!from.length) return;
    to.push(this.settled);
    const version = from.pop();
    this.replaced = this.replaced.filter((each) => each !== version);
    this.gesture = null;
    this.#save(this.#changed({ ...this.#opened(version), ...pick(this.now, this.viewKeys) }));
  }

  #save(version) {
    this.seen[tabOf(version)] = version.stamp;
    this.#editedSinceConflict = true;
    this.#show(version);
    // A tab that was asleep has heard nothing, and must not write over other work unawares.
    this.readBrowser();
    this.browser?.write(this.now);
  }

  #show(version) {
    this.now = this.settled = version;
    this.python.tell(version);
    this.#redraw();
  }

  /** Take in a version from the browser's copy or from Python's. The newer one is shown, whole. */
  #meet(version) {
    const theirs = this.#opened(version);
    if (theirs.stamp <= this.seen[tabOf(theirs)]) return;
    this.seen[tabOf(theirs)] = theirs.stamp;
    if (this.now !== this.settled) this.commit();
    const [older, newer] = theirs.stamp < this.now.stamp ? [theirs, this.now] : [this.now, theirs];
    if (tabOf(older) !== tabOf(newer) && this.#hasEntries(older)) {
      // A student who went on working under the last message has made their choice.
      this.replaced = [...(this.#editedSinceConflict ? [] : this.replaced), older];
      this.#editedSinceConflict = false;
      this.#remember(older);
    }
    this.#show(newer);
  }

  #redraw() {
    for (const listener of this.listeners) listener();
  }
}
