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
  const revealed = () => isRevealed(work);
  const several = () => work.now.clouds.length > 1;
  const title = () => several() && `Cloud ${work.now.cloud + 1} of ${work.now.clouds.length}`;
  const plot = new Plot("data", title);
  const editor = editablePoints(work, plot, revealed);
  const step = button(() => nextStep(work).label, () => work.commit(nextStep(work).changes), "lsq-primary");
  const range = { key: "slider", min: -1, max: 1, step: 0.05, text: twoPlaces };
  const panel = html(
    "div",
    "lsq-panel",
    shown("guess") && [
      shownIf(() => !revealed(), slider(work, "Your guess", range)),
      shownIf(revealed, gauge("guess", "your guess")),
    ],
    gauge("r", ""),
    shownIf(() => shown("guess") || several(), enabledIf(() => nextStep(work).changes, step)),
    html("p", "lsq-message lsq-sum", (scene) => scene.text),
    readouts((scene) => scene.lines),
    html("p", "lsq-verdict", (scene) => scene.verdict),
  );

  function draw() {
    const { points, guesses, cloud } = work.now;
    const guess = guesses[cloud] ?? 0;
    const scene = {
      r: shownR(work),
      guess: { value: guess, text: twoPlaces(guess) },
      lines: [],
      verdict: shown("guess") && revealed() && verdict(work.now),
    };
    editor.frame();
    const ranges = [plot.xAxis.range, plot.yAxis.range];
    // These parts would give r away before the guess, and need it to be defined.
    if (scene.r.value !== null) {
      if (shown("products")) Object.assign(scene, products(points, ranges));
      if (shown("lines")) scene.lines = regressionLines(points, ranges);
    }
    plot.draw(
      plot.describe(points),
      plot.described(scene),
      scene.lines.map((line) => plot.curve(line.style, line.points)),
      plot.dots("points", points),
    );
    const lines = scene.lines.map(({ name, equation }) => `${name}: ${equation}`);
    return { ...scene, summary: scene.r.text, spoken: [scene.text, ...lines, scene.verdict] };
  }
  return { element: [html("div", "lsq-plots", plot.element, panel), editor.below], draw, needsPython: false };
}
