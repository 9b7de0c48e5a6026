import assert from "node:assert/strict";
import test from "node:test";

import { merge } from "../../lsq_widgets/widgets/core/js/merge.js";

/** "1,2 3,4" is a table of two rows. */
const rows = (text) => text.split(" ").map((row) => row.split(","));

for (const [name, base, one, other, expected] of [
  ["cells of two rows", "1,2 3,4", "9,2 3,4", "1,2 3,8", "9,2 3,8"],
  ["cells of one row", "1,2 3,4", "9,2 3,4", "1,8 3,4", "9,8 3,4"],
  ["a row's cells that trade places", "1,2,5", "2,1,5", "1,2,6", "2,1,6"],
  ["an edit below a deleted row", "1,2 3,4 5,6", "3,4 5,6", "1,2 3,4 5,7", "3,4 5,7"],
  ["an edit in a deleted row", "1,2 3,4", "3,4", "1,9 3,4", "1,9 3,4"],
  ["a row out and a row in", "1,2 3,4 5,6", "3,4 5,6 7,8", "1,2 3,9 5,6", "3,9 5,6 7,8"],
  ["a new column", "1,2 3,4", "1,2, 3,4,", "1,2 3,5", "1,2, 3,5,"],
  ["an edit in a deleted column", "1,2,3", "1,3", "1,7,3", "1,3"],
  ["blank rows", ", , ,", "1,2 , ,", ", , 5,6", "1,2 , 5,6"],
  ["the same new row", "1,2", "1,2 3,4", "1,2 3,4", "1,2 3,4"],
]) {
  test(`either way round, it keeps ${name}`, () => {
    assert.deepEqual(merge(rows(base), rows(one), rows(other)), rows(expected));
    assert.deepEqual(merge(rows(base), rows(other), rows(one)), rows(expected));
  });
}

test("rows added to both are all kept, the older first", () => {
  assert.deepEqual(merge(rows("1,2"), rows("1,2 3,4"), rows("1,2 5,6")), rows("1,2 3,4 5,6"));
});

test("a quiz keeps every answer, and the earlier try stays the first", () => {
  const older = { at: 2, tries: { q1: ["wrong"], q2: ["a"] } };
  const newer = { at: 3, tries: { q1: ["right"], q3: ["b"] } };
  assert.deepEqual(merge({ at: 0, tries: {} }, older, newer), {
    at: 3,
    tries: { q1: ["wrong", "right"], q2: ["a"], q3: ["b"] },
  });
});

test("null is a value, and a key that one side removed stays removed", () => {
  assert.deepEqual(merge({ a: 2, b: 1 }, { a: null, b: 1 }, { a: 2 }), { a: null });
});
