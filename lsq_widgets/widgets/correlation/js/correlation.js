// CorrelationExplorer: a cloud, a guess at its r, and then r itself as the points are moved.
import { historyButtons, keySlider } from "../../core/js/controls.js";
import { button, enable, html, setText, show } from "../../core/js/dom.js";
import { Plot } from "../../core/js/plot.js";
import { readout } from "../../core/js/readouts.js";
import { twoPlaces } from "./coefficients.js";
import { editablePoints, gauge } from "./parts.js";
import { bothLines, isRevealed, nextStep, productsOf, shownR } from "./state.js";

function productMarks(plot, points) {
  const { means, plus, minus } = productsOf(points);
  const [meanX, meanY] = means;
  const [across, up] = [plot.xAxis.range, plot.yAxis.range];
  const rectangle = (style, [x, y]) =>
    plot.curve(`lsq-squares ${style}`, [means, [x, meanY], [x, y], [meanX, y], means]);
  const sign = (text, point) =>
    plot.label(point, text, {
      dx: point[0] > meanX ? 14 : -14,
      dy: point[1] > meanY ? -5 : 19,
      anchor: "middle",
    });
  return [
    ...plus.flatMap((point) => [rectangle("lsq-plus", point), sign("+", point)]),
    ...minus.flatMap((point) => [rectangle("lsq-fit", point), sign("−", point)]),
    plot.curve(
      "lsq-step",
      across.map((x) => [x, meanY]),
    ),
    plot.stems("lsq-step", [[meanX, ...up]]),
    plot.label([meanX, up[1]], "x̄", { dx: 6 }),
    plot.label([across[0], meanY], "ȳ", { dx: 6, dy: -8 }),
  ];
}

function lineMarks(plot, points) {
  const [yOnX, xOnY] = bothLines(points, plot.xAxis.range, plot.yAxis.range);
  return [plot.curve("lsq-curve lsq-fit", yOnX), plot.curve("lsq-curve lsq-guess", xOnY)];
}

export default function build(work) {
  const { options } = work;
  const shown = (name) => options.show.includes(name);
  const revealed = () => isRevealed(work.now, options);
  const plot = new Plot("data");
  const editor = editablePoints(work, plot, {
    askPython: shown("products") || shown("lines"),
    allowed: revealed,
  });
  const step = button("", () => work.commit(nextStep(work.now, options).changes), "lsq-primary");
  const history = historyButtons(work);
  const range = { min: -1, max: 1, step: 0.05, text: twoPlaces };
  const slider = keySlider(work, "slider", "Your guess", range);
  const [guess, r] = [gauge("guess", "your guess"), gauge("r", "")];
  const products = html("p", { class: "lsq-sum" });
  const lines = html("div");
  const verdict = html("p", { class: "lsq-verdict" });
  const problem = html("p", { class: "lsq-message lsq-problem" });
  const panel = html(
    "div",
    { class: "lsq-panel" },
    shown("guess") && [slider.element, guess.element],
    r.element,
    step,
    products,
    lines,
    verdict,
    problem,
  );
  const element = html(
    "div",
    {},
    html("div", { class: "lsq-plots" }, plot.element, panel),
    html("div", { class: "lsq-row lsq-toolbar" }, editor.buttons, history.element),
    editor.hint,
  );

  function draw() {
    const { now } = work;
    const result = revealed() ? work.result : {};
    const { label, changes } = nextStep(now, options);
    const several = now.clouds.length > 1;
    step.hidden = !(shown("guess") || several);
    setText(step, label);
    enable(step, Boolean(changes));
    setText(plot.title, several ? `Cloud ${now.cloud + 1} of ${now.clouds.length}` : "");
    editor.frame();
    editor.draw(
      revealed() && shown("products") && productMarks(plot, now.points),
      revealed() && shown("lines") && lineMarks(plot, now.points),
      plot.dots("lsq-points", now.points),
    );
    for (const control of [history, slider]) control.draw();
    [slider.element.hidden, guess.element.hidden] = [revealed(), !revealed()];
    const guessed = now.guesses[now.cloud] ?? 0;
    guess.draw({ value: guessed, text: twoPlaces(guessed) });
    r.draw(shownR(work));
    setText(products, result.products ?? "");
    show(lines, result.lines?.map(readout));
    setText(verdict, result.verdict ?? "");
    setText(problem, result.error ?? "");
  }
  return { element, draw };
}
