// What IntervalBench's controls do to the work, and what is to be drawn. Nothing here draws.

export const canRepeat = ({ count }, { mostRepeats }) => count < mostRepeats;

export const repeated = ({ count }, times, { mostRepeats }) => ({
  count: Math.min(mostRepeats, count + times),
});

/** The rule stays, and so does the number of readings: only the luck is new. */
export const restarted = (chance) => ({ seed: Math.floor(chance * 2 ** 31), count: 1 });

/** The experiments' numbers that the plot spans: it fills from the left, and then scrolls. */
export function numbersShown(intervals, { mostDrawn }) {
  const first = intervals[0].number;
  return [first - 1, first + mostDrawn];
}

/** Each interval as a stem `[number, low, high]` and a centre `[number, slope]`, by its fate. */
export function marksOf(intervals) {
  const marks = (chosen) => ({
    stems: chosen.map(({ number, low, high }) => [number, low, high]),
    centres: chosen.map(({ number, slope }) => [number, slope]),
  });
  return {
    hits: marks(intervals.filter(({ hit }) => hit)),
    misses: marks(intervals.filter(({ hit }) => !hit)),
  };
}

export function describe({ name, intervals }) {
  const missed = intervals.filter(({ hit }) => !hit).map(({ number }) => number);
  const [first, last] = [intervals[0].number, intervals.at(-1).number];
  const which = first === last ? `experiment ${first}` : `experiments ${first} to ${last}`;
  return `The slope ${name}, for ${which}. Missing the true slope: ${missed.join(", ") || "none"}.`;
}
