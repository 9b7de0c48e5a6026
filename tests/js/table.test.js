import assert from "node:assert/strict";
import { test } from "node:test";
import { asCsv } from "../../lsq_widgets/widgets/table/js/csv.js";
import { importer } from "../../lsq_widgets/widgets/table/js/importing.js";
import { standingMessages } from "../../lsq_widgets/widgets/table/js/messages.js";
import * as state from "../../lsq_widgets/widgets/table/js/state.js";
import { run } from "./kernel.js";

const { empty } = (await run("DataTable()")).open().options;
const cells = (text) => text.split(" ").map((row) => row.split(","));
const table = (text, more = {}) => {
  const [headers, ...rows] = cells(text);
  return { ...empty, family: "line", headers, rows, ...more };
};
const block = (text, more = {}) => ({ headers: [], rows: cells(text), leftOut: [], ...more });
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
  assert.equal(state.filledIn(before, block("1,2"), 0, 0).sigmaForAll, "5%");
});

test("whatever part a column is given, x and y stay two columns and σ a third", () => {
  for (const [width, sigmaColumn] of [
    [3, null],
    [3, 2],
    [4, 2],
  ])
    for (let column = 0; column < width; column++)
      for (const part of [...Object.keys(state.PARTS), ""]) {
        const before = { ...table("t,v 1,2"), headers: Array(width).fill(""), sigmaColumn };
        const after = { ...before, ...state.withPart(before, column, part) };
        const used = parts(after).filter((each) => each !== null);
        assert.equal(state.partOf(after, column) ?? "", part);
        assert.ok(after.xColumn !== null && after.yColumn !== null);
        assert.equal(new Set(used).size, used.length);
      }
});

test("removing a column leaves the others their parts", () => {
  const before = table("n,t,e,v a,1,2,3", { xColumn: 1, yColumn: 3, sigmaColumn: 2, sigmaFor: 3 });
  assert.deepEqual(parts(state.withoutColumn(before, 0)), [0, 2, 1]);
  assert.equal(state.partOf(state.withoutColumn(before, 0), 1), "sigmaColumn");
  assert.deepEqual(parts(state.withoutColumn(before, 2)), [1, 2, null]);
  assert.deepEqual(state.withoutColumn(before, 2).rows, cells("a,1,3"));
});

test("a download names the parts and the curve, and no text in it is a formula", () => {
  const more = {
    xColumn: 1,
    yColumn: 0,
    sigmaColumn: 2,
    sigmaFor: 0,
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

/** A real table, with what a student can do to it and what it says. */
async function open(code) {
  const widget = await run(code);
  const work = widget.open();
  let receipt = null;
  const bringIn = importer(work, (message) => (receipt = message));
  const messages = () => [receipt, ...standingMessages(work, bringIn.paste)].filter(Boolean);
  async function settled(request) {
    await widget.deliver();
    await request;
    await widget.deliver();
  }
  const offer = (label) =>
    messages()
      .flatMap(({ offers = [] }) => offers)
      .find(([text]) => text === label);
  return {
    work,
    read: (expression) => widget.read(expression),
    says: () =>
      messages()
        .map(({ text }) => text)
        .join(" "),
    press: (label) => settled(offer(label)[1]()),
    paste: (text, row = 0, column = 0) => settled(bringIn.paste({ text, row, column })),
    upload: (text) => settled(bringIn.upload(Buffer.from(text).toString("base64"), work.now)),
    pasteLine: (text, row, column) => settled(bringIn.spread({ text, row, column })),
    edit(change, ...details) {
      receipt = null;
      return settled(work.commit(change(work.now, ...details)));
    },
  };
}
const SHORT = "DataTable([1, 2, 3, 4], [1, 2, 3, 5])";
const WITH_BARS = `DataTable([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7], [0.52, 0.97, 1.55, 2.01, 2.46, 3.08, 3.49],
  sigma=[0.05, 0.05, 0.06, 0.08, 0.08, 0.1, 0.12])`;

test("a shorter table pasted over a longer one clears the rest, unless the student keeps it", async () => {
  const { work, paste, press, says } = await open(SHORT);
  await paste("5\t6\n7\t8");
  assert.deepEqual(work.now.rows, cells("5,6 7,8"));
  assert.match(says(), /cleared from 2 rows/);
  await press("Keep them");
  assert.deepEqual(work.now.rows, cells("5,6 7,8 3,3 4,5"));
});

test("the warning about older values lasts exactly as long as they do", async () => {
  const { work, paste, press, edit, says } = await open(SHORT);
  await paste("5\n7\n");
  await edit(state.typed, 0, 1, "9");
  assert.match(says(), /older values remain under it, from row 3/);
  await edit(state.keepingRows, (row) => row !== 1);
  await edit(state.typed, 1, 0, "8");
  assert.match(says(), /older values remain under it, from row 3/);
  await press("Clear them");
  assert.deepEqual(work.now.rows, cells("5,9 8,3 ,5"));
  assert.doesNotMatch(says(), /older/);
  work.undo();
  assert.match(says(), /older/);
  await edit(state.typed, 2, 0, "11");
  assert.equal(says(), "");
});

test("the message about a marked cell goes when it is corrected or its row is left out", async () => {
  const { edit, says } = await open(SHORT);
  await edit(state.typed, 1, 1, "2O");
  await edit(state.typed, 0, 1, "0");
  assert.match(says(), /until complete and correct: row 2/);
  await edit(state.withRowInUse, 1, false);
  assert.equal(says(), "Left out of the fit: x = 2, y = 2O (row 2 of the data table).");
  await edit(state.withRowInUse, 1, true);
  await edit(state.typed, 1, 1, "20");
  assert.equal(says(), "");
});

for (const [way, ...swap] of [
  ["the button", state.swapped],
  ["the menu of x", state.withPart, 0, "yColumn"],
  ["the menu of y", state.withPart, 1, "xColumn"],
])
  test(`swapping by ${way} sets σ aside until its own column is y again`, async () => {
    const { work, edit, says, read } = await open(WITH_BARS);
    await edit(...swap);
    assert.match(says(), /set aside/);
    // numpy.polyfit of x against y gives 0.1991 ± 0.0035.
    assert.match(work.result.report, /0\.1991 ± 0\.0035/);
    assert.equal(await read("widget.sigma"), null);
    await edit(state.swapped);
    assert.equal(says(), "");
    assert.equal(await read("widget.sigma[-1]"), 0.12);
  });

test("new values of y do not get the old error bars, unless the student says so", async () => {
  const ys = [2, 4, 5, 7, 11, 12, 13];
  for (const [text, column] of [
    [`t\tv\n${ys.map((y, k) => `${k}\t${y}`).join("\n")}`, 0],
    [ys.map((y, k) => `${k}\t${y}`).join("\n"), 0],
    [ys.join("\n"), 1],
  ]) {
    const { paste, press, says, read } = await open(WITH_BARS);
    await paste(text, 0, column);
    assert.equal(await read("widget.sigma"), null);
    assert.match(says(), /set aside/);
    await press("Use it as error bars");
    assert.equal(await read("widget.sigma[-1]"), 0.12);
  }
});

test("error bars are set aside for a new y, even if the old one was emptied by hand", async () => {
  const { work, paste, edit, says, read } = await open(WITH_BARS);
  for (const row of work.now.rows.keys()) await edit(state.typed, row, 1, "");
  await paste("Age\tHeight\n10\t150\n12\t160\n15\t171\n18\t180");
  assert.equal(await read("widget.sigma"), null);
  assert.match(says(), /set aside/);
});

test("a column that lands on σ is error bars unless its heading says otherwise", async () => {
  for (const heading of ["Weight", "sigma", "σ"]) {
    const { paste, says, read } = await open("DataTable([1, 2, 4], [3, 5, 6], sigma=1)");
    await paste(`Height\t${heading}\n150\t50\n160\t58\n171\t66`, -1, 1);
    assert.deepEqual(await read("widget.sigma"), heading === "Weight" ? null : [50, 58, 66]);
    assert.equal(says().includes("set aside"), heading === "Weight");
  }
});

test("one σ for all rows stays with its column", async () => {
  const ways = [
    ({ edit }) => edit(state.withPart, 2, ""),
    ({ edit }) => edit(state.withPart, 2, "xColumn").then(() => edit(state.withPart, 0, "xColumn")),
    ({ paste }) => paste("0.1\t0.6\t0.5"),
    async ({ edit }) => {
      for (const change of [state.swapped, state.withErrorBars, state.swapped]) await edit(change);
    },
  ];
  for (const way of ways) {
    const table = await open(WITH_BARS);
    await table.edit(() => ({ sigmaForAll: "0.5" }));
    await way(table);
    await table.edit(state.withPart, 2, "sigmaColumn");
    assert.deepEqual(await table.read("widget.sigma"), Array(7).fill(0.5));
  }
});

test("error bars that are set aside stay so through a download", async () => {
  const { work, upload, paste, edit, says, read } = await open(WITH_BARS);
  await edit(state.swapped);
  await upload(asCsv(work.now));
  assert.match(says(), /set aside/);
  assert.equal(await read("widget.sigma"), null);
  await edit(state.swapped);
  assert.equal(await read("widget.sigma[-1]"), 0.12);
  await paste("2\n4\n5\n7\n11\n12\n13", 0, 1);
  await upload(asCsv(work.now));
  for (const _ of ["as it was", "swapped"]) {
    assert.match(says(), /set aside/);
    await edit(state.swapped);
  }
});

for (const [step, take] of Object.entries({
  "a download": ({ work, upload }) => upload(asCsv(work.now)),
  "new error bars": ({ edit }) => edit(state.withErrorBars),
  "another part for a column": async ({ edit }) => {
    await edit(state.withColumn);
    await edit(state.withPart, 2, "sigmaColumn");
  },
})) {
  test(`the one σ of a deleted column overwrites nothing: ${step}`, async () => {
    const table = await open("DataTable([1, 2, 4], [3, 5, 6], sigma=0.2)");
    await table.edit(() => ({ sigmaForAll: "0.5" }));
    await table.edit(state.withoutColumn, 2);
    await take(table);
    assert.deepEqual(await table.read("[widget.x, widget.y, widget.sigma]"), [[1, 2, 4], [3, 5, 6], null]);
  });
}

test("a new x or one corrected y keeps the error bars", async () => {
  const { paste, read } = await open(WITH_BARS);
  await paste("1\n3\n5\n7\n9\n11\n13");
  await paste("3\t1.1\n", 1);
  assert.equal(await read("len(widget.sigma)"), 7);
});

test("a download keeps an unused sigma unused, the order of dates, and the curve", async () => {
  const { work, upload, press, edit, read } = await open("DataTable()");
  await upload("When,v,sigma\n01/02/2026,2,1\n01/03/2026,3,2\n01/05/2026,7,1\n01/06/2026,9,3");
  await press("Month first: 2 January 2026");
  await edit(state.withPart, 2, "");
  await edit(() => ({ family: "polynomial", degree: 1 }));
  const file = asCsv(work.now);
  await edit(() => ({ ...work.options.empty, family: "line", degree: 2 }));
  await upload(file);
  assert.deepEqual(await read("[widget.x, widget.sigma]"), [[0, 1, 3, 4], null]);
  assert.deepEqual([work.now.family, work.now.degree], ["polynomial", 1]);
});

for (const [saved, chosen, expected] of [
  [{ family: "line" }, { family: "power" }, ["power", 2]],
  [{ family: "line" }, { degree: 1 }, ["polynomial", 1]],
  [{ degree: 3 }, { degree: 1 }, ["polynomial", 1]],
]) {
  test(`${JSON.stringify(chosen)}, chosen while a file is read, outlasts the file's curve`, async () => {
    const { work, upload, read } = await open("DataTable(family='polynomial')");
    const uploading = upload(asCsv({ ...work.now, rows: cells("1,1 2,4 3,9 4,16"), ...saved }));
    work.commit(chosen);
    await uploading;
    assert.deepEqual([work.now.family, work.now.degree], expected);
    assert.deepEqual(await read("widget.y"), [1, 4, 9, 16]);
  });
}

for (const [way, text, expected] of [
  ["paste", "7\n8\n9", "1,1 7, 8, 9,"],
  ["pasteLine", "7 8 9", "1,1, 7,8,9"],
]) {
  test(`${way}: the cells join on to a table that shrank while Python read them`, async () => {
    const table = await open(SHORT);
    const pasting = table[way](text, 3, 0);
    table.work.commit(state.keepingRows(table.work.now, (row) => row === 0));
    await pasting;
    assert.deepEqual(table.work.now.rows, cells(expected));
  });
}

test("a plain table's download has no # line, unless its numbers look like dates", async () => {
  assert.doesNotMatch(asCsv((await open(SHORT)).work.now), /#/);
  const { work, upload, read } = await open("DataTable([20240131, 20240201], [1, 2])");
  await upload(asCsv(work.now));
  assert.deepEqual(await read("widget.x"), [20240131, 20240201]);
});

test("every cell comes back from a download as it was typed", async () => {
  const { work, upload, edit } = await open("DataTable()");
  const rows = [
    ["# redo", "1,5", "-5 V"],
    ["// a", "1 000", '"q"; r'],
    ["Total", "oops", "=A1"],
  ];
  await edit(() => ({ headers: ["@n", "2", "mean"], rows, xColumn: 1, yColumn: 2 }));
  const before = work.now;
  await upload(asCsv(before));
  assert.deepEqual([work.now.headers, work.now.rows], [before.headers, before.rows]);
});

test("a row of means is left out, can be taken back, and stays so through a download", async () => {
  const text =
    "Rod\tload\tlength\nS1\t10\t21\nS2\t20\t39\nS3\t40\t82\nS4\t80\t160\nMean\t37.5\t75.5\nSD\t31\t62";
  for (const way of ["paste", "upload"]) {
    const table = await open("DataTable()");
    await table[way](text);
    assert.deepEqual(await table.read("widget.x"), [10, 20, 40, 80]);
    await table.edit(state.withRowInUse, 4, true);
    await table.upload(asCsv(table.work.now));
    assert.deepEqual(await table.read("widget.x"), [10, 20, 40, 80, 37.5]);
    assert.deepEqual(table.work.now.leftOut, [5]);
  }
});

test("answers add up over several questions", async () => {
  const { work, paste, press } = await open(SHORT);
  await paste("Run\tI\tV\n1\t5\t1,250\n2\t7\t2,500\n3\t8\t3,500");
  await press("x is “I”, y is “V”");
  await press("The comma separates thousands");
  assert.deepEqual(work.result.points, [
    [5, 1250],
    [7, 2500],
    [8, 3500],
  ]);
});

test("a paste is held when Python has gone, and refused whole when it is too wide", async () => {
  const { work, paste, says } = await open(SHORT);
  const before = work.now.rows;
  await paste(Array(101).fill(7).join("\t"), 1);
  assert.match(says(), /at most 100,000 rows and 100 columns/);
  work.request = async () => ({ lost: true });
  await paste("5\n6\n");
  assert.match(says(), /Your paste is kept/);
  assert.equal(work.now.rows, before);
});
