// Random edits to a DataTable, with the real state in JavaScript and the real widget in Python.
//
// Every number says where it came from. The values of one column share their decimals, as 17.1043
// and 52.1043 do, and an error bar that is entered for them has those decimals and a 5: 2.10435.
import assert from "node:assert/strict";
import { test } from "node:test";
import { asCsv } from "../../lsq_widgets/widgets/table/js/csv.js";
import { importer } from "../../lsq_widgets/widgets/table/js/importing.js";
import * as state from "../../lsq_widgets/widgets/table/js/state.js";
import { run } from "./kernel.js";

const [SEQUENCES, STEPS] = [Number(process.env.LSQ_SEQUENCES ?? 16), 40];
const START = `DataTable([1.1001, 2.1001, 4.1001, 7.1001, 9.1001],
  [5.1002, 8.1002, 9.1002, 20.1002, 22.1002], sigma=[1.10025, 2.10025, 1.10025, 3.10025, 2.10025])`;

// These actions must leave the cells of every other column as they were.
const ONLY_CHANGE_SIGMA = ["swap", "tick", "changePart", "addErrorBars", "oneSigmaForAll"];

const decimalsOf = (text) => text.split(".")[1];
const columnOf = (table, part) =>
  table.headers.findIndex((_, c) => state.partOf(table, c) === part);
const textAt = (table, row, column) => state.forAllRows(table, column) || table.rows[row][column];

/** The text of [x, y] or [x, y, σ] in each ticked and complete row, as the grid draws it. */
function shownInUse(table) {
  const used = Object.keys(state.PARTS).map((part) => columnOf(table, part));
  const points = [...table.rows.keys()]
    .filter((row) => !table.leftOut.includes(row))
    .map((row) => used.filter((c) => c >= 0).map((c) => textAt(table, row, c)))
    .filter(([x, y]) => x || y);
  const hasSigma = points.some(([, , sigma]) => sigma);
  return points
    .map((point) => (hasSigma ? point : point.slice(0, 2)))
    .filter((p) => p.every(Boolean));
}

async function student(seed) {
  let random = seed * 7919;
  const below = (n) => (random = (random * 48271) % 2147483647) % n;
  const pick = (items) => items[below(items.length)];
  let columnsMade = 1002;
  const newDecimals = () => String(++columnsMade);
  const value = (decimals) => `${1 + below(90)}.${decimals}`;
  const barFor = (y) => (y ? `${1 + below(3)}.${decimalsOf(y)}5` : "");
  const newColumn = (length, decimals = newDecimals()) =>
    Array.from({ length }, () => value(decimals));

  const widget = await run(START);
  const work = widget.open();
  let message = null;
  const bringIn = importer(work, (told) => (message = told));
  const edit = (change, ...details) => work.commit(change(work.now, ...details));
  async function answered(request) {
    await widget.deliver();
    await request;
    assert.equal(message?.kind, undefined, message?.text);
  }
  function paste(columns, row, column) {
    const text = columns[0]
      .map((_, r) => `${columns.map((each) => each[r]).join("\t")}\n`)
      .join("");
    return answered(bringIn.paste({ text, row, column }, { summaries: false, across: false }));
  }
  function typeErrorBars() {
    const { yColumn, sigmaColumn, rows } = work.now;
    work.commit({ sigmaForAll: "" });
    for (const row of rows.keys()) edit(state.typed, row, sigmaColumn, barFor(rows[row][yColumn]));
  }

  const actions = {
    type() {
      const { rows, headers, yColumn } = work.now;
      const [row, column] = [below(rows.length), below(headers.length)];
      const old = rows[row][column];
      if (column === columnOf(work.now, "sigmaColumn"))
        edit(state.typed, row, column, barFor(rows[row][yColumn]));
      else if (old) edit(state.typed, row, column, row && !below(6) ? "" : value(decimalsOf(old)));
    },
    pasteColumn() {
      const column = pick([work.now.xColumn, work.now.yColumn]);
      const heading = pick([[], [`Q${newDecimals()}`]]);
      return paste([[...heading, ...newColumn(4 + below(4))]], 0, column);
    },
    emptyAndPaste() {
      for (const row of work.now.rows.keys()) edit(state.typed, row, work.now.yColumn, "");
      return pick([actions.pasteTable, actions.pasteColumn])();
    },
    pasteTwoQuantities() {
      const columns = [0, 1].map(() => [`Q${newDecimals()}`, ...newColumn(5)]);
      return paste(columns, -1, work.now.yColumn);
    },
    pasteTable() {
      const length = 4 + below(4);
      const [x, y] = [newColumn(length), newColumn(length)];
      const [t, v] = [`t${newDecimals()}`, `v${newDecimals()}`];
      const third = pick([[], [["sigma", ...y.map(barFor)]], [["Room", ...newColumn(length)]]]);
      // Without headings, a column that lands on σ is entered as σ.
      if (work.now.sigmaColumn !== 0 && work.now.sigmaColumn !== 1 && !below(3))
        return paste([x, y], 0, 0);
      return paste([[t, ...x], [v, ...y], ...third], pick([-1, 0]), 0);
    },
    clearOlder: () => edit(state.withoutOlderCells),
    swap: () => edit(state.swapped),
    changePart() {
      const { length } = work.now.headers;
      if (length === 2) return;
      const part = pick([...Object.keys(state.PARTS), ""]);
      edit(state.withPart, below(length), part);
      if (part === "sigmaColumn") return typeErrorBars();
    },
    addErrorBars() {
      if (columnOf(work.now, "sigmaColumn") >= 0) return;
      edit(state.withErrorBars);
      typeErrorBars();
    },
    oneSigmaForAll() {
      const ys = work.now.rows.map((cells) => cells[work.now.yColumn]).filter(Boolean);
      if (columnOf(work.now, "sigmaColumn") >= 0 && new Set(ys.map(decimalsOf)).size === 1)
        work.commit({ sigmaForAll: barFor(ys[0]) });
    },
    tick() {
      const row = below(work.now.rows.length);
      edit(state.withRowInUse, row, work.now.leftOut.includes(row));
    },
    deleteRow() {
      const gone = 1 + below(work.now.rows.length);
      const before = work.now.rows.filter(
        (_, row) => work.now.leftOut.includes(row) && row !== gone,
      );
      edit(state.keepingRows, (row) => row !== gone);
      assert.deepEqual(
        work.now.rows.filter((_, row) => work.now.leftOut.includes(row)),
        before,
      );
    },
    deleteColumn() {
      const column = below(work.now.headers.length);
      if (state.canRemove(work.now, column)) edit(state.withoutColumn, column);
    },
    undo() {
      // Back to before a whole action, as error bars that are half typed belong to no column yet.
      const wanted = history.pop();
      while (wanted && work.canUndo && dataOf(work.now) !== wanted) work.undo();
      if (wanted) assert.equal(dataOf(work.now), wanted);
    },
    async downloadAndUpload() {
      const [before, file] = [work.now, Buffer.from(asCsv(work.now)).toString("base64")];
      if (before.rows.every(state.isBlank)) return;
      work.commit(work.options.empty);
      await answered(bringIn.upload(file, work.now));
      assert.deepEqual(shownInUse(work.now), shownInUse(before));
      assert.equal(state.isSigmaAside(work.now), state.isSigmaAside(before));
      assert.deepEqual(
        shownInUse({ ...work.now, leftOut: [] }),
        shownInUse({ ...before, leftOut: [] }),
      );
    },
  };
  let history = [];
  const dataOf = ({
    headers,
    rows,
    leftOut,
    xColumn,
    yColumn,
    sigmaColumn,
    sigmaFor,
    sigmaForAll,
  }) =>
    JSON.stringify([headers, rows, leftOut, xColumn, yColumn, sigmaColumn, sigmaFor, sigmaForAll]);

  async function act() {
    const name = pick([...Object.keys(actions), "type", "swap", "undo"]);
    if (name !== "undo") history = [...history.slice(-4), dataOf(work.now)];
    const before = work.now;
    await actions[name]();
    await widget.deliver();
    if (ONLY_CHANGE_SIGMA.includes(name)) {
      const isSigma = (column) => [before.sigmaColumn, work.now.sigmaColumn].includes(column);
      const others = ({ rows }) => rows.map((cells) => cells.filter((_, c) => !isSigma(c)));
      assert.deepEqual(others(work.now), others(before), `Seed ${seed}: ${name}`);
    }
    return name;
  }
  return { widget, work, act };
}

/** NumPy's intercept and slope, then their standard errors. */
function independentFit(widget, points) {
  const [x, y, sigma] = [0, 1, 2].map((k) => JSON.stringify(points.map((point) => point[k])));
  const options = points[0][2] ? `w=1 / np.array(${sigma}), cov="unscaled"` : "cov=True";
  return widget.read(`(lambda np: (lambda line, cov: [*line[::-1], *np.diag(cov)[::-1] ** 0.5])(
    *np.polyfit(${x}, ${y}, 1, ${options})))(__import__("numpy"))`);
}

test("the fit is that of the data shown as in use, and σ stays with its own column", async () => {
  const checked = { plain: 0, weighted: 0, aside: 0, leftOut: 0 };
  for (let seed = 1; seed <= SEQUENCES; seed++) {
    const { widget, work, act } = await student(seed);
    const steps = [];
    while (steps.length < STEPS) {
      steps.push(await act());
      const story = `Seed ${seed}: ${steps.join(", ")}\n${asCsv(work.now)}`;
      const shown = shownInUse(work.now);
      for (const [, y, sigma] of shown)
        if (sigma) assert.equal(decimalsOf(sigma), `${decimalsOf(y)}5`, story);

      const points = shown.map((point) => point.map(Number));
      assert.ok(work.fresh, story);
      assert.deepEqual(work.result.points, points, story);
      if (points.length < 3 || new Set(points.map(([x]) => x)).size < 2) continue;
      const expected = await independentFit(widget, points);
      const [numbers, equation] = await widget.read(
        "(lambda fit: [[*fit.params, *fit.stderr], str(fit)])(widget.fit)",
      );
      numbers.forEach((number, k) => {
        assert.ok(Math.abs(number - expected[k]) <= 1e-7 * (1 + Math.abs(number)), story);
      });
      assert.equal(work.result.fit.equation, equation, story);
      for (const row of work.now.leftOut) {
        const { [work.now.xColumn]: x, [work.now.yColumn]: y } = work.now.rows[row];
        if (x || y) assert.ok(work.result.report.includes(`${y} (row ${row + 1} of`), story);
      }
      checked[shown[0][2] ? "weighted" : "plain"]++;
      if (state.isSigmaAside(work.now)) checked.aside++;
      if (work.now.leftOut.length) checked.leftOut++;
    }
  }
  for (const [kind, count] of Object.entries(checked)) assert.ok(count > 40, `${kind}: ${count}`);
});
