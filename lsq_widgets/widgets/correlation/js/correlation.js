// CorrelationExplorer: a cloud, a guess at its r, and then r itself as the points are moved.
import { editablePoints, gauge } from "../../core/js/coefficient_parts.js";
import { twoPlaces } from "../../core/js/coefficients.js";
import { slider } from "../../core/js/controls.js";
import { button, enabledIf, html, shownIf } from "../../core/js/dom.js";
import { Plot } from "../../core/js/plot.js";
import { readouts } from "../../core/js/readouts.js";
import { isRevealed, nextStep, products, regressionLines, shownR, verdict } from "./state.js";

export default function build(work) {
  const shown = (name) => work.options.show.includes(name);
  const revealed = () => isRevealed(work.now, work.options);
  const several = () => work.now.clouds.length > 1;
  const next = () => nextStep(work.now, work.options);
  const title = () => several() && `Cloud ${work.now.cloud + 1} of ${work.now.clouds.length}`;
  const plot = new Plot("data", title);
  const editor = editablePoints(work, plot, revealed);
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
    gauge("r", "", ({ r }) => r),
    shownIf(() => shown("guess") || several(), enabledIf(() => next().changes, step)),
    html("p", "lsq-message lsq-sum", (scene) => scene.text),
    readouts((scene) => scene.lines),
    html("p", "lsq-verdict", (scene) => scene.verdict),
  );

  function draw() {
    const { points } = work.now;
    const scene = { r: shownR(work), lines: [], verdict: shown("guess") && revealed() && verdict(work.now) };
    editor.draw(() => {
      const ranges = [plot.xAxis.range, plot.yAxis.range];
      // These parts would give r away before the guess, and need it to be defined.
      if (scene.r.value !== null) {
        if (shown("products")) Object.assign(scene, products(points, ranges));
        if (shown("lines")) scene.lines = regressionLines(points, ranges);
      }
      const lines = scene.lines.map((line) => plot.curve(line.style, line.points));
      return [plot.described(scene), lines, plot.dots("points", points)];
    });
    const lines = scene.lines.map(({ name, equation }) => `${name}: ${equation}`);
    return { ...scene, summary: scene.r.text, spoken: [scene.text, ...lines, scene.verdict] };
  }
  return { element: [html("div", "lsq-plots", plot.element, panel), editor.below], draw, needsPython: false };
}
