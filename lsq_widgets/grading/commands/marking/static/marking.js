// A marking page: the keyboard, the comments already used, and the list of what is not saved.

import { dropDraft, readDrafts } from "./drafts.js";
import { MarkForm } from "./mark_form.js";

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const used = find("#used");
const forms = findAll("form.mark").map((each) => new MarkForm(each, changed));
let current;

/** The server's answer to a mark has all that the page shows of it. */
function changed(form) {
  const { saved, element } = form;
  if (form.state === "saved" && "used" in saved) {
    element.querySelector(".preview").innerHTML = saved.preview;
    commentsFor(form).innerHTML = saved.used;
    offerComments(current ?? form);
  }
  listUnsaved();
}

function commentsFor(form) {
  return find(`[data-used=${CSS.escape(form.element.dataset.part)}]`);
}

function offerComments(form) {
  current = form;
  used.innerHTML = commentsFor(form).innerHTML;
  used.hidden = !used.childElementCount;
}

function link(textContent, href, onclick) {
  return Object.assign(document.createElement("a"), { textContent, href, onclick });
}

function action(text, act) {
  return link(text, "#", (event) => {
    event.preventDefault();
    act();
  });
}

function listUnsaved() {
  const failed = forms.filter((form) => form.hasFailed);
  const elsewhere = [...readDrafts()].filter(([id]) => !forms.some((form) => form.id === id));
  const here = failed.map((form) => action(form.label, () => visit(form)));
  const away = elsewhere.flatMap(([id, { label, page, score, comment }]) => {
    const discard = action("(discard)", () => {
      if (confirm(`Discard this?\n${label}\nMark: ${score}\n${comment}`)) dropDraft(id);
      listUnsaved();
    });
    return [link(label, page), discard];
  });
  const count = failed.length + elsewhere.length;
  const banner = find("#unsaved");
  const fresh = banner.cloneNode();
  fresh.append(`${count} ${count === 1 ? "mark is" : "marks are"} not saved:`, ...here, ...away);
  // Drawn afresh at each retry, it would be read out again and would swallow a click.
  if (!fresh.isEqualNode(banner)) banner.replaceChildren(...fresh.childNodes);
  banner.hidden = !count;
}

/** The answer is read from its top. The box takes keys even while it is out of sight. */
function visit(form) {
  form.fields.score.focus({ preventScroll: true });
  form.fields.score.select();
  const answer = form.element.closest("article");
  (answer ?? form.element).scrollIntoView({ block: answer ? "start" : "end" });
}

function move(from, step) {
  const next = forms[forms.indexOf(from) + step];
  if (next) visit(next);
  else if (step > 0) find(".onward").focus();
}

function pressed(form, event) {
  const { key, target } = event;
  const comment = /^[a-z]$/.test(key) && used.querySelector(`[data-letter=${key}]`);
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
  } else if (comment) {
    form.addComment(comment.value);
  } else {
    return;
  }
  event.preventDefault();
}

for (const form of forms) {
  form.element.addEventListener("keydown", (event) => pressed(form, event));
  form.element.addEventListener("focusin", () => form === current || offerComments(form));
  form.restore(readDrafts().get(form.id));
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

find("#blank .onward")?.addEventListener("click", () => {
  for (const form of forms) {
    if (!form.element.closest("#blank") || form.fields.score.value) continue;
    form.fields.score.value = "0";
    form.save();
  }
  find("a.onward").focus();
});

listUnsaved();
const first = forms.find((form) => form.isUnsaved) ?? forms.find((f) => f.element.matches(".waiting"));
if (first) first === forms[0] ? first.fields.score.focus({ preventScroll: true }) : visit(first);
