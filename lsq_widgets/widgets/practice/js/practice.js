// Practice: an examination table to fill in, checked a box at a time by Python.
import { button, html, row, scrollBox, show, textInput, toolbar, typeset } from "../../core/js/dom.js";

export default function build(work) {
  const sheet = html("div");
  const working = scrollBox("The full working", html("div", { innerHTML: (result) => result.working ?? "" }));
  working.classList.add("lsq-working");
  let boxes = [];
  let lastEntered = {};

  /** Python's verdict on a box, unless that is about something typed earlier. */
  function checkOf(result, field) {
    const check = result.checks?.[field];
    return check?.text === work.now.entries[field] ? check : undefined;
  }

  function box({ field, label, letters }) {
    const value = () => work.now.entries[field] ?? "";
    function ariaInvalid(result) {
      const check = checkOf(result, field);
      return check ? String(!check.right) : null;
    }
    // A box is checked on leaving it, so that "1" on the way to "12" is not called wrong.
    function onchange() {
      if (input.value === value()) return;
      lastEntered = { field, label };
      work.commit({ entries: { ...work.now.entries, [field]: input.value } });
    }
    function onkeydown(event) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      onchange();
      boxes[next]?.input.focus();
    }
    const attributes = { "aria-label": label, value, ariaInvalid, onchange };
    const input = letters
      ? html("select", attributes, ["", ...letters].map((letter) => new Option(letter)))
      : textInput({ ...attributes, enterkeyhint: "next", onkeydown });
    const next = boxes.push({ field, label, input });
    return html("span", "lsq-box", input);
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
  function draw() {
    const name = JSON.stringify(work.now.problem);
    const result = JSON.stringify(work.result.problem) === name ? work.result : {};
    if (result.problem && laidOut !== name) {
      layOut(result);
      laidOut = name;
    }
    sheet.hidden = laidOut !== name;
    working.hidden = !result.working;
    const check = checkOf(result, lastEntered.field);
    return { ...result, spoken: check && [`${lastEntered.label}: ${check.hint}`, result.done && result.verdict] };
  }
  return { element, draw };
}
