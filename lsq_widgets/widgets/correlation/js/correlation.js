// CorrelationExplorer: a cloud, a guess at its r, and then r itself as the points are moved.
import { editablePoints, gauge } from "../../core/js/coefficient_parts.js";
import { twoPlaces } from "../../core/js/coefficients.js";
import { slider } from "../../core/js/controls.js";
import { button, enabledIf, html, shownIf } from "../../core/js/dom.js";
import { Plot } from "../../core/js/plot.js";
import { readout } from "../../core/js/readouts.js";
import { bothLines, isRevealed, nextStep, productsOf, shownR } from "./state.js";

function productMarks(plot, points) {
  const { means, plus, minus } = productsOf(points);
  const [meanX, meanY] = means;
  const [across, up] = [plot.xAxis.range, plot.yAxis.range];
  const rectangle = (style, sign, [x, y]) => [
    plot.patch(style, [means, [x, meanY], [x, y], [meanX, y], means]),
    plot.label([x, y], sign, { dx: x > meanX ? 14 : -14, dy: y > meanY ? -5 : 19, anchor: "middle" }),
  ];
  return [
    plus.map((point) => rectangle("points", "+", point)),
    minus.map((point) => rectangle("fit", "−", point)),
    plot.curve("trend", across.map((x) => [x, meanY])),
    plot.stems("trend", [[meanX, ...up]]),
    plot.label([meanX, up[1]], "x̄"),
    plot.label([across[0], meanY], "ȳ"),
  ];
}

function lineMarks(plot, points) {
  const [yOnX, xOnY] = bothLines(points, plot.xAxis.range, plot.yAxis.range);
  return [plot.curve("fit", yOnX), plot.curve("guess", xOnY)];
}

export default function build(work) {
  const shown = (name) => work.options.show.includes(name);
  const revealed = () => isRevealed(work.now, work.options);
  const several = () => work.now.clouds.length > 1;
  const next = () => nextStep(work.now, work.options);
  const title = () => several() && `Cloud ${work.now.cloud + 1} of ${work.now.clouds.length}`;
  const plot = new Plot("data", title);
  const editor = editablePoints(work, plot, shown("products") || shown("lines"), revealed);
  const step = button(() => next().label, () => work.commit(next().changes), "lsq-primary");
  const range = { key: "slider", min: -1, max: 1, step: 0.05, text: twoPlaces };
  function guessed() {
    const value = work.now.guesses[work.now.cloud] ?? 0;
    return { value, text: twoPlaces(value) };
  }
  const panel = html(
    "div",
    "lsq-panel",
    shown("guess") && [
      shownIf(() => !revealed(), slider(work, "Your guess", range)),
      shownIf(revealed, gauge("guess", "your guess", guessed)),
    ],
    gauge("r", "", () => shownR(work)),
    shownIf(() => shown("guess") || several(), enabledIf(() => next().changes, step)),
    html("p", "lsq-message lsq-sum", (result) => result.products),
    html("div", {}, (result) => result.lines?.map(readout)),
    html("p", "lsq-verdict", (result) => result.verdict),
  );

  function draw() {
    const { points } = work.now;
    editor.draw(() => [
      revealed() && shown("products") && productMarks(plot, points),
      revealed() && shown("lines") && lineMarks(plot, points),
      plot.dots("points", points),
    ]);
    // Python's last answer may be about the cloud before, and must not give this one's r away.
    return revealed() ? work.result : {};
  }
  return { element: [html("div", "lsq-plots", plot.element, panel), editor.below], draw };
}
