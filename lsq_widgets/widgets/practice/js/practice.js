// Practice: an examination table to fill in, checked a box at a time by Python.
import {
  button,
  html,
  scrollBox,
  setText,
  setValue,
  show,
  textInput,
  typeset,
} from "../../core/js/dom.js";

const RESULTS = {
  b: "The slope b",
  a: "The intercept a",
  r: "Pearson's r",
  t: "The correction T",
  rho: "Spearman's ρ",
};

const nameOf = ({ subject, x, y }) => `${subject} ${x} ${y}`;

export default function build(work, say) {
  const task = html("p");
  const sheet = html("div");
  const hints = html("ul", { class: "lsq-hints" });
  const verdict = html("p", { class: "lsq-verdict" });
  const working = scrollBox("The full working");
  let boxes = [];
  let lastEntered = null;

  function box(field, label) {
    // A box is checked on leaving it, so that "1" on the way to "12" is not called wrong.
    function enter() {
      if (input.value === (work.now.entries[field] ?? "")) return;
      lastEntered = field;
      work.commit({ entries: { ...work.now.entries, [field]: input.value } });
    }
    function onkeydown(event) {
      if (event.key !== "Enter") return;
      event.preventDefault();
      enter();
      boxes[boxes.findIndex((each) => each.field === field) + 1]?.input.focus();
    }
    const input = textInput({
      "aria-label": label,
      "data-field": field,
      enterkeyhint: "next",
      onchange: enter,
      onkeydown,
    });
    const mark = html("span", { class: "lsq-mark", "aria-hidden": "true" });
    boxes.push({ field, label, input, mark });
    return html("span", { class: "lsq-box" }, input, mark);
  }

  function lay(given) {
    boxes = [];
    const { columns, results } = given;
    setText(task, `${given.task} Each box is checked as you leave it. Fractions such as 3/5 are welcome.`);
    const td = (content) => html("td", {}, content);
    const cell = ({ field, heading }, i) =>
      ["x", "y"].includes(field)
        ? String(given[field][i]).replace("-", "−")
        : box(`${field}${i}`, `${heading} in row ${i + 1}`);
    const rows = given.x.map((_, i) =>
      html(
        "tr",
        {},
        td(""),
        columns.map((each) => td(cell(each, i))),
      ),
    );
    const sums = columns.map(({ heading, total_field: field }) =>
      td(field && box(field, `Σ${heading}`)),
    );
    const headings = columns.map(({ heading }) => html("th", { scope: "col" }, heading));
    const head = html("tr", {}, td(""), headings);
    const total = html("tr", { class: "lsq-total" }, html("th", { scope: "row" }, "Σ"), sums);
    const steps = results.map(([field, formula]) =>
      html(
        "div",
        { class: "lsq-row" },
        typeset("span", formula),
        box(field, RESULTS[field] ?? field),
      ),
    );
    show(
      sheet,
      html(
        "div",
        { class: "lsq-beside" },
        html("table", { class: "lsq-cells", "aria-label": "The table of sums" }, head, rows, total),
        html("div", { class: "lsq-steps" }, steps, hints),
      ),
    );
  }

  const deal = async () => work.commit((await work.request("deal")).changes);
  const reveal = button("Show the working", () => work.commit({ revealed: true }));
  const element = html(
    "div",
    {},
    html(
      "div",
      { class: "lsq-row lsq-toolbar" },
      button("New problem", deal, "lsq-primary"),
      reveal,
    ),
    task,
    sheet,
    verdict,
    working,
  );
  working.classList.add("lsq-working");

  let laid = null;
  let markup = null;
  function draw() {
    const { result, now } = work;
    const current = nameOf(result) === nameOf(now.problem);
    if (current && laid !== nameOf(result)) {
      lay(result);
      laid = nameOf(result);
    }
    sheet.hidden = laid !== nameOf(now.problem);
    const wrong = [];
    for (const each of boxes) {
      const { field, label, input, mark } = each;
      // What is being typed is left alone, unless Undo or another tab changes this very box.
      const entry = now.entries[field] ?? "";
      if (entry !== each.entry) setValue(input, entry);
      each.entry = entry;
      const check =
        current && result.checks[field]?.text === now.entries[field] && result.checks[field];
      setText(mark, check ? (check.right ? "✓" : "✗") : "");
      input.ariaInvalid = String(Boolean(check && !check.right));
      if (check && !check.right)
        wrong.push(html("li", { class: "lsq-problem" }, html("b", {}, `✗ ${label}: `), check.hint));
      if (check && field === lastEntered) {
        lastEntered = null;
        say(
          `${label}: ${check.right ? "right." : check.hint} ${result.done ? result.verdict : ""}`,
        );
      }
    }
    show(hints, wrong);
    setText(verdict, current ? result.verdict : "");
    const wanted = (current && result.working) || "";
    if (markup !== wanted) working.innerHTML = markup = wanted;
    working.hidden = !wanted;
  }
  return { element, draw };
}
