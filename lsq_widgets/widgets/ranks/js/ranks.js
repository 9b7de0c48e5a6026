// RankExplorer: the values with their r, beside the ranks with their ρ.
import { editablePoints, gauge } from "../../correlation/js/parts.js";
import { historyButtons } from "../../core/js/controls.js";
import { button, html, scrollBox, setText, show, svg } from "../../core/js/dom.js";
import { pointText } from "../../core/js/fit_chart.js";
import { Plot } from "../../core/js/plot.js";
import { keptWhole, labelsOf, nudgedWhole, shownFigures, tableRows } from "./state.js";

const SLIDE = { duration: 1400, easing: "ease-in-out", fill: "backwards" };
const STAGGER_MS = 700;

class ValuesPlot extends Plot {
  dataAt(pixels) {
    return keptWhole(super.dataAt(pixels), [this.xAxis, this.yAxis]);
  }

  nudged(point, presses) {
    return nudgedWhole(point, super.nudged(point, presses), [this.xAxis, this.yAxis]);
  }
}

const placed = (plot, [x, y], [dx, dy] = [0, 0]) =>
  `translate(${plot.x(x) + dx}px, ${plot.y(y) + dy}px)`;

/** Each point keeps its own element from one drawing to the next, so that it is seen to move. */
function namedDots(plot, names) {
  const group = svg("g", { class: "lsq-named-dots" });
  plot.picture.append(group);
  const dot = () =>
    svg(
      "g",
      {},
      svg("circle", { class: "lsq-points", r: 6 }),
      svg("text", { class: "lsq-label", x: -11, y: -12, "text-anchor": "middle" }),
    );
  function draw(points) {
    while (group.children.length > points.length) group.lastChild.remove();
    for (const [i, label] of labelsOf(points, names).entries()) {
      const element = group.children[i] ?? dot();
      element.style.transform = placed(plot, points[i]);
      setText(element.lastChild, label);
      if (!element.parentNode) group.append(element);
    }
  }
  function slideFrom(other, points) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [from, to] = [other, plot].map(({ picture }) => picture.getBoundingClientRect());
    for (const [i, element] of [...group.children].entries()) {
      const start = placed(other, points[i], [from.left - to.left, from.top - to.top]);
      const delay = (STAGGER_MS * i) / points.length;
      element.animate({ transform: [start, element.style.transform] }, { ...SLIDE, delay });
    }
  }
  return { draw, slideFrom };
}

function drawTable(table, points, ranks, names) {
  const heads = points.map((_, i) => html("th", { scope: "col" }, names[i]));
  const rows = tableRows(points, ranks);
  const cell = ({ text, tied }) => html("td", {}, tied ? html("mark", {}, text) : text);
  show(
    table,
    rows.some(({ cells }) => cells.some(({ tied }) => tied)) &&
      html("caption", {}, "Boxed ranks are tied."),
    html("tr", {}, html("th", { scope: "row" }, "Point"), heads),
    rows.map(({ heading, cells }) =>
      html("tr", {}, html("th", { scope: "row" }, heading), cells.map(cell)),
    ),
  );
}

export default function build(work) {
  const { options } = work;
  const shown = (name) => options.show.includes(name);
  const [values, grid] = [new ValuesPlot("data", "Values"), new Plot("ranks", "Ranks")];
  const editor = editablePoints(work, values, { askPython: shown("shortcuts") });
  const [valueDots, rankDots] = [values, grid].map((plot) => namedDots(plot, options.names));
  function toggle() {
    work.commit({ ranked: !work.now.ranked });
    rankDots.slideFrom(values, work.now.points);
  }
  const slide = button("", toggle, "lsq-primary");
  const history = historyButtons(work);
  const [r, rho] = [gauge("r", "of the values"), gauge("rho", "of the ranks")];
  const shortcuts = html("div", { class: "lsq-shortcuts" });
  const table = html("table", { class: "lsq-figures" });
  const problem = html("p", { class: "lsq-message lsq-problem" });
  const element = html(
    "div",
    {},
    shown("slide") && slide,
    html(
      "div",
      { class: "lsq-sides" },
      values.element,
      r.element,
      rho.element,
      grid.element,
      shown("table") && scrollBox("Values and their ranks", table),
      shortcuts,
    ),
    problem,
    html("div", { class: "lsq-row lsq-toolbar" }, editor.buttons, history.element),
    editor.hint,
  );

  function draw() {
    const { now, result } = work;
    const figures = shownFigures(work);
    setText(slide, now.ranked ? "Hide the ranks" : "Slide into ranks");
    history.draw();
    editor.frame();
    editor.draw();
    valueDots.draw(now.points);
    const range = [0.3, now.points.length + 0.7];
    grid.frame(...["x", "y"].map((axis) => ({ range, label: `Rank of ${axis}`, whole: true })));
    grid.draw(`Plot of the ranks. Points: ${figures.ranks.map(pointText).join(", ") || "none"}.`);
    rankDots.draw(figures.ranks);
    r.draw(figures.r);
    rho.draw(figures.rho);
    drawTable(table, now.points, figures.ranks, options.names);
    const line = ({ name, text }) => html("p", {}, `${name}: `, html("b", {}, text));
    show(shortcuts, now.ranked && result.shortcuts?.map(line));
    setText(problem, result.error ?? "");
  }
  return { element, draw };
}
