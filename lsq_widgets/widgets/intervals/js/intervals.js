// IntervalBench: each experiment's interval, the tally of hits, and the latest experiment itself.
import { historyButtons, keySlider } from "../../core/js/controls.js";
import { button, enable, html, setText, show, uniqueId } from "../../core/js/dom.js";
import { drawData } from "../../core/js/fit_chart.js";
import { Plot } from "../../core/js/plot.js";
import { readout } from "../../core/js/readouts.js";
import { canRepeat, describe, marksOf, numbersShown, repeated, restarted } from "./state.js";

const REPEATS = { "Repeat once": 1, "Repeat 20 times": 20, "Repeat 1,000 times": 1000 };
const RULES = { two: "2 standard errors", t: "Student’s t" };

function ruleChoice(work) {
  const name = uniqueId();
  const inputs = Object.keys(RULES).map((rule) =>
    html("input", { type: "radio", name, value: rule, onchange: () => work.commit({ rule }) }),
  );
  const labels = inputs.map((input) => html("label", {}, input, RULES[input.value]));
  const group = { class: "lsq-row", role: "radiogroup", "aria-label": "Interval" };
  return {
    element: html("div", group, labels),
    draw() {
      for (const input of inputs) input.checked = input.value === work.now.rule;
    },
  };
}

function drawIntervals(plot, score, options) {
  const range = numbersShown(score.intervals, options);
  const { hits, misses } = marksOf(score.intervals);
  const truth = range.map((number) => [number, options.truth]);
  setText(plot.title, `Each slope ${score.name}`);
  plot.frame({ range, label: "Experiment (◆ missed)", whole: true }, options.slopeAxis);
  plot.draw(
    describe(score),
    plot.stems("lsq-hits", hits.stems),
    plot.dots("lsq-points", hits.centres, 3),
    plot.stems("lsq-misses", misses.stems),
    plot.diamonds("lsq-missed", misses.centres, 6),
    plot.curve("lsq-curve lsq-truth", truth),
  );
}

function scoreRow({ name, tally, share }, level) {
  const bar = html("span", { class: "lsq-hit-share", style: `width:${100 * share}%` });
  const aim = html("span", { class: "lsq-aim", style: `left:${100 * level}%` });
  const track = { class: "lsq-track", "aria-hidden": "true", "data-aim": `aim: ${100 * level}%` };
  return html(
    "div",
    { class: "lsq-tally lsq-row" },
    html("span", {}, name),
    html("b", {}, tally),
    html("span", track, bar, aim),
  );
}

export default function build(work) {
  const { options } = work;
  const repeats = Object.entries(REPEATS).map(([label, times], i) =>
    button(label, () => work.commit(repeated(work.now, times, options)), i ? "" : "lsq-primary"),
  );
  const restart = button("New run", () => work.commit(restarted(Math.random())));
  const history = historyButtons(work);
  const rule = ruleChoice(work);
  const readings = keySlider(work, "readings", "Readings", {
    min: options.fewestReadings,
    max: options.mostReadings,
  });
  const latest = new Plot("data", "The latest experiment");
  const plot = new Plot("intervals");
  const scores = html("div", { class: "lsq-tallies" });
  const readouts = html("div", { class: "lsq-readouts" });
  const verdict = html("p", { class: "lsq-verdict" });
  const problem = html("p", { class: "lsq-message lsq-problem" });
  const element = html(
    "div",
    {},
    html("div", { class: "lsq-row lsq-toolbar" }, repeats, restart, history.element),
    html("div", { class: "lsq-row lsq-settings" }, rule.element, readings.element),
    problem,
    scores,
    html("div", { class: "lsq-plots" }, plot.element, latest.element),
    verdict,
    readouts,
  );

  function draw() {
    const { result, now } = work;
    for (const control of [history, rule, readings]) control.draw();
    for (const each of repeats) enable(each, canRepeat(now, options));
    setText(problem, result.error ?? result.absent ?? "");
    setText(verdict, result.verdict ?? "");
    show(scores, result.scores?.map((score) => scoreRow(score, options.level)));
    show(readouts, result.latest?.curves.map(readout));
    if (!result.scores) return;
    drawIntervals(plot, result.scores.at(-1), options);
    latest.frame(...result.latest.axes);
    drawData(latest, result.latest);
  }
  return { element, draw };
}
