// The two plots that judge a fit: by the points held back, and by its χ².
import { paddedRange } from "../../core/js/axes.js";
import { sidePlot } from "../../core/js/side_plots.js";

export const heldBackPlot = () =>
  sidePlot("held-back", "Typical miss: ● fitted points, ◇ points held back", (plot, part) => {
    const { fitted, unseen, degree, description } = part;
    const range = paddedRange(
      [...fitted, ...unseen].map(([, miss]) => miss),
      { log: true },
    );
    plot.frame(
      { range: [0.5, fitted.length + 0.5], label: "Degree", whole: true },
      { range, label: "Root mean square miss", log: true },
    );
    plot.draw(
      description,
      plot.curve(
        "lsq-guide",
        range.map((y) => [degree, y]),
      ),
      plot.curve("lsq-trend", fitted),
      plot.curve("lsq-trend lsq-dashed", unseen),
      plot.dots("lsq-points", fitted),
      plot.diamonds("lsq-held-back", unseen),
      fitted.map(
        ([at, miss]) =>
          miss === 0 && plot.label([at, range[0]], "● 0 ↓", { dx: 0, anchor: "middle" }),
      ),
    );
  });

export const chiSquaredPlot = () =>
  sidePlot("chi-squared", "χ² in repeats, if the model and the bars are right", (plot, part) => {
    const { density, tail, value, label, description } = part;
    const end = density.at(-1)[0];
    const top = 1.25 * part.peak;
    plot.frame(
      { range: [0, end], label: part.axisLabel },
      { range: [0, top], label: "Probability density" },
    );
    const at = Math.min(value, end * 0.995);
    plot.draw(
      description,
      tail.length > 0 && plot.curve("lsq-tail", [[tail[0][0], 0], ...tail, [end, 0]]),
      plot.curve("lsq-trend", density),
      plot.curve("lsq-curve lsq-fit", [
        [at, 0],
        [at, top],
      ]),
      plot.label([at, top * 0.9], value > end ? `${label} →` : label, { dy: 0 }),
    );
  });
