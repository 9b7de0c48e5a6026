// What CorrelationExplorer's button does to the work, and what is to be shown. Nothing here draws.
import { coefficient, pearson } from "../../core/js/coefficients.js";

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
