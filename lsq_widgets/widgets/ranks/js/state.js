// What RankExplorer shows of the work. Nothing here draws.
import { coefficient, pearson, ranked, twoPlaces } from "../../core/js/coefficients.js";
import { sum } from "../../core/js/line_math.js";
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

/** ρ from Σd², without and with the correction for ties. Each is a name and a value. */
export function shortcuts(ranks) {
  const n = ranks.length;
  const squares = sum(ranks, ([x, y]) => (x - y) ** 2);
  // T adds (t³ − t)/12 for each t tied values, which is just what the tie takes from Σ rank².
  const correction = (n * (n + 1) * (2 * n + 1)) / 3 - sum(ranks.flat(), (rank) => rank ** 2);
  const rho = (total) => twoPlaces(1 - (6 * total) / (n ** 3 - n));
  return [
    [`Shortcut, with Σd² = ${formatNumber(squares, 8)}`, rho(squares)],
    [`Corrected, with T = ${formatNumber(correction, 8)}`, rho(squares + correction)],
  ];
}

/** Points in the very same place share one label, which the first of them carries. */
export function labelsOf(points) {
  const places = points.map(String);
  return places.map((place, i) =>
    places.indexOf(place) < i ? "" : NAMES.filter((_, k) => places[k] === place).join(", "),
  );
}

/** The table's rows, each a heading and then a cell for every point. `markTied` gives a tie's cell. */
export const tableRows = (points, ranks, markTied) =>
  ["x", "y"].flatMap((name, axis) => {
    const values = points.map((point) => point[axis]);
    function rank(value, i) {
      const text = `${ranks[i]?.[axis] ?? "?"}`;
      return values.indexOf(value) < values.lastIndexOf(value) ? markTied(text) : text;
    }
    return [
      [name, ...values.map((value) => formatNumber(value, 10))],
      [`Rank of ${name}`, ...values.map(rank)],
    ];
  });
