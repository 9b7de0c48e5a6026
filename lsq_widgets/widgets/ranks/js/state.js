// What RankExplorer shows of the work. Nothing here draws.
import { coefficient, pearson, ranked } from "../../core/js/coefficients.js";
import { formatNumber } from "../../core/js/numbers.js";

/** The name of each point, as in the still picture. */
export const NAMES = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

/** Python's figures, or a preview while they are due. No rank is given away before the slide. */
export function shownFigures({ now, result, fresh }) {
  const reported = fresh ? result : {};
  const r = reported.r ?? coefficient("r", pearson(now.points));
  if (!now.ranked) return { r, rho: { value: null, text: "ρ = ?" }, ranks: [] };
  const ranks = reported.ranks ?? ranked(now.points);
  return { r, rho: reported.rho ?? coefficient("ρ", pearson(ranks)), ranks };
}

/** Points in the very same place share one label, which the first of them carries. */
export function labelsOf(points) {
  const places = points.map(String);
  return places.map((place, i) =>
    places.indexOf(place) < i ? "" : NAMES.filter((_, k) => places[k] === place).join(", "),
  );
}

/** The table's rows, each with a heading and a `{text, tied}` for every point. */
export function tableRows(points, ranks) {
  const row = (heading, numberAt, axis) => ({
    heading,
    cells: points.map((point, i) => ({
      text: numberAt(i) === undefined ? "?" : formatNumber(numberAt(i), 10),
      tied: axis >= 0 && points.some((other, k) => k !== i && other[axis] === point[axis]),
    })),
  });
  const ofAxis = (name, axis) => [
    row(name, (i) => points[i][axis]),
    row(`Rank of ${name}`, (i) => ranks[i]?.[axis], axis),
  ];
  return [...ofAxis("x", 0), ...ofAxis("y", 1)];
}
