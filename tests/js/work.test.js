import assert from "node:assert/strict";
import test from "node:test";

import { Kernel, newStorage, PLACE } from "./pretend.js";

const TABLE = {
  title: "",
  rows: [
    ["1", "2"],
    ["3", "4"],
  ],
};
const KEY = "lsq_widgets:course:cell-1";

function type(work, row, column, text, gesture) {
  const { rows } = work.now;
  work.commit({ rows: rows.with(row, rows[row].with(column, text)) }, gesture);
}
const cells = ({ rows }) => rows.join(" ");

function assertAllShow(expected, ...works) {
  for (const work of works) {
    assert.equal(cells(work.now), expected);
    assert.ok(work.fresh);
    assert.equal(cells(work.result.of), expected);
  }
}

test("one change is in flight at a time, and carries only the rows that changed", async () => {
  const kernel = new Kernel(TABLE);
  const work = kernel.open(newStorage());
  for (const text of ["5", "56", "567"]) type(work, 1, 0, text);
  assert.deepEqual(
    kernel.inbox.map(({ splice }) => splice),
    [{ rows: [1, 2, [["5", "4"]]] }],
  );
  await kernel.deliver();
  assertAllShow("1,2 567,4", work);
});

test("a drag, or the typing in one box, is one step to undo and to redo", () => {
  const work = new Kernel(TABLE).open(newStorage());
  for (const text of ["5", "56"]) type(work, 0, 0, text, "box");
  for (const title of ["a", "b"]) work.preview({ title });
  work.commit();
  work.undo();
  assert.deepEqual([work.now.title, cells(work.now)], ["", "56,2 3,4"]);
  work.undo();
  assert.deepEqual([work.canUndo, cells(work.now)], [false, "1,2 3,4"]);
  work.undo();
  work.redo();
  work.redo();
  assert.deepEqual([work.now.title, cells(work.now)], ["b", "56,2 3,4"]);
});

test("undo leaves alone what another tab has done since", () => {
  const storage = newStorage();
  const [one, other] = [0, 1].map(() => new Kernel(TABLE).open(storage));
  type(one, 0, 0, "7");
  other.readBrowser();
  type(other, 1, 1, "9");
  one.readBrowser();
  one.undo();
  assert.equal(cells(one.now), "1,2 3,9");
});

test("a tab that slept through another's edit does not write over it", async () => {
  const [storage, kernels] = [newStorage(), [new Kernel(TABLE), new Kernel(TABLE)]];
  const [one, other] = kernels.map((kernel) => kernel.open(storage));
  type(one, 0, 0, "7");
  type(other, 1, 1, "9");
  one.readBrowser();
  for (const kernel of kernels) await kernel.deliver();
  assertAllShow("7,2 3,9", one, other);
});

for (const browsers of [1, 2]) {
  test(`seeded edits that cross in three tabs of ${browsers} browsers all survive`, async (t) => {
    // These tabs all act in the same millisecond, where real fractions would clash now and then.
    let turn = 0;
    t.mock.method(Math, "random", () => (((turn++ * 1597) % 4093) + 1) / 4096);
    for (let seed = 1; seed <= 40; seed++) {
      let state = seed;
      const pick = (count) => (state = (state * 48271) % 2147483647) % count;
      const rows = Array.from({ length: 12 }, (_, i) => [`x${i}`, ""]);
      const [kernel, storages] = [new Kernel({ rows }), [newStorage(), newStorage()]];
      const tabs = [0, 1, 2].map((i) => kernel.open(storages[i % browsers]));
      for (const row of rows.keys()) {
        type(tabs[pick(3)], row, 1, `y${row}`);
        if (pick(3) === 0) await kernel.deliver();
        if (pick(3) === 0) tabs[pick(3)].readBrowser();
      }
      await kernel.deliver();
      assertAllShow(rows.map((_, i) => `x${i},y${i}`).join(" "), ...tabs);
    }
  });
}

test("of two copies saved in format 1, the newer opens", async () => {
  for (const [stamp, expected] of [
    [4, "disk"],
    [6, "browser"],
  ]) {
    const storage = newStorage();
    storage[KEY] = `{"format":1,"work":{"rows":[["browser"]],"stamp":${stamp}}}`;
    const kernel = new Kernel(TABLE, { rows: [["disk"]], stamp: 5 });
    const work = kernel.open(storage);
    await kernel.deliver();
    assertAllShow(expected, work);
    assert.equal(work.now.title, "");
  }
});

test("work erased while Python was away does not come back from Python's file", async () => {
  const [storage, first] = [newStorage(), new Kernel(TABLE)];
  const work = first.open(storage);
  type(work, 0, 0, "secret");
  await first.deliver();
  storage["lsq_widgets:another course:cell-1"] = "kept";
  work.model.comm_live = false;
  assert.equal(await work.eraseAll(), false);
  assert.equal(work.canUndo, false);
  assert.doesNotMatch(JSON.stringify(storage), /secret/);
  assert.match(JSON.stringify(storage), /kept/);

  const second = new Kernel(TABLE, first.work);
  const next = second.open(storage);
  assert.deepEqual(next.result, {});
  await second.deliver();
  assertAllShow("1,2 3,4", next);
  assert.ok(second.erasures[0] > first.work.stamp);

  type(next, 0, 0, "new");
  const third = new Kernel(TABLE, first.work);
  const later = third.open(storage, PLACE);
  await third.deliver();
  assertAllShow("new,2 3,4", later);
  assert.deepEqual(third.erasures, []);
});

test("a browser that keeps nothing says so, and Python still has the work", async () => {
  const kernel = new Kernel(TABLE);
  const work = kernel.open(null);
  type(work, 0, 0, "7");
  await kernel.deliver();
  assert.equal(work.browser.kept, false);
  assertAllShow("7,2 3,4", work);
});

test("messages that the kernel drops are noticed: a change is sent again", async (t) => {
  const kernel = new Kernel(TABLE);
  const work = kernel.open(newStorage());
  type(work, 0, 0, "7");
  const reply = work.request("read");
  kernel.inbox = [];
  const later = Date.now() + 5000;
  t.mock.method(Date, "now", () => later);
  work.python.watch();
  assert.deepEqual(work.result, {});
  await kernel.deliver();
  assert.equal((await reply).lost, true);
  assertAllShow("7,2 3,4", work);
});

test("a request settles when the kernel goes, and at once if it has gone", async () => {
  const work = new Kernel(TABLE).open(newStorage());
  const reply = work.request("read");
  work.model.widget_manager.kernel.status = "restarting";
  work.python.watch();
  assert.equal((await reply).lost, true);
  assert.equal((await work.request("read")).lost, true);
});

test("a long message arrives whole, in parts that split no character", async () => {
  const kernel = new Kernel(TABLE);
  const work = kernel.open(newStorage());
  const [send, parts] = [work.model.send, []];
  work.model.send = (part) => {
    parts.push(part.text);
    send(part);
  };
  const text = "σ😀".repeat(200_000);
  const reply = work.request("read", { text });
  await kernel.deliver();
  assert.equal((await reply).details.text, text);
  assert.ok(parts.length > 1 && parts.every((part) => part.isWellFormed()));
});
