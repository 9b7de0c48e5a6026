// What CorrelationExplorer's button does to the work, and what is to be shown. Nothing here draws.
import { bestLine } from "../../core/js/line_math.js";
import { coefficient, pearson, swapped } from "../../core/js/coefficients.js";

export const isRevealed = ({ cloud, guesses }, { show }) =>
  !show.includes("guess") || cloud in guesses;

/** The main button's label, and the changes that it makes: none after the last cloud. */
export function nextStep(now, options) {
  if (!isRevealed(now, options)) {
    return { label: "Show r", changes: { guesses: { ...now.guesses, [now.cloud]: now.slider } } };
  }
  const cloud = now.cloud + 1;
  const points = now.clouds[cloud];
  const label = now.clouds.length > 1 ? "Next cloud" : "Show r";
  return { label, changes: points && { cloud, points, slider: 0 } };
}

export function shownR({ now, options, result, fresh }) {
  if (!isRevealed(now, options)) return { value: null, text: "r = ?" };
  return (fresh && result.r) || coefficient("r", pearson(now.points));
}

/** Each point's rectangle, from the means out to the point, by the sign of its product. */
export function productsOf(points) {
  const means = [0, 1].map((i) => points.reduce((sum, point) => sum + point[i], 0) / points.length);
  const withSign = (sign) => points.filter(([x, y]) => sign * (x - means[0]) * (y - means[1]) > 0);
  return { means, plus: withSign(1), minus: withSign(-1) };
}

/** The ends of the line of y on x, and of the line of x on y; none for a line that has no slope. */
export function bothLines(points, xRange, yRange) {
  const ends = (line, range) => (line ? range.map((at) => [at, line.at(at)]) : []);
  return [ends(bestLine(points), xRange), swapped(ends(bestLine(swapped(points)), yRange))];
}
