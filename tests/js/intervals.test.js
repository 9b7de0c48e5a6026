import assert from "node:assert/strict";
import { test } from "node:test";
import {
  canRepeat,
  describe,
  marksOf,
  numbersShown,
  repeated,
  restarted,
} from "../../lsq_widgets/widgets/intervals/js/state.js";

const OPTIONS = { mostRepeats: 100, mostDrawn: 40 };
const HIT = { number: 7, slope: 2.1, low: 1.8, high: 2.4, hit: true };
const MISS = { number: 8, slope: 2.5, low: 2.3, high: 2.7, hit: false };

test("repeats add up, and stop at the limit", () => {
  assert.deepEqual(repeated({ count: 1 }, 20, OPTIONS), { count: 21 });
  assert.deepEqual(repeated({ count: 90 }, 20, OPTIONS), { count: 100 });
  assert.equal(canRepeat({ count: 99 }, OPTIONS), true);
  assert.equal(canRepeat({ count: 100 }, OPTIONS), false);
});

test("a new run changes only the luck and the count, with a seed that NumPy takes", () => {
  assert.deepEqual(restarted(0), { seed: 0, count: 1 });
  assert.deepEqual(restarted(1 - 2 ** -53), { seed: 2 ** 31 - 1, count: 1 });
});

test("the plot has room for every interval, and keeps its width as it fills", () => {
  assert.deepEqual(numbersShown([{ number: 1 }], OPTIONS), [0, 41]);
  assert.deepEqual(numbersShown([{ number: 61 }, { number: 100 }], OPTIONS), [60, 101]);
});

test("hits and misses are drawn apart, as Python judged them", () => {
  assert.deepEqual(marksOf([HIT, MISS]), {
    hits: { stems: [[7, 1.8, 2.4]], centres: [[7, 2.1]] },
    misses: { stems: [[8, 2.3, 2.7]], centres: [[8, 2.5]] },
  });
});

test("a screen reader is told which experiments missed", () => {
  const name = "± 2 standard errors";
  assert.match(describe({ name, intervals: [HIT, MISS] }), /experiments 7 to 8\. .*slope: 8\.$/);
  assert.match(describe({ name, intervals: [HIT] }), /experiment 7\. .*slope: none\.$/);
});
