// The files in tests/widgets/saved_format_1/ are what release 0.2.0 wrote, in JupyterLab, for these
// cells. The expected values are what it showed. Every later release must open them.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { newFolder, newStorage, newTab, run } from "./kernel.js";

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const SAVED = path("../widgets/saved_format_1/");
const quiz = (file) => `Quiz(${JSON.stringify(file)})`;
const FIT = "[1, 2, 3, 4, 5], [2, 4, 5, 4, 5]";
const CELLS = {
  table: ["DataTable([1, 2, 3], [2, 4, 5], x_label='Time')", "widget.y", [2, 4, 9]],
  twins: ["[DataTable(), DataTable()][1]", "widget.y", [3, 5]],
  explorer: [`FitExplorer(${FIT})`, "widget.result['guess']['figures']", ["S = 3.039"]],
  quiz: [quiz(path("../../notebooks/quizzes/least_squares_line.toml")), "widget.score", 2],
  practice: [
    "Practice()",
    "[widget.result['y'], widget.work['entries']]",
    [[9, 9, 11, 12, 14, 14], { sum_x: "30" }],
  ],
  ties: ["Practice('ties')", "widget.result['checks']['t']['text']", "2"],
  bench: ["ResistorBench()", "round(widget.resistances.std(ddof=1), 4)", 0.0679],
  intervals: ["IntervalBench()", "widget.hit_rate", 16 / 21],
  clouds: ["CorrelationExplorer()", "str(widget.work['guesses'])", "{'0': 0.5, '1': 0}"],
  ranks: [`RankExplorer(${FIT}, room=0.7)`, "repr(widget)[-21:]", "r = −0.38. ρ = −0.32."],
};

function oldStorage() {
  return Object.assign(newStorage(), JSON.parse(readFileSync(join(SAVED, "local_storage.json"))));
}

function oldFolder() {
  const folder = newFolder();
  cpSync(join(SAVED, "disk"), join(folder, ".lsq_saved"), { recursive: true });
  return folder;
}

async function show(code, cell, folder, storage) {
  const widget = await run(code, { folder, cell, binder: "made-up/course" });
  const work = widget.open(newTab(storage));
  await widget.deliver();
  return [work, widget];
}

for (const where of ["on disk", "in the browser", "in both"]) {
  test(`work saved ${where} in format 1 opens whole, and again from the new format`, async () => {
    const [onDisk, inBrowser] = [where !== "in the browser", where !== "on disk"];
    const [folder, storage] = [onDisk ? oldFolder() : newFolder(), oldStorage()];
    for (const [cell, [code, expression, expected]] of Object.entries(CELLS)) {
      for (const _visit of [1, 2]) {
        const here = [onDisk ? folder : newFolder(), inBrowser ? storage : newStorage()];
        const [work, widget] = await show(code, cell, ...here);
        assert.deepEqual(await widget.read(expression), expected, cell);
        assert.ok(work.fresh && !work.replaced.length && !work.startChanged, cell);
      }
    }
    const formats = Object.values(storage).map((text) => JSON.parse(text).format);
    assert.deepEqual([...new Set(formats)], [inBrowser ? 2 : 1]);
  });
}

test("work that was carried over then outlives a change to the starting data", async () => {
  for (const [folder, storage] of [
    [oldFolder, newStorage],
    [newFolder, oldStorage],
  ].map((makers) => makers.map((make) => make()))) {
    await show(CELLS.table[0], "table", folder, storage);
    const [work, widget] = await show("DataTable([1, 2, 3], [2, 4, 6])", "table", folder, storage);
    assert.deepEqual([await widget.read("widget.y"), work.startChanged], [[2, 4, 9], true]);
  }
});

test("Start afresh erases work in format 1 that was never opened", async () => {
  const [folder, storage] = [oldFolder(), oldStorage()];
  const [other, widget] = await show("Practice()", "new", folder, storage);
  other.eraseAll();
  await widget.deliver();
  const [work] = await show(CELLS.table[0], "table", folder, storage);
  assert.equal(work.hasEntries, false);
});
