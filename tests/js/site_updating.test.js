import assert from "node:assert/strict";
import { test } from "node:test";

import { bringUpToDate, textOf } from "../../lsq_widgets/course/distribution/site/builder/page/updating.js";

const VIEW = "application/vnd.jupyter.widget-view+json";
const ANSWER = { nbgrader: { solution: true, grade_id: "p1" } };

function code(id, source, metadata = {}, outputs = []) {
  return { cell_type: "code", id, source, metadata, outputs, execution_count: null };
}
const book = (...cells) => ({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 });
const given = (published) => bringUpToDate(undefined, published).notebook;
const sources = ({ notebook }) =>
  notebook.cells.map((cell) => (cell.cell_type === "code" ? textOf(cell) : "note"));

test("each side's changes come through, and the student's cells keep their places", () => {
  const mine = given(book(code("a", "1"), code("b", "2"), code("c", "3"), code("d", "4")));
  mine.cells[1].source = "2 mine";
  mine.cells.splice(3, 0, code("own", "own"));
  const update = bringUpToDate(mine, book(code("n", "new"), code("a", "1!"), code("b", "2")));
  assert.deepEqual(sources(update), ["new", "1!", "2 mine", "own"]);
  assert.ok(update.changed && update.displaced);
});

test("an answer keeps its id and its text when its starting text is changed", () => {
  const mine = given(book(code("a", "b = ...", ANSWER)));
  mine.cells[0].source = "b = 0.8";
  const update = bringUpToDate(mine, book(code("a", "slope = ...", ANSWER)));
  const [answer, note] = update.notebook.cells;
  assert.deepEqual([answer.id, answer.source, answer.metadata], ["a", "b = 0.8", ANSWER]);
  assert.match(note.source, / {4}slope = \.\.\./);
});

test("a deleted cell stays deleted, unless it is homework or has been changed since", () => {
  const published = book(code("a", "1"), code("b", "2"), code("c", "...", ANSWER));
  const mine = { ...given(published), cells: [] };
  published.cells[1].source = "2!";
  assert.deepEqual(sources(bringUpToDate(mine, published)), ["2!", "..."]);
});

test("a download from elsewhere, even with no ids, takes the published cells' places", () => {
  const published = book(code("a", "1"), code("b", "...", ANSWER));
  const mine = book(code(undefined, ["1"]), code(undefined, ["b =", " 2"], ANSWER));
  const update = bringUpToDate(mine, published);
  assert.deepEqual(sources(update), ["1", "b = 2"]);
  assert.deepEqual(
    update.notebook.cells.map((cell) => cell.id),
    ["a", "b"],
  );
  assert.ok(!update.changed);
});

test("an answer cell that the instructor makes again is still one cell, with the answer", () => {
  const mine = given(book(code("a", "1"), code("old", "b = ...", ANSWER)));
  const published = book(code("a", "1"), code("new", "b = ...", ANSWER));
  const cellsOf = (update) => update.notebook.cells.map(({ id, source }) => [id, source]).slice(1);
  assert.deepEqual(cellsOf(bringUpToDate(mine, published)), [["new", "b = ..."]]);
  mine.cells[1].source = "b = 0.8";
  assert.deepEqual(cellsOf(bringUpToDate(mine, published)), [["new", "b = 0.8"]]);
  // The same holds for an upload from Binder, which does not say what it was given.
  const upload = { ...mine, metadata: {} };
  assert.deepEqual(cellsOf(bringUpToDate(upload, published)), [["new", "b = 0.8"]]);
  published.cells[1].source = "slope = ...";
  assert.deepEqual(sources(bringUpToDate(mine, published)), ["1", "b = 0.8", "note"]);
});

test("answers follow their grade_id, and a student's copy of one does not take its place", () => {
  const OTHER = { nbgrader: { solution: true, grade_id: "p2" } };
  const published = book(code("a", "...", ANSWER), code("b", "...", OTHER));
  const mine = given(published);
  mine.cells = [code("copy", "try", ANSWER), code("a", "one", ANSWER), code("b", "two", OTHER)];
  const [, first] = bringUpToDate(mine, published).notebook.cells;
  assert.deepEqual([first.id, first.source], ["a", "one"]);
  mine.cells.shift();
  const swapped = book(code("b", "...", ANSWER), code("a", "...", OTHER));
  assert.deepEqual(sources(bringUpToDate(mine, swapped)), ["one", "two"]);
});

test("a widget that has died gives way to its stored picture", () => {
  const picture = { data: { "image/png": "…" } };
  const published = book(code("a", "Quiz()", {}, [picture]), code("b", "Quiz()", {}, [picture]));
  const mine = given(published);
  for (const cell of mine.cells) cell.outputs = [{ data: { [VIEW]: {}, "text/plain": "A quiz" } }];
  mine.cells[1].source = "Quiz(2)";
  const outputs = bringUpToDate(mine, published).notebook.cells.map((cell) => cell.outputs);
  assert.deepEqual(outputs, [[picture], [{ data: { "text/plain": "A quiz" } }]]);
});

test("over any run of edits, all that was typed or published is there, once", () => {
  let seed = 1;
  const below = (n) => (seed = (seed * 48271) % 2147483647) % n;
  function edit(cells, text) {
    const [at, how] = [below(cells.length), below(3)];
    if (how === 0) cells.splice(at, 0, code(text, text, below(4) ? {} : ANSWER));
    else if (how === 1) cells[at].source = text;
    else cells.splice(below(cells.length), 0, ...cells.splice(at, 1));
  }
  for (let trial = 0; trial < 200; trial++) {
    const published = book(...["a", "b", "c"].map((id) => code(id, id, below(3) ? {} : ANSWER)));
    let mine = given(published);
    for (let round = 0; round < 6; round++) {
      edit(mine.cells, `mine ${round}`);
      edit(published.cells, `theirs ${round}`);
      if (!below(3) && published.cells.length > 1) published.cells.splice(below(2), 1);
      const typed = mine.cells.map(textOf).filter((text) => text.startsWith("mine"));
      mine = bringUpToDate(mine, published).notebook;
      const texts = mine.cells.map(textOf);
      for (const text of typed) assert.equal(texts.filter((each) => each === text).length, 1);
      const ids = mine.cells.map((cell) => cell.id);
      assert.equal(new Set(ids).size, ids.length);
      for (const { id } of published.cells) assert.ok(ids.includes(id));
      const again = bringUpToDate(mine, published);
      assert.deepEqual([again.notebook, again.changed, again.displaced], [mine, false, false]);
    }
  }
});
