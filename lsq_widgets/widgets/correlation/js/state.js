// What CorrelationExplorer's button does to the work, and what is to be shown. Nothing here draws.
import { coefficient, pearson, swapped, toHundredths, twoPlaces } from "../../core/js/coefficients.js";
import { bestLine, fitEquation, sum } from "../../core/js/line_math.js";
import { formatNumber } from "../../core/js/numbers.js";

export const isRevealed = ({ now, options }) =>
  !options.show.includes("guess") || now.cloud in now.guesses;

/** The main button's label, and the changes that it makes: none after the last cloud. */
export function nextStep(work) {
  const { now } = work;
  if (!isRevealed(work)) {
    return { label: "Show r", changes: { guesses: { ...now.guesses, [now.cloud]: now.slider } } };
  }
  const cloud = now.cloud + 1;
  const points = now.clouds[cloud];
  const label = now.clouds.length > 1 ? "Next cloud" : "Show r";
  return { label, changes: points && { cloud, points, slider: 0 } };
}

export function shownR(work) {
  if (!isRevealed(work)) return { value: null, text: "r = ?" };
  return (work.fresh && work.result.r) || coefficient("r", pearson(work.now.points));
}

/** A guess is judged on the cloud as it was dealt, whatever has been dragged since. */
export function verdict({ clouds, cloud, points, guesses }) {
  const miss = (key) => Math.abs(guesses[key] - toHundredths(pearson(clouds[key])));
  const guessed = Object.keys(guesses);
  let text = miss(cloud) > 1e-9 ? `Your guess was ${twoPlaces(miss(cloud))} away.` : "Your guess was exactly right.";
  if (String(points) !== String(clouds[cloud])) {
    text = `At the start, ${coefficient("r", pearson(clouds[cloud])).text}. ${text}`;
  }
  if (guessed.length < 2) return text;
  return `${text} Your average miss over ${guessed.length} clouds is ${twoPlaces(sum(guessed, miss) / guessed.length)}.`;
}

/** The sum of the products in words, and a rectangle from the means for each one. */
export function products(points, [across, up]) {
  const { meanX, meanY, sxy, products: all } = bestLine(points);
  // A point that is level with a mean has no product, whatever rounding says.
  const dust = 1e-12 * sum(all, Math.abs);
  const products = all.map((product) => (Math.abs(product) > dust ? product : 0));
  const mark = (shape, style, ...points) => ({ shape, style, points });
  const marks = [
    mark("curve", "trend", ...across.map((x) => [x, meanY])),
    mark("curve", "trend", ...up.map((y) => [meanX, y])),
  ];
  const labels = [[[meanX, up[1]], "x̄", { dy: 22 }], [[across[0], meanY], "ȳ"]];
  for (const [i, [x, y]] of points.entries()) {
    if (!products[i]) continue;
    const [style, sign] = products[i] > 0 ? ["points", "+"] : ["fit", "−"];
    marks.push(mark("patch", style, [meanX, meanY], [x, meanY], [x, y], [meanX, y]));
    labels.push([[x, y], sign]);
  }
  const total = (sign) => formatNumber(sum(products, (product) => Math.max(0, sign * product)));
  return { marks, labels, text: `Sum of products = ${total(1)} − ${total(-1)} = ${formatNumber(sxy)}` };
}

/** Both regression lines. That of x on y is the usual one, with the axes swapped. */
export function regressionLines(points, [across, up]) {
  function fitted(name, style, pairs, range) {
    const line = bestLine(pairs);
    return { name, style, equation: fitEquation(pairs, line), points: range.map((x) => [x, line.at(x)]) };
  }
  const turned = fitted("x on y", "guess", swapped(points), up);
  const equation = turned.equation.replace("x", "y").replace("ŷ", "x̂");
  return [fitted("y on x", "fit", points, across), { ...turned, equation, points: swapped(turned.points) }];
}
