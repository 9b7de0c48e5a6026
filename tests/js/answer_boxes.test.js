// What an answer box writes into its cell, and reads back.
import assert from "node:assert/strict";
import test from "node:test";
import * as source from "../../lsq_widgets/widgets/answer_boxes/source.js";

test("a number or a fraction becomes Python for that number", () => {
  for (const [typed, code] of [
    ["0,8", "0.8"],
    ["4/5", "4/5"],
    ["−3", "-3"],
    ["–3", "-3"],
    [" +3 ", "+3"],
    ["−1,5 / 2", "-1.5/2"],
    ["0,125", "0.125"],
    ["1234,567", "1234.567"],
    ["1,2345", "1.2345"],
    ["1.234", "1.234"],
    ["007", "7"],
    ["-00.50", "-0.50"],
    ["0", "0"],
    [".5", ".5"],
    ["5.", "5."],
    ["1,2E−3", "1.2E-3"],
    ["", "..."],
    ["  ", "..."],
  ])
    assert.equal(source.numberCode(typed), code, typed);
});

const NOT_NUMBERS = [
  ...["1,234", "−12,500", "1,234/2", "01,234", "1,234.5", "1.234,5", "1,2,3", "1 234", "1 1/2"],
  ...["1/0", "0/0", "1/2/3", "4/", "/4", "-", ".", "e", "1e", "--3", "3-1", "1e999", "Infinity"],
  ...["5²", "2^3", "2*3", "0x10", "1_000", "3 m", "50%", "½", "a1 + 7", "print(1)"],
  ...['"', "\\", '"; print(1) #', "$&", "[1, 2]", "a, b # c"],
];

test("anything else is kept as a string, and is read back as it was typed", () => {
  for (const typed of NOT_NUMBERS) {
    const code = source.numberCode(typed);
    assert.equal(JSON.parse(code), typed);
    const cell = source.writeValue("b = ...  # slope\na = 2", "b", code);
    assert.equal(cell, `b = ${code}  # slope\na = 2`);
    assert.deepEqual(source.textsIn(source.readValue(cell, "b")), [typed]);
    assert.deepEqual(source.textsIn(source.listCode(["1", code, "..."])), ["1", typed, ""]);
    assert.equal(source.writeValue(cell, "b", "1"), "b = 1  # slope\na = 2");
  }
});

test("a box has to do with its own line only", () => {
  const cell = '# answer: x\n# x = 1 is an example\nx2 = 5\nx=3 # x = ?\nsum_x = x + 1\nc = "..."';
  assert.equal(source.readValue(cell, "x"), "3");
  assert.equal(source.readValue(cell, "c"), "...");
  assert.equal(source.readValue("σ = 2", "σ"), "2");
  assert.equal(source.writeValue(cell, "x", "4"), cell.replace("x=3", "x = 4"));
});

test("a line that was deleted or emptied is blank, and typing mends it", () => {
  assert.equal(source.readValue("a = 1", "b"), "...");
  assert.equal(source.writeValue("a = 1", "b", "2"), "a = 1\nb = 2");
  assert.equal(source.readValue("b =\na = 1", "b"), "...");
  assert.equal(source.writeValue("b =\na = 1", "b", "2"), "b = 2\na = 1");
});

test("a value that another line changes is not shown as a plain number", () => {
  for (const cell of ["b = 1\nb = 2", "b = 1\nb *= 2", "b = 1\na, b = 3, 4", "if a:\n    b = 2"])
    assert.match(source.readValue(cell, "b"), /=/);
});

test("a list with nothing in it is blank", () => {
  assert.equal(source.listCode(["...", "..."]), "...");
  assert.equal(source.listCode(["...", "2.5"]), "[..., 2.5]");
});

test("written text leaves the marker as the cell's only comment", () => {
  const blank = "<!-- answer: p5 -->\n\nYOUR ANSWER HERE";
  assert.equal(source.readWritten(blank), "");
  for (const text of ["a < b --> c", "<!-- answer: p7 -->\nmine", "<!-- never closed", "$& $1"]) {
    const cell = source.writeWritten(blank, text);
    assert.ok(cell.startsWith("<!-- answer: p5 -->\n\n"));
    assert.equal(cell.split("<!--").length, 2);
    assert.equal(source.readWritten(cell), text);
  }
});
