// A marking page: the keyboard, the comments already used, and the list of what is not saved.

import { draftIds, dropDraft, readDraft } from "./drafts.js";
import { MarkForm } from "./mark_form.js";

const onward = document.querySelector("#onward");
const used = document.querySelector("#used");
const forms = [...document.querySelectorAll("form.mark")].map((each) => new MarkForm(each, changed));
let current;

function changed(form) {
  if (form.saved.used !== undefined && form.state === "saved") {
    usedFor(form).innerHTML = form.saved.used;
    if (current) offerComments(current);
  }
  listUnsaved();
}

function usedFor(form) {
  const lists = [...document.querySelectorAll("template[data-used]")];
  return lists.find((list) => list.dataset.used === form.element.dataset.part);
}

function offerComments(form) {
  current = form;
  used.innerHTML = usedFor(form).innerHTML;
  used.hidden = !used.childElementCount;
}

function link(text, href, click) {
  return Object.assign(document.createElement("a"), { textContent: text, href, onclick: click });
}

function listUnsaved() {
  const failed = forms.filter((form) => form.hasFailed);
  const elsewhere = draftIds().filter((id) => !forms.some((form) => form.id === id));
  const here = failed.map((form) =>
    link(form.label, "#", (event) => {
      event.preventDefault();
      visit(form);
    }),
  );
  const away = elsewhere.flatMap((id) => {
    const { label, page, score, comment } = readDraft(id);
    const discard = link("(discard)", "#", (event) => {
      event.preventDefault();
      if (confirm(`Discard this?\n${label}\nMark: ${score}\n${comment}`)) dropDraft(id);
      listUnsaved();
    });
    return [link(label, page), discard];
  });
  const count = failed.length + elsewhere.length;
  const banner = document.querySelector("#unsaved");
  const words = `${count} ${count === 1 ? "mark is" : "marks are"} not saved:`;
  // Drawn afresh at each retry, it would be read out again and would swallow a click.
  const summary = [words, ...failed.map((form) => form.id), ...elsewhere].join();
  if (banner.dataset.summary === summary) return;
  banner.dataset.summary = summary;
  banner.hidden = !count;
  banner.replaceChildren(words, ...here, ...away);
}

/** The answer is read from its top. The box takes keys even while it is out of sight. */
function visit(form) {
  form.fields.score.focus({ preventScroll: true });
  form.fields.score.select();
  const answer = form.element.closest("article");
  (answer ?? form.element).scrollIntoView({ block: answer ? "start" : "end" });
}

function move(from, step) {
  const shown = forms.filter((form) => !form.element.closest("details:not([open])"));
  const next = shown[shown.indexOf(from) + step];
  if (next) visit(next);
  else if (step > 0) onward.focus();
}

function pressed(form, event) {
  const { key, target } = event;
  const isModified = event.ctrlKey || event.metaKey || event.altKey;
  const inComment = target === form.fields.comment;
  if (event.isComposing || target.matches("button")) return;
  if (key === "Enter" && (!inComment || event.shiftKey || isModified)) {
    if (form.check()) {
      form.save({ again: Boolean(form.element.querySelector(".recheck")) });
      move(form, 1);
    } else if (!inComment) {
      target.select();
    }
  } else if (target !== form.fields.score || isModified) {
    return;
  } else if (key === "ArrowDown" || key === "ArrowUp") {
    move(form, key === "ArrowDown" ? 1 : -1);
  } else if (/^[a-z]$/.test(key) && used.querySelector(`[data-letter=${key}]`)) {
    form.addComment(used.querySelector(`[data-letter=${key}]`).value);
  } else {
    return;
  }
  event.preventDefault();
}

for (const form of forms) {
  form.element.addEventListener("keydown", (event) => pressed(form, event));
  form.element.addEventListener("focusin", () => form === current || offerComments(form));
  form.element.addEventListener("submit", (event) => event.preventDefault());
  form.restore();
}

used.addEventListener("mousedown", (event) => event.preventDefault());
used.addEventListener("click", ({ target }) => {
  if (!target.closest("button")) return;
  current.addComment(target.closest("button").value);
  if (!current.element.contains(document.activeElement)) current.fields.score.focus();
});

// A link waits for marks that are on their way. Leaving any behind takes the marker's word.
document.addEventListener("click", async (event) => {
  const anchor = event.target.closest("a[href^='/']:not([target])");
  if (!anchor || event.ctrlKey || event.metaKey || !forms.some((form) => form.isUnsaved)) return;
  event.preventDefault();
  await Promise.all(forms.map((form) => form.sending));
  location.assign(anchor.href);
});
addEventListener("beforeunload", (event) => {
  if (forms.some((form) => form.isUnsaved)) event.preventDefault();
});

document.querySelector("#whole")?.addEventListener("change", ({ target }) => {
  for (const problem of document.querySelectorAll(".problem:not([data-by-hand])")) {
    problem.open = target.checked;
  }
});

listUnsaved();
const first = forms.find((form) => form.isUnsaved) ?? forms.find((f) => f.element.matches(".waiting"));
if (first) first === forms[0] ? first.fields.score.focus() : visit(first);
