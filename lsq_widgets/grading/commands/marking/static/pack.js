// A pack has no server. Its marks stay in this browser, and go back to the instructor as a file.

import { stored } from "./drafts.js";

const download = document.querySelector("#download");
const markForms = [...document.querySelectorAll("form.mark")];
const { scope } = document.querySelector("header").dataset;
const { homework, pack } = download.dataset;
// All that is kept if the browser stores nothing.
const inMemory = new Map();

function recall(key) {
  return inMemory.get(key) ?? JSON.parse(stored((all) => all.getItem(`lsq-pack:${scope}:${key}`)) ?? null);
}

function remember(key, kept) {
  try {
    localStorage.setItem(`lsq-pack:${scope}:${key}`, JSON.stringify(kept));
    inMemory.delete(key);
  } catch {
    inMemory.set(key, kept);
    document.querySelector("#no-storage").hidden = false;
    window.onbeforeunload = (event) => event.preventDefault();
  }
}

/** A later pack can show another answer under the same address. It must not get this mark. */
function keyOf(form) {
  return [form.getAttribute("action"), form.elements.seen.value, form.elements.work.value].join();
}

function givenMarks() {
  return markForms.map((form) => recall(keyOf(form))).filter(Boolean);
}

/** The buttons for a question's comments. A comment keeps its letter when the pack is reopened. */
function commentButtons(part) {
  const comments = givenMarks().filter((mark) => mark.part === part);
  const inUse = comments.flatMap((mark) => mark.comment.split(/\n\s*\n/)).map((text) => text.trim());
  const all = [...new Set([...(recall(part) ?? []), ...inUse.filter(Boolean)])];
  remember(part, all);
  const buttons = all.map((text, place) => {
    const button = document.querySelector("#comment-button").content.cloneNode(true).firstChild;
    button.dataset.letter = button.firstChild.textContent = "abcdefghijklmnopqrstuvwxyz"[place] ?? "";
    button.value = text;
    button.append(text);
    return inUse.includes(text) ? button.outerHTML : "";
  });
  return buttons.join("");
}

function showProgress() {
  const marked = givenMarks().filter((mark) => mark.score);
  download.elements.progress.value = `${marked.length} of ${markForms.length} marked`;
}

/** Answers as lsq mark would. */
export function post(address, { seen, work, comment, ...typed }) {
  const form = markForms.find((each) => each.getAttribute("action") === address);
  const { attempt, part } = form.dataset;
  const [score, extra, typed_at] = [typed.score.trim(), typed.extra.trim(), new Date().toISOString()];
  const mark = { attempt, part, seen, work, score, extra, comment, typed_at };
  remember(keyOf(form), mark);
  showProgress();
  return new Response(JSON.stringify({ ...mark, preview: "", used: commentButtons(part) }));
}

/** Adler-32, as Python's zlib has it. With it, lsq notices a file that was damaged or edited. */
function checksum(text) {
  let [low, high] = [1, 0];
  for (const byte of new TextEncoder().encode(text)) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return high * 65536 + low;
}

download.addEventListener("submit", (event) => {
  event.preventDefault();
  const marker = download.elements.marker.value.trim();
  remember("marker's name", marker);
  const content = { homework, marker, marks: givenMarks() };
  const file = JSON.stringify({ lsq_marks_1: content, checksum: checksum(JSON.stringify(content)) }, null, 1);
  const href = URL.createObjectURL(new Blob([file], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: `${pack}-marks.json` }).click();
});

download.elements.marker.value = recall("marker's name") ?? "";
for (const form of markForms) {
  const mark = recall(keyOf(form));
  if (!mark) continue;
  for (const name of ["score", "extra", "comment"]) form.elements[name].value = mark[name];
  form.querySelector(".recheck")?.remove();
  form.classList.toggle("waiting", !mark.score);
}
for (const list of document.querySelectorAll("[data-used]")) list.innerHTML = commentButtons(list.dataset.used);
showProgress();
