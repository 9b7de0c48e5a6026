// ResistorBench: one experiment on the left, every experiment's R on the right.
import { slider } from "../../core/js/controls.js";
import { button, enable, html, setText, show } from "../../core/js/dom.js";
import { drawData } from "../../core/js/fit_chart.js";
import { Plot } from "../../core/js/plot.js";
import { readout } from "../../core/js/readouts.js";

const PILING_MS = 1500;
const newSeed = () => Math.floor(Math.random() * 2 ** 31);

function drawPile(plot, pile, count) {
  const { values, start, width, bins, curve, range, top, band } = pile;
  const heights = new Array(bins).fill(0);
  for (const value of values.slice(0, count)) heights[Math.floor((value - start) / width)]++;
  const outline = heights.flatMap((height, i) => {
    const [left, right] = [start + i * width, start + (i + 1) * width];
    return [
      [left, 0],
      [left, height],
      [right, height],
      [right, 0],
    ];
  });
  plot.frame(
    { range, label: "Fitted R (Ω)" },
    { range: [0, top], label: "Experiments", whole: true },
  );
  plot.draw(
    pile.description,
    band.map((x) =>
      plot.curve("lsq-guide", [
        [x, 0],
        [x, top],
      ]),
    ),
    plot.curve("lsq-histogram", outline),
    plot.curve("lsq-curve lsq-fit", curve),
    plot.diamonds("lsq-predicted", [[values[0], top * 0.04]]),
    plot.label([band[1], top * 0.93], "true R ± 1 s.e.", { dy: 0, dx: 6 }),
  );
}

export default function build(work) {
  const { pile: piled, mostRepeats } = work.options;
  // Other settings are another experiment, whose results must not join the old pile.
  const setting = (key, label, range) =>
    slider(work, label, {
      read: () => work.now[key],
      write: (value) => ({ [key]: value, count: 1 }),
      ...range,
    });
  const sliders = [
    setting("noise", "Noise σ", { min: 0.1, max: 3, step: 0.1, text: (volts) => `${volts} V` }),
    setting("readings", "Readings", { min: 3, max: 50 }),
  ];
  const repeat = (label, times) =>
    button(label, () => work.commit({ count: Math.min(mostRepeats, work.now.count + times) }));
  const upTo = button("Repeat to 1,000", () => work.commit({ count: 1000 }));
  const repeats = [
    repeat("A friend repeats it", 1),
    ...(piled ? [repeat("Repeat 10 times", 10)] : []),
  ];
  const measure = button(
    "Measure",
    () => work.commit({ seed: newSeed(), count: 1 }),
    "lsq-primary",
  );
  const plot = new Plot("data");
  const pile = new Plot("pile", "Every fitted R (◆ is yours) and the predicted curve");
  const readouts = html("div", { class: "lsq-readouts" });
  const verdict = html("p", { class: "lsq-verdict" });
  const element = html(
    "div",
    {},
    html("div", { class: "lsq-row lsq-toolbar" }, measure, repeats, piled && upTo),
    html(
      "div",
      { class: "lsq-row" },
      sliders.map(({ element }) => element),
    ),
    html("div", { class: "lsq-plots" }, plot.element, piled && pile.element),
    readouts,
    verdict,
  );

  let visible = Infinity;
  let frame = null;
  function pileUp(part) {
    cancelAnimationFrame(frame);
    const total = part.values.length;
    const gradual = total - visible > 20 && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const [from, began] = [visible, performance.now()];
    function step() {
      const share = gradual ? Math.min(1, (performance.now() - began) / PILING_MS) : 1;
      visible = share < 1 ? Math.round(from + share * (total - from)) : total;
      drawPile(pile, part, visible);
      pile.element.dataset.count = visible;
      if (share < 1) frame = requestAnimationFrame(step);
    }
    step();
  }

  function draw() {
    const { result, now } = work;
    for (const each of sliders) each.draw();
    for (const each of repeats) enable(each, now.count < mostRepeats);
    enable(upTo, now.count < 1000);
    show(readouts, result.curves?.map(readout));
    setText(verdict, result.verdict ?? "");
    if (!result.curves) return;
    setText(plot.title, result.whose);
    plot.frame(...result.axes);
    drawData(plot, result);
    if (piled) pileUp(result.pile);
  }
  return { element, draw };
}
