// The projector: the lesson page's cells, put into slides that the teacher steps through.
//
// A slide's text flows into columns as wide as the screen, so the browser splits whatever is long.
// A step shows one column, as far as one group of blocks. A widget or an activity has its own slide.
const { button, drawAll, html, show, typeset } = await lsqImport("core/js/dom.js");
const { pythonPlot } = await lsqImport("core/js/side_plots.js");
const { mountWidget } = await lsqImport("core/js/standalone.js");

// The stages of an activity. Phones can answer only while it is open.
const [OPEN, CLOSED, REVEALED, SOLVED] = [0, 1, 2, 3];
// Code stays if it has the tag, if the text before it has code, or if it is all that a slide has.
const LEFT_OUT = `[data-tags~=further-reading], [data-slide=skip], [data-slide=notes],
  .cell:not(
    [data-tags~=show-code],
    .markdown:has(code) + :not(:has(lsq-widget)),
    [data-slide$=slide]:not(:has(.output))
  ) > :is(.source, :has(.source))`;

const main = document.querySelector("main");
const all = (selector, within = main) => [...within.querySelectorAll(selector)];
const slides = [];
/** The function that gives Python's messages to each widget, by the widget's id. */
const listeners = {};
/** The teacher's table, and what the server last said of the slide on show. See lecture.py. */
let teacher, view;
let changesSent = 0;

const tell = (...message) => link.send(JSON.stringify(message));
const activity = () => teacher[teacher.place.key];

function set(key, changes) {
  teacher[key] = { ...teacher[key], ...changes };
  tell("set", key, teacher[key], ++changesSent);
  main.ariaBusy = true;
}
const change = (changes) => set(teacher.place.key, changes);

function addSlide(kind, content, details) {
  slides.push(Object.assign(html("section", kind, content), details));
}

/** A click on a student's point or line hides it. Each plot has them in the order of the voters. */
main.onpointerdown = ({ target }) => {
  const voter = view.voters?.[all(".lsq-class", target.parentNode).indexOf(target)];
  if (voter) change({ hidden: [...activity().hidden, voter] });
};

// Where the notebook has slide metadata, a cell with none comes with the one before, as in Jupyter.
const [hasSlides] = all("[data-slide$=slide]");
for (const element of all(LEFT_OUT)) element.remove();
if (lsqCanJoin) addSlide("from-server");

let group = 0;
for (const cell of all(".cell")) {
  const keys = lsqActivities.filter((key) => key.startsWith(`${cell.id}.`));
  // A question is shown as its activity alone. Any other activity comes before its widget.
  const isQuestion = cell.matches(".markdown, :has(.printed-quiz)");
  // With no phones, only a question can still be put to the class.
  if (isQuestion || lsqCanJoin) for (const key of keys) addSlide("from-server", null, { key });
  if (isQuestion && keys.length) continue;
  for (const holder of all("lsq-widget", cell)) {
    const state = JSON.parse(holder.firstChild.textContent);
    const id = JSON.parse(state.setup).ownId;
    const send = (content) => tell("widget", { comm_id: id, data: { method: "custom", content } });
    const { work, hear } = await mountWidget(holder, state, send);
    listeners[id] = hear;
    // A data table goes on with the activity that fills it.
    addSlide("widget", holder, { work, key: work.folder === "table" ? keys[0] : "" });
  }
  if (!cell.matches(".markdown:not(:empty), :has(.source, .output > :not(.printed-quiz))")) continue;
  const starts = cell.matches(hasSlides ? "[data-slide$=slide]" : ":has(h1, h2)");
  if (starts || slides.at(-1)?.className !== "text") addSlide("text");
  slides.at(-1).append(cell);
  if (!hasSlides || cell.dataset.slide === "fragment") group++;
  for (const block of cell.children) {
    // A folded answer waits for the teacher.
    if (block.matches("details")) group++;
    Object.assign(block, { group, open: true });
  }
}

/** The steps of the slide on show. Each is a column, and the last group that it shows. */
function steps() {
  const slide = main.firstChild;
  const { left, width } = slide.getBoundingClientRect();
  const found = {};
  for (const block of all(".cell > *")) {
    for (const part of block.getClientRects()) {
      const middle = (part.left + part.width / 2 - left) / width;
      const step = [Math.floor(middle + slide.scrollLeft / slide.offsetWidth), block.group];
      // A block's padding alone may spill into another column.
      if (part.height > 12) found[step] = step;
    }
  }
  return Object.values(found);
}

/** A `step` of -1 is the slide's last. */
function go(number, step) {
  const slide = slides[number];
  if (!slide) return;
  const { key = "" } = slide;
  if (key && !teacher[key]) set(key, { round: 1, stage: OPEN, hidden: [] });
  show(main, slide, bar);
  // A slide with no text has no steps.
  if (!steps()[step]) step = Math.max(0, steps().length - 1);
  set("place", { slide: number, step, key });
  const [column, last] = steps()[step] ?? [];
  slide.scrollLeft = column * slide.offsetWidth;
  for (const block of all(".cell > *")) block.classList.toggle("waiting", block.group > last);
  // A result that comes from a widget is worked out again, as the widget may have changed.
  for (const cell of all(".cell:has(.needs-python)")) tell("run", cell.id);
  show(notice, `${number + 1} / ${slides.length}`);
}

function next() {
  const { slide, step, key } = teacher.place;
  if (key && main.ariaBusy === "true") return;
  const stage = activity()?.stage;
  if (stage < REVEALED && view.voters.length) change({ stage: REVEALED });
  else if (stage < SOLVED && all(".solution:not(:empty)").length) change({ stage: SOLVED });
  else if (steps()[step + 1]) go(slide, step + 1);
  else go(slide + 1, 0);
}

function back() {
  const { slide, step } = teacher.place;
  go(step ? slide : slide - 1, step - 1);
}

const notice = html("span", { role: "status" });
const bar = html(
  "footer",
  {},
  notice,
  html(
    "span",
    "for-activity",
    button("Close", () => change({ stage: CLOSED })),
    button("Reopen", () => change({ stage: OPEN })),
    button("Second vote", () => change({ stage: OPEN, round: activity().round + 1 })),
    button("Show hidden points", () => change({ hidden: [] })),
  ),
  button("Save answers", () => tell("save")),
  button("Back", back),
  button("Next", next),
);

/** A clicker sends Page Down and Page Up, which must work wherever the focus is. */
function onkeydown(event) {
  const inControl = event.target.matches("input, select, textarea, [role=slider]");
  const arrows = !inControl && { ArrowRight: next, ArrowLeft: back, " ": next };
  const action = { PageDown: next, PageUp: back, ...arrows }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

function scaleTo(width, height, element) {
  element.style.scale = Math.min(width / element.offsetWidth, height / element.offsetHeight);
}

/** The screen is laid out at one size, and then scaled to the window. So is each widget to it. */
function fit() {
  scaleTo(innerWidth, innerHeight, main);
  for (const content of all("section:not(.text) > *")) {
    scaleTo(main.offsetWidth, content.parentNode.offsetHeight, content);
  }
  requestAnimationFrame(fit);
}

/** The class's pairs go into the lesson's data table, where Undo brings back what it had. */
function fillTable(slide) {
  const rows = view.answers?.at(-1)?.map((pair) => pair.map(String));
  if (!rows || String(rows) === slide.filled) return;
  slide.filled = String(rows);
  const { work } = slide;
  work.commit({ ...work.options.empty, headers: work.initial.headers.slice(0, 2), rows });
}

const link = new WebSocket(`ws://${location.host}/link`);
link.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  listeners[message.comm_id]?.(message.data);
  if (message.notice) show(notice, message.notice);
  // The first of the cell's outputs takes all of the new ones, and leaves the others empty.
  const fresh = typeset("div", message.html);
  for (const output of all(`[id="${message.cell}"] .output`)) show(output, all(".output > *", fresh));
  if (message.teacher) {
    ({ teacher } = message);
    go(Math.min(teacher.place.slide, slides.length - 1), teacher.place.step);
    addEventListener("keydown", onkeydown, true);
    fit();
  }
  // A view from before the teacher's latest change is out of date, and another is on its way.
  if (message.changes === changesSent) {
    view = message;
    main.ariaBusy = false;
    for (const slide of all(".widget")) fillTable(slide);
    for (const slide of all(".from-server")) {
      slide.innerHTML = view.html;
      for (const holder of all(".lsq-plots")) {
        show(holder, view.plots.map((plot) => plot && pythonPlot("class", () => plot)));
      }
      drawAll(slide);
    }
  }
};
link.onclose = () => show(notice, "The link to lsq teach is lost. Reload, or start it again.");
