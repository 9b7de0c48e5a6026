// A student's answers while the instructor edits the quiz file.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { answerTo, editNotice, withTry } from "../../lsq_widgets/widgets/quiz/js/state.js";
import { newFolder, newStorage, newTab, run } from "./kernel.js";

/** Each question is its id, its text, and then its options, with the right one first. */
const QUESTIONS = [
  ["aim", "What does the line minimize?", "The squared verticle distances", "The squared perpendicular distances"],
  ["mean", "What is the mean of 1, 2 and 9?", "4", "2", "9"],
  ["first", "Who published first?", "Legendre", "Gauss"],
];
const TRIES = [["The squared verticle distances"], ["2", "4"], ["Legendre"]];

function toml(questions, withIds) {
  const blocks = questions.map(([id, text, ...options]) => {
    const lines = options.map((each, i) => `{text = '${each}', reason = 'Because.', right = ${i === 0}}`);
    return `[[question]]\n${withIds ? `id = '${id}'\n` : ""}text = '${text}'\noption = [${lines}]\n`;
  });
  return blocks.join("");
}

/** `show(text)` opens that quiz file. Only the browser keeps the work, as on Binder. */
function student() {
  const [file, storage] = [join(newFolder(), "quiz.toml"), newStorage()];
  return async (text) => {
    writeFileSync(file, text);
    const widget = await run(`Quiz(${JSON.stringify(file)})`, { binder: "made-up/course" });
    const work = widget.open(newTab(storage));
    await widget.deliver();
    return [work, widget];
  };
}

async function afterEdit(edited, idsBefore, idsAfter) {
  const show = student();
  const [first] = await show(toml(QUESTIONS, idsBefore));
  for (const [at, question] of first.options.questions.entries()) {
    for (const text of TRIES[at]) first.commit(withTry(first, question, text));
  }
  return show(toml(edited, idsAfter));
}

const changed = (at, place, text) => QUESTIONS.with(at, QUESTIONS[at].with(place, text));
const triesIn = (work) => work.options.questions.map((each) => answerTo(work, each).tries);
const RESET = /^Question \d was reset, as its right answer has changed\.$/;
const [AIM, MEAN, FIRST] = TRIES;
const EDITS = {
  "a corrected question": [changed(0, 1, "What does the line minimise?"), TRIES, 2],
  "a corrected right option": [
    changed(0, 2, "The squared vertical distances"),
    [["The squared vertical distances"], MEAN, FIRST],
    2,
  ],
  "a replaced wrong option": [changed(1, 3, "3"), TRIES, 2],
  "reordered questions": [QUESTIONS.toReversed(), TRIES.toReversed(), 2],
  "reordered options": [QUESTIONS.with(1, [...QUESTIONS[1].slice(0, 3), "9", "2"]), TRIES, 2],
  "a new question": [[["new", "Who was second?", "Gauss", "Legendre"], ...QUESTIONS], [[], ...TRIES], 2],
  "another right option": [
    QUESTIONS.with(2, ["first", "Who published first?", "Gauss", "Legendre"]),
    [AIM, MEAN, []],
    1,
    RESET,
  ],
  "a right option that is like the old one": [
    QUESTIONS.with(0, [...QUESTIONS[0].slice(0, 2), QUESTIONS[0][3], "None of these"]),
    [[], MEAN, FIRST],
    1,
    RESET,
  ],
  "another right number": [changed(1, 2, "5"), [AIM, [], FIRST], 2, RESET],
  "a removed question": [QUESTIONS.slice(1), [MEAN, FIRST], 1, /reworded or removed 1 of the questions/],
};

for (const [name, [edited, tries, score, notice = /^$/]] of Object.entries(EDITS)) {
  test(`${name}, in a file with ids, without, or given ids at that time`, async () => {
    for (const ids of [[true, true], [false, false], [false, true]]) {
      const [work, widget] = await afterEdit(edited, ...ids);
      assert.deepEqual(triesIn(work), tries);
      assert.equal(await widget.read("widget.score"), score);
      assert.match(editNotice(work), notice);
    }
  });
}

test("an edited option that the student chose is quoted, and a reset question can be answered", async () => {
  const edited = changed(0, 2, "The squared vertical distances").with(1, changed(1, 2, "5")[1]);
  const [work, widget] = await afterEdit(edited, true, true);
  const [aim, mean] = work.options.questions;
  assert.match(answerTo(work, aim).note, /You chose “The squared verticle distances”/);
  work.commit(withTry(work, mean, "5"));
  await widget.deliver();
  assert.deepEqual([await widget.read("widget.score"), editNotice(work)], [3, ""]);
});

test("without ids, a question with other numbers is a new one, and the student is told", async () => {
  const [work] = await afterEdit(changed(1, 1, "What is the mean of 1, 3 and 8?"), false, false);
  assert.deepEqual(triesIn(work), [AIM, [], FIRST]);
  assert.match(editNotice(work), /reworded or removed 1/);
});

test("5 of 8 in the lecture's quiz stays 5 of 8 when two questions get another word", async () => {
  const text = readFileSync(new URL("../../notebooks/quizzes/least_squares_line.toml", import.meta.url), "utf8");
  const show = student();
  const [first] = await show(text);
  for (const [at, question] of first.options.questions.entries()) {
    first.commit(withTry(first, question, question.wording[at < 5 ? 0 : 1]));
  }
  const edited = text.replace("as small as", "as little as").replace("always lies", "always sits");
  const [work, widget] = await show(edited);
  assert.notDeepEqual(work.options, first.options);
  assert.deepEqual([await widget.read("widget.score"), editNotice(work)], [5, ""]);
});
