// Expected values are the syllabus's checked ones, or worked by hand.
import assert from "node:assert/strict";
import test from "node:test";
import { axesHolding, snap, stepAlong } from "../../lsq_widgets/widgets/core/js/axes.js";
import {
  coefficient,
  pearson,
  ranked,
} from "../../lsq_widgets/widgets/core/js/coefficients.js";
import { nextStep, products, shownR, verdict } from "../../lsq_widgets/widgets/correlation/js/state.js";
import {
  labelsOf,
  shownFigures,
  tableRows,
} from "../../lsq_widgets/widgets/ranks/js/state.js";

const pairs = (x, y) => x.map((value, i) => [value, y[i]]);
const EXAMPLE = pairs([1, 2, 3, 4, 5], [2, 4, 5, 4, 5]);
const FALLING = pairs([1, 2, 3], [9, 5, 1]);
const near = (got, wanted) => assert.ok(Math.abs(got - wanted) < 1e-6, `${got} is not ${wanted}`);

test("r and ρ are right, on timestamps too, and undefined for a constant", () => {
  near(pearson(EXAMPLE), 0.774597);
  near(pearson(EXAMPLE.map(([x, y]) => [x + 1.7e12, -y])), -0.774597);
  near(pearson(ranked(EXAMPLE)), 0.737865);
  for (const points of [pairs([1, 2], [3, 3]), pairs([3, 3], [1, 2]), [[1, 1]]])
    assert.equal(coefficient("r", pearson(points)).text, "r is undefined");
});

test("a coefficient is rounded as by hand, and only a perfect one equals 1", () => {
  const texts = [0.625, -0.145, -0.004, 0.996, -1].map((value) => coefficient("r", value).text);
  assert.deepEqual(texts, ["r = 0.63", "r = −0.15", "r = 0.00", "r ≈ 1.00", "r = −1.00"]);
});

test("each cloud is guessed before its r is shown, and the last has no next", () => {
  const options = { show: ["guess"] };
  let now = { clouds: [EXAMPLE, FALLING], cloud: 0, points: EXAMPLE, slider: 0.5, guesses: {} };
  const seen = [];
  for (let step = nextStep({ now, options }); step.changes; step = nextStep({ now, options })) {
    now = { ...now, ...step.changes };
    // Python's answer is still the one before.
    const result = { r: { text: "stale" } };
    seen.push([step.label, shownR({ now, options, result, fresh: false }).text]);
  }
  assert.deepEqual(
    seen,
    pairs(["Show r", "Next cloud", "Show r"], ["r = 0.77", "r = ?", "r = −1.00"]),
  );
  assert.deepEqual(now.guesses, { 0: 0.5, 1: 0 });
});

test("Python's figures replace the preview, and none is shown before the slide", () => {
  const result = { r: { text: "its r" }, rho: { text: "its ρ" }, ranks: [[1, 1]] };
  const shown = (isRanked, fresh) =>
    shownFigures({ now: { points: EXAMPLE, ranked: isRanked }, result, fresh });
  assert.deepEqual(shown(true, true), result);
  assert.equal(shown(true, false).rho.text, "ρ = 0.74");
  assert.deepEqual([shown(false, true).rho.text, shown(false, true).ranks], ["ρ = ?", []]);
});

test("a guess is judged on the cloud as it was dealt", () => {
  const now = { clouds: [EXAMPLE, FALLING], cloud: 0, points: EXAMPLE, guesses: { 0: 0.77 } };
  assert.equal(verdict(now), "Your guess was exactly right.");
  assert.equal(
    verdict({ ...now, cloud: 1, points: [...FALLING, [9, 9]], guesses: { 0: 0.77, 1: -0.7 } }),
    "At the start, r = −1.00. Your guess was 0.30 away. Your average miss over 2 clouds is 0.15.",
  );
});

test("products are drawn by their sign", () => {
  const { marks, labels, text } = products(pairs([0, 1, 2, 3, 4], [0, 3, 9, 1, -3]), [[0, 9], [0, 9]]);
  const positive = marks.filter(({ style }) => style === "points").flatMap(({ points }) => points);
  assert.deepEqual(positive, pairs([2, 0, 0, 2], [2, 2, 0, 0]));
  assert.deepEqual(labels.map(([, sign]) => sign), ["x̄", "ȳ", "+", "−", "−", "−"]);
  assert.equal(text, "Sum of products = 4 − 12 = −8");
});

test("the axes stretch only for a point at their edge", () => {
  const axes = [{ range: [0, 100] }, { range: [0, 100] }];
  assert.deepEqual(axesHolding([[50, 100]], axes), [{ range: [0, 100] }, { range: [0, 104] }]);
});

test("whole numbers stay whole, and a key always moves them", () => {
  assert.equal(stepAlong({ range: [0, 10], whole: true }, 100), 1);
  assert.equal(stepAlong({ range: [0, 10] }, 100), 0.1);
  assert.equal(stepAlong({ range: [0, 1000], whole: true }, 400), 5);
  assert.deepEqual([snap(-0.2, 1), snap(2.6, 1)], [0, 3]);
});

test("tied ranks are marked, and points in one place share a label", () => {
  const marked = tableRows(EXAMPLE, ranked(EXAMPLE), (text) => `[${text}]`).at(-1);
  assert.equal(marked.join(" "), "Rank of y 1 [2.5] [4.5] [2.5] [4.5]");
  assert.deepEqual(labelsOf(pairs([1, 2, 1], [1, 2, 1])), ["A, C", "B", ""]);
});
