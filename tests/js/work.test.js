import assert from "node:assert/strict";
import test from "node:test";
import { verdict } from "../../lsq_widgets/widgets/correlation/js/state.js";
import { newFolder, newStorage, newTab, run } from "./kernel.js";

const TABLE = "DataTable([1, 3], [2, 4])";

function type(work, row, column, text, gesture) {
  const { rows } = work.now;
  work.commit({ rows: rows.with(row, rows[row].with(column, text)) }, gesture);
}
const cells = ({ rows }) => rows.join(" ");

/** In the grid, and in the points that Python drew. */
function assertAllShow(expected, ...works) {
  for (const work of works) {
    assert.equal(cells(work.now), expected);
    assert.ok(work.fresh);
    assert.equal(work.result.points.join(" "), expected);
  }
}

/** `show(code)` runs the one cell of a notebook that is open in one tab. */
function notebook(tab = newTab(), folder = newFolder()) {
  return async (code, cell) => {
    const widget = await run(code, { folder, cell });
    const work = widget.open(tab);
    await widget.deliver();
    return [work, widget];
  };
}

test("one change is in flight at a time, and carries only the rows that changed", async () => {
  const [work, widget] = await notebook()(TABLE);
  for (const text of ["5", "56", "567"]) type(work, 1, 0, text);
  assert.equal(widget.inbox.length, 1);
  await widget.step();
  assert.deepEqual(JSON.parse(widget.inbox[0].text).splice, { rows: [1, 2, [["567", "4"]]] });
  await widget.deliver();
  assertAllShow("1,2 567,4", work);
});

test("a drag, or the typing in one box, is one step to undo and to redo", async () => {
  const [work] = await notebook()(TABLE);
  for (const text of ["5", "56"]) type(work, 0, 0, text, "box");
  for (const degree of [3, 4]) work.preview({ degree });
  work.commit();
  work.undo();
  assert.deepEqual([work.now.degree, cells(work.now)], [2, "56,2 3,4"]);
  work.undo();
  assert.deepEqual([work.canUndo, cells(work.now)], [false, "1,2 3,4"]);
  work.undo();
  work.redo();
  work.redo();
  assert.deepEqual([work.now.degree, cells(work.now)], [4, "56,2 3,4"]);
});

test("Undo takes back the last change to the data, after the cell is run again too", async () => {
  const show = notebook();
  const [first] = await show(TABLE);
  type(first, 0, 0, "7");
  for (const _press of [1, 2]) first.commit({ rows: [["", ""]] });
  first.commit({ working: false });
  const [work, widget] = await show(TABLE);
  work.undo();
  await widget.deliver();
  assertAllShow("7,2 3,4", work);
  assert.deepEqual([work.now.working, work.replaced], [false, []]);
});

for (const where of ["disk", "browser"]) {
  test(`when the starting data change under entries kept in the ${where}, both are offered`, async () => {
    // On Binder each launch has new files, and the same store in the browser.
    const [storage, folder] = [newStorage(), newFolder()];
    async function show(code) {
      const widget = await run(code, where === "disk" ? { folder } : { binder: "made-up/course" });
      const work = widget.open(newTab(where === "disk" ? newStorage() : storage));
      await widget.deliver();
      return [work, widget];
    }
    let [work, widget] = await show(TABLE);
    type(work, 0, 0, "7");
    await widget.deliver();

    for (const _reload of [1, 2]) {
      [work, widget] = await show("DataTable([1, 3], [2, 5], sigma=0.5)");
      assertAllShow("7,2 3,4", work);
      assert.ok(work.startChanged);
    }
    work.reset();
    await widget.deliver();
    assertAllShow("1,2,0.5 3,5,0.5", work);
    assert.ok(!work.startChanged);
    work.undo();
    work.acceptStart();
    await widget.deliver();
    [work] = await show("DataTable([1, 3], [2, 5], sigma=0.5)");
    assertAllShow("7,2 3,4", work);
    assert.ok(!work.startChanged);
  });
}

test("entries are offered when their cell gets a new id, until the student chooses", async () => {
  const show = notebook();
  const [first, widget] = await show(TABLE);
  type(first, 0, 0, "7");
  await widget.deliver();
  assert.deepEqual((await show("DataTable([1, 3], [2, 9])", "unlike"))[0].replaced, []);

  const [declined] = await show(TABLE, "copy");
  assert.deepEqual([declined.now, ...declined.replaced].map(cells), ["1,2 3,4", "7,2 3,4"]);
  declined.dismissReplaced();
  assert.deepEqual((await show(TABLE, "copy"))[0].replaced, []);

  await show(TABLE, "split");
  const [work, next] = await show(TABLE, "split");
  assert.equal(work.replaced.length, 1);
  work.bringBack();
  await next.deliver();
  assertAllShow("7,2 3,4", work);
});

for (const hasOwnEntries of [true, false]) {
  test(`a change of view does not make old data the newer (entries: ${hasOwnEntries})`, async () => {
    const folder = newFolder();
    const [stale, first] = await notebook(newTab(), folder)(TABLE);
    if (hasOwnEntries) type(stale, 0, 0, "7");
    await first.deliver();
    const [other, second] = await notebook(newTab(), folder)(TABLE);
    other.commit({ rows: ["10,20", "30,40"].map((row) => row.split(",")) });
    await second.deliver();
    await new Promise((resolve) => setTimeout(resolve, 5));
    stale.commit({ working: !stale.now.working });
    await first.deliver();
    assertAllShow("10,20 30,40", stale, other);
    assert.deepEqual(stale.replaced.map(cells), hasOwnEntries ? ["7,2 3,4"] : []);
  });
}

test("what the student has not changed follows the cell's code, with no question", async () => {
  const show = notebook();
  const [first, widget] = await show(TABLE);
  first.commit({ predictAt: "9" });
  await widget.deliver();
  const [work] = await show("DataTable([1, 3], [2, 5], family='origin')");
  assertAllShow("1,2 3,5", work);
  assert.deepEqual([work.now.predictAt, work.now.family, work.startChanged], ["9", "origin", false]);
});

test("a student's own line stays the same line when the points are corrected", async () => {
  const show = notebook();
  const [first, widget] = await show("FitExplorer([1, 2, 3], [2, 4, 5])");
  first.commit({ guess: [5, 2] });
  await widget.deliver();
  const [work, next] = await show("FitExplorer([1, 2, 30], [2, 4, 5])");
  assert.deepEqual(await next.read("[widget.guess, widget.x]"), [
    [1, 2],
    [1, 2, 30],
  ]);
  assert.equal(work.result.guess.equation, "ŷ = 1 + 2x");
});

test("a guess at r is judged on the points that it was made for", async () => {
  const show = notebook();
  const [first, widget] = await show("CorrelationExplorer([1, 2, 3], [2, 4, 6])");
  first.commit({ guesses: { 0: 1 } });
  await widget.deliver();
  const [work] = await show("CorrelationExplorer([1, 2, 3], [2, 4, 1])");
  assert.deepEqual([work.startChanged, verdict(work.now)], [true, "Your guess was exactly right."]);
});

test("a practice problem stays with its entries when the cell asks for another subject", async () => {
  const show = notebook();
  const [first, widget] = await show("Practice()");
  const total = String(first.now.problem.x.reduce((sum, x) => sum + x));
  first.commit({ entries: { sum_x: total } });
  await widget.deliver();
  const [work] = await show("Practice('spearman')");
  assert.ok(work.startChanged && work.result.checks.sum_x.right);
});

test("a table replaced in one browser while another edits one y gives no mixed point", async () => {
  const widget = await run(TABLE);
  const [one, other] = [widget.open(), widget.open()];
  const pasted = ["10,20", "30,40"].map((row) => row.split(","));
  one.commit({ rows: pasted });
  type(other, 1, 1, "9");
  await widget.deliver();
  const shown = cells(one.now);
  assertAllShow(shown, one, other);
  const [loser, own] = shown === "1,2 3,9" ? [one, "10,20 30,40"] : [other, "1,2 3,9"];
  assert.deepEqual([shown, own].sort(), ["1,2 3,9", "10,20 30,40"]);
  assert.equal(cells(loser.replaced[0]), own);
  loser.undo();
  await widget.deliver();
  assertAllShow(own, one, other);
});

test("of edits that tabs make in one millisecond, each is shown or offered", async (t) => {
  const [widget, storage] = [await run(TABLE), newStorage()];
  const tabs = [0, 1].map(() => widget.open(newTab(storage)));
  const frozen = Date.now();
  t.mock.method(Date, "now", () => frozen);
  for (let round = 0; round < 5000; round++) {
    const texts = [`${round}.1`, `${round}.2`];
    for (const [i, tab] of tabs.entries()) type(tab, 0, 0, texts[i]);
    for (const tab of tabs) tab.readBrowser();
    assert.equal(tabs[0].now.stamp, tabs[1].now.stamp);
    for (const [i, tab] of tabs.entries()) {
      assert.ok([tab.now, ...tab.replaced].some((version) => version?.rows[0][0] === texts[i]));
    }
  }
});

test("a tab that slept through the edit of a tab now closed offers that edit", async () => {
  const [storage, folder] = [newStorage(), newFolder()];
  const [[closed], [sleeper]] = [
    await notebook(newTab(storage), folder)(TABLE),
    await notebook(newTab(storage), folder)(TABLE),
  ];
  type(closed, 0, 0, "7");
  await new Promise((resolve) => setTimeout(resolve, 5));
  type(sleeper, 1, 1, "9");
  assert.deepEqual([sleeper.now, ...sleeper.replaced].map(cells), ["1,2 3,9", "7,2 3,4"]);
});

test("work erased while Python was away does not come back from Python's file", async () => {
  const [tab, folder] = [newTab(), newFolder()];
  const storage = tab.localStorage;
  const [work, first] = await notebook(tab, folder)(TABLE);
  type(work, 0, 0, "777.5");
  await first.deliver();
  storage["lsq_widgets:another course:cell-1"] = "kept";
  work.model.comm_live = false;
  assert.equal(await work.eraseAll(), false);
  assert.equal(work.canUndo, false);
  assert.doesNotMatch(JSON.stringify(storage), /777\.5/);
  assert.match(JSON.stringify(storage), /kept/);

  const second = await run(TABLE, { folder });
  const next = second.open(newTab(storage));
  assert.deepEqual(next.result, {});
  await second.deliver();
  assertAllShow("1,2 3,4", next);
  assert.ok(!next.canUndo && !next.replaced.length);
  assert.equal(cells((await run(TABLE, { folder })).work), "1,2 3,4");

  type(next, 0, 0, "8");
  const [later] = await notebook(newTab(storage), folder)(TABLE);
  assertAllShow("8,2 3,4", later);
});

test("Undo cannot bring back what was erased from another cell's widget", async () => {
  const show = notebook();
  const [[table], [other, widget]] = [await show(TABLE), await show(TABLE, "other")];
  for (const text of ["7", "8"]) type(table, 0, 0, text);
  other.eraseAll();
  await widget.deliver();
  const [work] = await show(TABLE);
  assert.deepEqual([work.canUndo, cells(work.now)], [false, "1,2 3,4"]);
});

test("a browser that keeps nothing says so, and Python still has the work", async () => {
  const tab = {
    get localStorage() {
      throw new Error("Access is denied.");
    },
  };
  const [work, widget] = await notebook(tab)(TABLE);
  type(work, 0, 0, "7");
  await widget.deliver();
  assert.equal(work.browser.kept, false);
  assertAllShow("7,2 3,4", work);
});

test("with no cell id the widget works, and knows that it saves nothing", async () => {
  const [work, widget] = await notebook()(TABLE, null);
  type(work, 0, 0, "7");
  await widget.deliver();
  assertAllShow("7,2 3,4", work);
  assert.ok(work.hasEntries && !work.browser);
});

test("messages that the kernel drops are noticed: a change is sent again", async (t) => {
  const [work, widget] = await notebook()(TABLE);
  type(work, 0, 0, "7");
  const reply = work.request("work");
  widget.inbox.length = 0;
  const later = Date.now() + 5000;
  t.mock.method(Date, "now", () => later);
  work.python.watch();
  assert.deepEqual(work.result, {});
  await widget.deliver();
  assert.equal((await reply).lost, true);
  assertAllShow("7,2 3,4", work);
});

test("a request settles when the kernel goes, and at once if it has gone", async () => {
  const [work] = await notebook()(TABLE);
  const reply = work.request("work");
  work.model.widget_manager.kernel.status = "restarting";
  work.python.watch();
  assert.equal((await reply).lost, true);
  assert.equal((await work.request("work")).lost, true);
});

test("a long message arrives whole, in parts that split no character", async () => {
  const [work, widget] = await notebook()("Practice()");
  const text = "σ😀".repeat(200_000);
  work.commit({ entries: { unused: text } });
  assert.ok(widget.inbox.length > 1 && widget.inbox.every((part) => part.text.isWellFormed()));
  await widget.deliver();
  assert.equal(widget.work.entries.unused, text);
});
