// Practice: an examination table to fill in, checked a box at a time by Python.
import { button, html, onDraw, row, scrollBox, show, textInput, toolbar, typeset } from "../../core/js/dom.js";

export default function build(work, say) {
  const sheet = html("div");
  const working = scrollBox("The full working");
  working.classList.add("lsq-working");
  let boxes = [];
  let lastEntered = null;

  /** Python's verdict on a box, unless that is about something typed earlier. */
  function checkOf(result, field) {
    const check = result.checks?.[field];
    return check?.text === work.now.entries[field] ? check : undefined;
  }

  function box({ field, label, letters }) {
    const entry = () => work.now.entries[field] ?? "";
    // A box is checked on leaving it, so that "1" on the way to "12" is not called wrong.
    function onchange() {
      if (input.value === entry()) return;
      lastEntered = field;
      work.commit({ entries: { ...work.now.entries, [field]: input.value } });
    }
    function onkeydown(event) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      onchange();
      boxes[next]?.input.focus();
    }
    const input = letters
      ? html("select", { "aria-label": label, onchange }, ["", ...letters].map((text) => html("option", {}, text)))
      : textInput({ "aria-label": label, enterkeyhint: "next", onchange, onkeydown });
    const next = boxes.push({ field, label, input });
    let shown = null;
    return onDraw(html("span", "lsq-box", input), (result) => {
      // What is being typed is left alone, unless Undo or another tab changes this very box.
      if (shown !== entry()) input.value = shown = entry();
      const check = checkOf(result, field);
      input.ariaInvalid = check ? String(!check.right) : null;
      if (!check || field !== lastEntered) return;
      lastEntered = null;
      say(`${label}: ${check.hint} ${result.done ? result.verdict : ""}`);
    });
  }

  function hints(result) {
    return boxes.map(({ field, label }) => {
      const check = checkOf(result, field);
      const lead = html("b", {}, `✗ ${label}: `);
      return check && !check.right && html("li", "lsq-problem", lead, check.hint);
    });
  }

  function table(columns) {
    const line = (tag, lead, content) =>
      html("tr", {}, html("td", {}, lead), columns.map((column) => html(tag, {}, content(column))));
    const cell = (content = "") => (content.field ? box(content) : content.replace("-", "−"));
    const rows = Math.max(...columns.map(({ cells }) => cells.length));
    return html(
      "table",
      "lsq-cells",
      line("th", "", ({ heading }) => typeset("span", heading)),
      Array.from({ length: rows }, (_, i) => line("td", "", ({ cells }) => cell(cells[i]))),
      columns.some(({ total }) => total) && line("td", "Σ", ({ total }) => cell(total)),
    );
  }

  function step({ prompt, boxes: own }) {
    // A lone box is named by its prompt.
    const named = (each) => row((own.length > 1 || !prompt) && each.label, box(each), each.unit);
    return row(typeset("span", prompt), own.map(named));
  }

  function layOut({ task, columns, steps }) {
    boxes = [];
    show(
      sheet,
      typeset("div", task),
      html("p", {}, "Each box is checked as you leave it. Fractions such as 3/5 are welcome."),
      html(
        "div",
        "lsq-beside",
        columns.length && scrollBox("The table", table(columns)),
        html("div", "lsq-steps", steps.map(step), html("ul", "lsq-list lsq-hints", hints)),
      ),
    );
  }

  const deal = async () => work.commit((await work.request("deal")).changes);
  const element = [
    toolbar(
      button("New problem", deal, "lsq-primary"),
      button("Show the working", () => work.commit({ revealed: true })),
    ),
    sheet,
    html("p", "lsq-verdict", (result) => result.verdict),
    working,
  ];

  let laidOut = null;
  let markup = null;
  function draw() {
    const name = JSON.stringify(work.now.problem);
    const result = JSON.stringify(work.result.problem) === name ? work.result : {};
    if (result.problem && laidOut !== name) {
      layOut(result);
      laidOut = name;
    }
    sheet.hidden = laidOut !== name;
    if (markup !== result.working) working.innerHTML = markup = result.working;
    working.hidden = !markup;
    return result;
  }
  return { element, draw };
}
