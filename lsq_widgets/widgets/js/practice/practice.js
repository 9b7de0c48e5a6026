// Practice: an examination table to fill in, checked a box at a time by Python.
import { button, html, scrollBox, setText, setValue, show, textInput, typeset } from "../shared/dom.js";

export default function build(work, say) {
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
      onchange: enter,
      onkeydown,
    });
    const mark = html("span", { class: "lsq-mark", "aria-hidden": "true" });
    boxes.push({ field, label, input, mark });
    return html("span", { class: "lsq-box" }, input, mark);
  }

  function lay({ x, y, formulas }) {
    boxes = [];
    const td = (content) => html("td", {}, content);
    const signed = (value) => String(value).replace("-", "−");
    const rows = x.map((_, i) => {
      const cells = [
        signed(x[i]),
        signed(y[i]),
        box(`xy${i}`, `xy in row ${i + 1}`),
        box(`xx${i}`, `x² in row ${i + 1}`),
      ];
      return html("tr", {}, td(""), cells.map(td));
    });
    const sums = Object.entries({ sum_x: "Σx", sum_y: "Σy", sum_xy: "Σxy", sum_xx: "Σx²" }).map(
      (each) => td(box(...each)),
    );
    const head = html(
      "tr",
      {},
      td(""),
      ["x", "y", "xy", "x²"].map((text) => html("th", { scope: "col" }, text)),
    );
    const total = html("tr", { class: "lsq-total" }, html("th", { scope: "row" }, "Σ"), sums);
    const step = (field, label) =>
      html("div", { class: "lsq-row" }, typeset("span", formulas[field]), box(field, label));
    show(
      sheet,
      html(
        "div",
        { class: "lsq-beside" },
        html("table", { class: "lsq-cells", "aria-label": "The table of sums" }, head, rows, total),
        html(
          "div",
          { class: "lsq-steps" },
          step("b", "The slope b"),
          step("a", "The intercept a"),
          hints,
        ),
      ),
    );
  }

  const deal = () =>
    work.commit({ seed: Math.floor(Math.random() * 2 ** 31), entries: {}, revealed: false });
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
    html(
      "p",
      {},
      "Fit ŷ = a + bx. Fill in each box and press Enter. Fractions such as 3/5 are welcome.",
    ),
    sheet,
    verdict,
    working,
  );
  working.classList.add("lsq-working");

  let laid = null;
  let markup = null;
  function draw() {
    const { result, now } = work;
    const current = result.seed === now.seed;
    if (current && laid !== now.seed) lay(result);
    if (current) laid = now.seed;
    sheet.hidden = laid !== now.seed;
    const wrong = [];
    for (const { field, label, input, mark } of boxes) {
      if (input !== document.activeElement) setValue(input, now.entries[field] ?? "");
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
