// CorrelationExplorer: a cloud, a guess at its r, and then r itself as the points are moved.
import { editablePoints, gauge } from "../../core/js/coefficient_parts.js";
import { twoPlaces } from "../../core/js/coefficients.js";
import { slider } from "../../core/js/controls.js";
import { button, enabledIf, html, shownIf } from "../../core/js/dom.js";
import { Plot } from "../../core/js/plot.js";
import { readout } from "../../core/js/readouts.js";
import { isRevealed, nextStep, shownR } from "./state.js";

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
    // Python's last answer may be about the cloud before, and must not give this one's r away.
    const result = revealed() ? work.result : {};
    editor.draw(() => [plot.described(result), plot.dots("points", work.now.points)]);
    return result;
  }
  return { element: [html("div", "lsq-plots", plot.element, panel), editor.below], draw, needsPython: false };
}
