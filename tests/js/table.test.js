import assert from "node:assert/strict";
import { test } from "node:test";
import { asCsv } from "../../lsq_widgets/widgets/table/js/csv.js";
import { reader } from "../../lsq_widgets/widgets/table/js/reading.js";
import * as state from "../../lsq_widgets/widgets/table/js/state.js";

const cells = (text) => text.split(" ").map((row) => row.split(","));
const table = (text, more = {}) => {
  const [headers, ...rows] = cells(text);
  return { ...state.emptied(), family: "line", headers, rows, ...more };
};
const block = (text, more = {}) => ({ headers: [], rows: cells(text), notes: [], ...more });
const parts = ({ xColumn, yColumn, sigmaColumn }) => [xColumn, yColumn, sigmaColumn];

test("a paste fills in from its cell, and the table grows to hold it", () => {
  const before = table("t,v 1,a 2,b");
  const after = state.filledIn(before, block("5,6 7,8"), 1, 1);
  assert.deepEqual(after.rows, cells("1,a, 2,5,6 ,7,8"));
  assert.deepEqual(after.headers, ["t", "v", ""]);
  assert.deepEqual(before.rows, cells("1,a 2,b"));
});

test("an untouched row stays the same array, so that only the change is sent", () => {
  const before = table("t,v 1,2 3,4");
  assert.equal(state.filledIn(before, block("9"), 1, 0).rows[0], before.rows[0]);
  assert.equal(state.typed(before, 1, 0, "9").rows[0], before.rows[0]);
});

test("pasted headings rename a column only from the top", () => {
  const headed = block("5 6", { headers: ["U"] });
  assert.deepEqual(state.filledIn(table("t,v 1,2"), headed, -1, 1).headers, ["t", "U"]);
  assert.deepEqual(state.filledIn(table("t,v 1,2"), headed, 1, 1).headers, ["t", "v"]);
});

test("pasted error bars take the place of one σ for all, and other pastes leave it", () => {
  const before = table("t,v,e 1,2,", { sigmaColumn: 2, sigmaForAll: "5%" });
  assert.equal(state.filledIn(before, block("1,2"), 0, 1).sigmaForAll, "");
  assert.equal(state.filledIn(before, block("1,2"), 0, 0).sigmaForAll, undefined);
});

test("whatever part a column is given, x and y stay two columns and σ a third", () => {
  for (const [width, sigmaColumn] of [
    [3, null],
    [3, 2],
    [4, 2],
  ])
    for (let column = 0; column < width; column++)
      for (const part of [...Object.keys(state.PARTS), undefined]) {
        const before = { ...table("t,v 1,2"), headers: Array(width).fill(""), sigmaColumn };
        const after = { ...before, ...state.withPart(before, column, part) };
        const used = parts(after).filter((each) => each !== null);
        assert.equal(state.partOf(after, column), part);
        assert.ok(after.xColumn !== null && after.yColumn !== null);
        assert.equal(new Set(used).size, used.length);
      }
});

test("removing a column leaves the others their parts", () => {
  const before = table("n,t,e,v a,1,2,3", { xColumn: 1, yColumn: 3, sigmaColumn: 2 });
  assert.deepEqual(parts(state.withoutColumn(before, 0)), [0, 2, 1]);
  assert.deepEqual(parts(state.withoutColumn(before, 2)), [1, 2, null]);
  assert.deepEqual(state.withoutColumn(before, 2).rows, cells("a,1,3"));
});

test("a download names the parts and the curve, and no text in it is a formula", () => {
  const more = {
    xColumn: 1,
    yColumn: 0,
    sigmaColumn: 2,
    sigmaForAll: "5%",
    family: "polynomial",
    degree: 3,
  };
  assert.deepEqual(asCsv(table("=v,,e,@n -1.5,2,,-A1 ,,,", more)).split("\r\n"), [
    "\ufeffy: =v,x:,σ: e,'@n",
    "-1.5,2,5%,'-A1",
    "# curve: polynomial 3",
    "",
  ]);
});

/** A reader whose Python gives these replies in turn. */
function session(now, ...replies) {
  const [history, told, asked] = [[], [], []];
  const work = {
    now,
    options: { mostRows: 4, mostColumns: 3, mostBytes: 99, curves: true },
    flush: () => {},
    commit(changes) {
      history.push(work.now);
      work.now = { ...work.now, ...changes };
    },
    undo() {
      work.now = history.pop();
    },
    async request(_, details) {
      asked.push(details.answers);
      return replies.shift();
    },
  };
  const press = (label) =>
    told
      .at(-1)
      .offers.find((offer) => offer.label === label)
      .action();
  return { work, told, asked, press, ...reader(work, (message) => told.push(message)) };
}
const corner = { text: "…", row: 0, column: 0 };

test("a shorter table pasted over a longer one clears the rest, unless the student keeps it", async () => {
  const whole = block("5,6 7,8", { parts: { xColumn: 0, yColumn: 1 } });
  const { work, paste, press } = session(table("t,v 1,1 2,2 3,3"), whole);
  await paste(corner);
  assert.deepEqual(work.now.rows, cells("5,6 7,8"));
  press("Keep them");
  assert.deepEqual(work.now.rows, cells("5,6 7,8 3,3"));
});

test("a shorter column says that older values remain", async () => {
  const { work, told, paste, press } = session(table("t,v 1,1 2,2 3,3"), block("5 7"));
  await paste(corner);
  assert.match(told.at(-1).text, /older values remain in 1 row/);
  press("Clear them");
  assert.deepEqual(work.now.rows, cells("5,1 7,2 ,3"));
});

test("answers add up over several questions", async () => {
  const asks = (label, answers) => ({ question: { doubt: "?", choices: [{ label, answers }] } });
  const replies = [asks("A", { decimal: "," }), asks("B", { across: false }), block("5")];
  const { work, asked, paste, press } = session(table("t,v 1,1"), ...replies);
  await paste(corner);
  await press("A");
  await press("B");
  assert.deepEqual(asked.at(-1), { decimal: ",", across: false });
  assert.deepEqual(work.now.rows, cells("5,1"));
});

test("a paste is held when Python has gone, and refused whole when it is too long", async () => {
  const { work, told, paste } = session(table("t,v 1,1"), { lost: true }, block("1 2 3 4 5"));
  await paste(corner);
  assert.deepEqual(work.now.heldPaste, corner);
  await paste(corner);
  assert.match(told.at(-1).text, /at most 4 rows/);
  assert.deepEqual(work.now.rows, cells("1,1"));
});
