// RankExplorer: the values with their r, beside the ranks with their ρ.
import { editablePoints, gauge } from "../../core/js/coefficient_parts.js";
import { button, figuresTable, html, row, scrollBox, setText, svg } from "../../core/js/dom.js";
import { Plot } from "../../core/js/plot.js";
import { labelsOf, NAMES, shortcuts, shownFigures, tableRows } from "./state.js";

const SLIDE = { duration: 1400, easing: "ease-in-out", fill: "backwards" };
const STAGGER_MS = 700;

const placed = (plot, [x, y], [dx, dy] = [0, 0]) =>
  `translate(${plot.x(x) + dx}px, ${plot.y(y) + dy}px)`;

/** Each point keeps its own element from one drawing to the next, so that it is seen to move. */
function namedDots(plot, style) {
  const group = svg("g", `lsq-${style}`);
  plot.picture.append(group);
  const dot = () =>
    svg(
      "g",
      {},
      svg("circle", { class: "lsq-dots", r: 6 }),
      svg("text", { class: "lsq-label", x: -11, y: -12, "text-anchor": "middle" }),
    );
  function draw(points) {
    while (group.children.length > points.length) group.lastChild.remove();
    for (const [i, label] of labelsOf(points).entries()) {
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

function ranksTable({ points, ranks }) {
  const rows = tableRows(points, ranks, (text) => html("mark", {}, text));
  const caption = rows.flat().some((cell) => cell instanceof Element) && "Boxed ranks are tied.";
  return figuresTable("lsq-rank-table", caption, ["Point", ...NAMES.slice(0, points.length)], rows);
}

export default function build(work) {
  const shown = (name) => work.options.show.includes(name);
  const [values, grid] = [new Plot("data", "Values"), new Plot("ranks", "Ranks")];
  const editor = editablePoints(work, values);
  const [valueDots, rankDots] = [namedDots(values, "points"), namedDots(grid, "rho")];
  function toggle() {
    work.commit({ ranked: !work.now.ranked });
    rankDots.slideFrom(values, work.now.points);
  }
  const label = () => (work.now.ranked ? "Hide the ranks" : "Slide into ranks");
  const shortcut = ([name, text]) => html("p", {}, `${name}: `, html("b", {}, text));
  const element = [
    row(shown("slide") && button(label, toggle, "lsq-primary")),
    html(
      "div",
      "lsq-sides",
      values.element,
      gauge("r", "of the values"),
      gauge("rho", "of the ranks"),
      grid.element,
      shown("table") && scrollBox("Values and their ranks", ranksTable),
      html("div", "lsq-shortcuts", (scene) => scene.spoken.map(shortcut)),
    ),
    editor.below,
  ];

  function draw() {
    const { points } = work.now;
    const { r, rho, ranks } = shownFigures(work);
    editor.frame();
    values.draw(values.describe(points));
    valueDots.draw(points);
    const rankAxis = (label) => ({ range: [0.3, points.length + 0.7], label, whole: true });
    grid.frame(rankAxis("Rank of x"), rankAxis("Rank of y"));
    grid.draw(grid.describe(ranks));
    rankDots.draw(ranks);
    const spoken = shown("shortcuts") && rho.value !== null ? shortcuts(ranks) : [];
    return { r, rho, points, ranks, summary: [r.text, rho.text], spoken };
  }
  return { element, draw, needsPython: false };
}
