// ResistorBench: one experiment on the left, every experiment's R on the right.
import { newRun, repeatButton, slider } from "../../core/js/controls.js";
import { button, enabledIf, html, onDraw, row, toolbar } from "../../core/js/dom.js";
import { readouts } from "../../core/js/readouts.js";
import { pythonPlot } from "../../core/js/side_plots.js";

const PILING_MS = 1500;

/** After many repeats at once, the histogram is seen to grow. */
function growingPile(work) {
  const pile = pythonPlot("pile", () => work.result.pile);
  let before = work.now.count;
  return onDraw(pile, () => {
    const { count } = work.now;
    if (!work.fresh) return;
    if (count - before > 20 && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      const scale = [`1 ${before / count}`, 1];
      pile.querySelector(".lsq-histogram").animate({ scale }, PILING_MS);
    }
    before = count;
  });
}

export default function build(work) {
  const { pile } = work.options;
  // Other settings are another experiment, whose results must not join the old pile.
  const setting = (key, label, range) =>
    slider(work, label, { key, write: (value) => ({ [key]: value, count: 1 }), ...range });
  const upTo = button("Repeat to 1,000", () => work.commit({ count: 1000 }));
  const element = [
    toolbar(
      button("Measure", () => work.commit(newRun()), "lsq-primary"),
      repeatButton(work, "A friend repeats it", 1),
      pile && [repeatButton(work, "Repeat 10 times", 10), enabledIf(() => work.now.count < 1000, upTo)],
    ),
    row(
      setting("noise", "Noise σ", { min: 0.1, max: 3, step: 0.1, text: (volts) => `${volts} V` }),
      setting("readings", "Readings", { min: 3, max: 50 }),
    ),
    html("div", "lsq-plots", pythonPlot("data", () => work.result.latest), pile && growingPile(work)),
    readouts(() => work.result.curves),
    html("p", "lsq-verdict", () => work.result.verdict),
  ];
  return { element };
}
