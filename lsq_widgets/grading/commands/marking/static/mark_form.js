// One part of one student's work: its mark, and whether the server has that mark.

import { dropDraft, keepDraft } from "./drafts.js";
import { post } from "./server.js";

const TYPED = ["score", "comment", "extra"];
const NUMBER = /^(\d{1,9}(\.\d*)?|\.\d+|\d{0,9},\d\d?|)$/;
const RETRY_MS = 2000;

const same = (one, other) => TYPED.every((name) => one[name] === other[name]);
const value = (text) => Number(text.replace(",", "."));

export class MarkForm {
  /** `changed(form)` is called whenever the state changes. */
  constructor(element, changed) {
    this.element = element;
    this.fields = element.elements;
    this.changed = changed;
    this.id = element.getAttribute("action");
    this.label = element.getAttribute("aria-label");
    this.saved = this.typed();
    this.state = "";
    this.sending = Promise.resolve();
    // A mark typed before this script arrived would be taken for a saved one.
    for (const name of TYPED) this.fields[name].readOnly = false;

    element.addEventListener("input", () => this.edited());
    element.addEventListener("focusout", ({ relatedTarget }) => {
      // A half-typed mark is not given just because another window came to the front.
      if (document.hasFocus() && !element.contains(relatedTarget)) this.save();
    });
    this.fields.keep.addEventListener("click", () => this.discard());
    this.fields.insist.addEventListener("click", () => {
      if (this.state === "conflict") this.fields.seen.value = this.saved.seen;
      else this.confirmedExtra = this.fields.extra.value;
      this.state = "typing";
      this.save({ again: true });
    });
  }

  get isUnsaved() {
    return !["", "saved"].includes(this.state);
  }

  get hasFailed() {
    return ["failed", "conflict", "unconfirmed"].includes(this.state);
  }

  /** With the hidden fields: the version of the mark that was `seen`, and the `work` that was shown. */
  typed() {
    return Object.fromEntries(new FormData(this.element));
  }

  fill(values) {
    for (const name of [...TYPED, "seen"]) this.fields[name].value = values[name];
  }

  /** Put back what was typed here before a reload, and send it if it had been given. */
  restore(draft) {
    if (!draft) return;
    if (same(draft, this.saved)) return dropDraft(this.id);
    this.fill(draft);
    if (draft.work !== this.fields.work.value) {
      this.ask("conflict", "the work has changed since you typed this.", "Discard it");
    } else if (draft.given) {
      this.save();
    } else {
      this.fail("this was still being typed. Press Enter in the mark's box to save it.");
    }
  }

  keep(given) {
    keepDraft(this.id, { ...this.typed(), page: this.element.dataset.page, label: this.label, given });
  }

  edited() {
    this.keep(false);
    if (this.state !== "conflict") this.show("typing", "Not saved yet");
  }

  addComment(text) {
    const { comment } = this.fields;
    const parts = comment.value.split(/\n\s*\n/).filter((part) => part.trim());
    const others = parts.filter((part) => part.trim() !== text);
    comment.value = (others.length < parts.length ? others : [...parts, text]).join("\n\n");
    this.edited();
  }

  /** Whether the boxes hold marks. It is known at once, so that the next key is not misplaced. */
  check() {
    const { points } = this.element.dataset;
    const { score, extra } = this.typed();
    if (!NUMBER.test(score.trim()) || value(score) > value(points)) {
      this.fail(`${score} is not a mark from 0 to ${points}. More goes under Extra credit.`);
    } else if (!NUMBER.test(extra.trim())) {
      this.fail(`${extra} is not an amount of extra credit.`);
    } else if (value(extra) > value(points) && ![this.saved.extra, this.confirmedExtra].includes(extra)) {
      const doubt = `extra credit of ${extra} is more than this whole part is worth.`;
      this.ask("unconfirmed", doubt, "Discard my changes", "Give it all the same");
    } else {
      return true;
    }
    return false;
  }

  /** With `again`, an unchanged mark is given afresh. Requests go one at a time. */
  save({ again = false } = {}) {
    clearTimeout(this.retry);
    if (this.state === "conflict" || !this.check()) return;
    if (!again && !this.isUnsaved && same(this.typed(), this.saved)) return;
    if (this.state === "sending" && same(this.typed(), this.given)) return;
    const given = this.typed();
    this.given = given;
    this.keep(true);
    if (!this.hasFailed) this.show("sending", "Saving…");
    this.sending = this.sending.then(() => this.state === "conflict" || this.send(given));
  }

  async send(given) {
    const { seen } = this.fields;
    let response, text;
    try {
      response = await post(this.id, { ...given, seen: seen.value });
      text = await response.text();
    } catch {
      return this.fail("lsq mark does not answer. This is kept here until it does.", given);
    }
    if (response.status === 409) return this.conflict(JSON.parse(text));
    if (!response.ok) return this.fail(text, response.status === 403 ? given : null);
    this.saved = JSON.parse(text);
    seen.value = this.saved.seen;
    this.element.querySelector(".recheck")?.remove();
    const isMarked = this.saved.score || this.fields.score.placeholder;
    if (same(this.typed(), given)) this.settle(isMarked ? "✓ Saved" : "✓ Saved, with no mark yet");
    else this.keep(same(this.typed(), this.given));
  }

  /** What is passed as `retry` is sent again, for as long as it stays in the boxes. */
  fail(reason, retry) {
    this.show("failed", `Not saved: ${reason}`);
    if (retry) this.retry = setTimeout(() => same(this.typed(), retry) && this.save(), RETRY_MS);
  }

  conflict(theirs) {
    this.saved = theirs;
    const reason = `${theirs.marker || "someone else"} changed this after you opened the page.
      Mark: ${theirs.score || "none"}
      Extra credit: ${theirs.extra || "none"}
      Comment: ${theirs.comment || "none"}`;
    this.ask("conflict", reason, "Keep theirs");
  }

  ask(state, reason, keep, insist = "Save mine instead") {
    this.fields.keep.textContent = keep;
    this.fields.insist.textContent = insist;
    this.show(state, `Not saved: ${reason}`);
  }

  discard() {
    this.settle("Yours was discarded");
    this.fields.score.focus();
  }

  settle(words) {
    this.fill(this.saved);
    dropDraft(this.id);
    this.show("saved", words);
  }

  show(state, words) {
    this.state = state;
    this.element.classList.toggle("saved", state === "saved");
    this.element.classList.toggle("failed", this.hasFailed);
    this.element.querySelector(".choice").hidden = !this.hasFailed || state === "failed";
    this.element.querySelector(".state").textContent = words;
    this.changed(this);
  }
}
