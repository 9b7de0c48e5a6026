// Plots that stand beside the data, each drawn from one part of Python's result.
import { onDraw } from "./dom.js";
import { axesAround, drawData } from "./fit_chart.js";
import { Plot } from "./plot.js";

/** Draws the plot that `read()` gives, in the form that plots.py describes. */
export function pythonPlot(name, read) {
  const plot = new Plot(name, () => read()?.title);
  return onDraw(plot.element, () => {
    const described = read();
    // An earlier picture would not be of the work as it now stands.
    plot.area.hidden = !described;
    if (!described) return;
    plot.frame(...described.axes);
    plot.draw(described.description, plot.described(described));
  });
}

export function linearisedPlot() {
  const plot = new Plot("linearised", "The same two fits on the axes that straighten them");
  function draw(byLogs, { points, curves }, labels) {
    if (!byLogs) return;
    plot.frame(...axesAround(points, [], { ...labels, logX: byLogs.logX, logY: true }));
    drawData(plot, { points, curves, residuals: [] });
  }
  return { element: plot.element, draw };
}
