// IntervalBench: each experiment's interval, the tally of hits, and the latest experiment itself.
import { historyButtons, newRun, repeatButton, slider } from "../../core/js/controls.js";
import { button, html, row, toolbar, uniqueId } from "../../core/js/dom.js";
import { readouts } from "../../core/js/readouts.js";
import { pythonPlot } from "../../core/js/side_plots.js";

function ruleChoice(work) {
  const name = uniqueId();
  function choice(rule, label) {
    const checked = () => work.now.rule === rule;
    const onchange = () => work.commit({ rule });
    return html("label", {}, html("input", { type: "radio", name, checked, onchange }), label);
  }
  return html(
    "div",
    { class: "lsq-row", role: "radiogroup", "aria-label": "Interval" },
    choice("two", "2 standard errors"),
    choice("t", "Student’s t"),
  );
}

function scoreRow({ name, tally, share }, level) {
  const track = {
    class: "lsq-track",
    "aria-hidden": "true",
    style: `--share: ${100 * share}%; --aim: ${100 * level}%`,
  };
  return html(
    "div",
    "lsq-tally lsq-row",
    html("span", {}, name),
    html("b", {}, tally),
    html("span", track),
    html("small", {}, `aim: ${100 * level}%`),
  );
}

export default function build(work) {
  const { readings, level } = work.options;
  const element = [
    toolbar(
      repeatButton(work, "Repeat once", 1, "lsq-primary"),
      repeatButton(work, "Repeat 20 times", 20),
      repeatButton(work, "Repeat 1,000 times", 1000),
      button("New run", () => work.commit(newRun())),
      historyButtons(work),
    ),
    row(ruleChoice(work), slider(work, "Readings", { key: "readings", ...readings })),
    html("p", "lsq-message lsq-problem", () => work.result.error ?? work.result.absent),
    html("div", "lsq-message", () => work.result.scores?.map((score) => scoreRow(score, level))),
    html(
      "div",
      "lsq-plots",
      pythonPlot("intervals", () => work.result.scores?.at(-1).plot),
      pythonPlot("data", () => work.result.latest),
    ),
    html("p", "lsq-verdict", () => work.result.verdict),
    readouts(() => work.result.curves),
  ];
  return { element };
}
