// A student's phone. It follows the teacher, and sends the latest answer until the server has it.
const { NOT_A_NUMBER, numberCode } = await lsqImport("answer_boxes/source.js");
const { drawAll, setText } = await lsqImport("core/js/dom.js");
const { pythonPlot } = await lsqImport("core/js/side_plots.js");
const { mountWidget } = await lsqImport("core/js/standalone.js");
const { guessedLine, guessThrough } = await lsqImport("explorer/js/guess.js");

// All that the server knows of a student. It is kept so that a reloaded page counts only once.
let phone = crypto.getRandomValues(new Uint32Array(3)).join("-");
try {
  phone = localStorage.lsqPhone ??= phone;
} catch {
  // The browser keeps nothing for this site.
}

const status = document.querySelector("[role=status]");
const [form] = document.forms;
const sheet = form.firstChild;

/** What the server last said, as `for_phone` in lecture.py gives it. */
let view = {};
let unsent;
let waiting;

function send(answer) {
  unsent = { poll: view.poll, answer, time: Date.now() };
  setText(status, "Sending…");
  waiting?.abort();
}

// The browser's own number box would take 9,7 for 97.
function read(text) {
  const [top, bottom = 1] = numberCode(text).split("/");
  return top / bottom;
}

form.oninput = ({ target }) => {
  const { limit } = target.dataset;
  if (!limit) return;
  const size = Math.abs(read(target.value));
  const tooLarge = size > limit ? `Type a number from −${limit} to ${limit}.` : "";
  target.setCustomValidity(Number.isNaN(size) ? NOT_A_NUMBER : tooLarge);
};
form.onsubmit = (event) => {
  event.preventDefault();
  send(new FormData(form).getAll("n").map(read));
};
form.onchange = ({ target }) => target.type === "radio" && form.requestSubmit();

async function showActivity({ html = "", exhibit, mine }) {
  sheet.innerHTML = html;
  if (!exhibit) return;
  if (!exhibit.widget) {
    sheet.firstChild.append(pythonPlot("data", () => exhibit));
    return drawAll(sheet);
  }
  const { work } = await mountWidget(sheet, exhibit.widget);
  if (mine) work.commit(guessThrough(work, 0, ...mine));
  work.listeners.add(() => {
    if (work.now !== work.settled || !work.hasEntries) return;
    const { a, b } = guessedLine(work);
    send([a, b]);
  });
}

/** One request at a time. With no answer to send, it waits for the teacher to move on. */
async function talk() {
  const message = unsent;
  const request = new AbortController();
  waiting = message ? null : request;
  // A phone that has slept or changed network is not told that its connection has gone.
  setTimeout(() => request.abort(), message ? 5000 : 25000);
  const body = JSON.stringify({ phone, ...(message ?? { seen: view.version }) });
  const reply = await fetch("", { method: "POST", body, signal: request.signal });
  const before = view;
  view = await reply.json();
  if (unsent === message) unsent = null;
  if (view.poll !== before.poll) await showActivity(view);
  sheet.inert = view.closed;
  if (!unsent) setText(status, view.status);
}

document.onvisibilitychange = () => waiting?.abort();
while (true) {
  await talk().catch((error) => {
    view.version = "";
    if (error.name === "AbortError") return;
    setText(status, "No connection. Trying again…");
    return new Promise((resolve) => setTimeout(resolve, 1000));
  });
}
