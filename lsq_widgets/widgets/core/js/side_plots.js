// Plots that stand beside the data, each drawn from one part of Python's result.
import { axesAround, drawData } from "./fit_chart.js";
import { Plot } from "./plot.js";

export function sidePlot(name, title, paint) {
  const plot = new Plot(name, title);
  return {
    element: plot.element,
    draw(part, ...more) {
      plot.element.hidden = !part;
      if (part) paint(plot, part, ...more);
    },
  };
}

export const linearisedPlot = () =>
  sidePlot(
    "linearised",
    "The same two fits on the axes that straighten them",
    (plot, { logX }, scene, labels) => {
      plot.frame(...axesAround(scene.points, [], { ...labels, logX, logY: true }));
      drawData(plot, { points: scene.points, curves: scene.curves, residuals: [] });
    },
  );
