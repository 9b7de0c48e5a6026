// Which cells of a homework run, and when. None runs merely because the notebook was opened: an
// instructor opens students' files, and they may hold any code.

export const role = (cell) => cell.model.getMetadata("nbgrader") ?? {};
export const settings = (cell) => cell.model.getMetadata("lsq") ?? {};
export const isCode = (cell) => cell.model.type === "code";
export const isHandIn = (cell) => /^HandIn\(\)/m.test(cell.model.sharedModel.source);
export const isHidden = (cell) => settings(cell).hidden;
export const isRollNumber = (cell) => role(cell).grade_id === "roll_number";
const isTest = (cell) => isCode(cell) && role(cell).grade && !role(cell).solution;

/** The tests between an answer and the next one. Their outputs are the reply to Check. */
export function testsOf(answer, cells) {
  const below = cells.slice(cells.indexOf(answer) + 1);
  const next = below.find((cell) => role(cell).solution);
  return below.slice(0, next && below.indexOf(next)).filter(isTest);
}

let saving;

/** Runs the code cells among `cells`, in order, and then saves the notebook. */
export async function run({ context, sessionContext }, cells, status) {
  async function execute(cell) {
    // Its output is cleared while it runs, which would make the page jump.
    const { style, offsetHeight } = cell.node;
    style.minHeight = `${offsetHeight}px`;
    // With this tag, an error does not cancel the cells that wait behind it.
    const metadata = { tags: ["raises-exception"] };
    await cell.constructor.execute(cell, sessionContext, metadata).catch(() => {});
    style.minHeight = "";
  }

  status.textContent = "Waiting for Python…";
  await sessionContext.ready;
  if (sessionContext.hasNoKernel) await sessionContext.startKernel();
  // The student's numbers stay on the page until Python is there to draw them again.
  await sessionContext.session.kernel.requestExecute({ code: "" }).done;
  // All are sent at once, so a slow link costs one wait.
  await Promise.all(cells.filter((cell) => isCode(cell) && !isHandIn(cell)).map(execute));
  status.textContent = "";
  // Two saves that overlap take each other for another program's. Jupyter reports a failure.
  saving = Promise.allSettled([saving]).then(() => context.save());
}

/** What Check runs: all from the top, as the grader does, but without the other answers' tests. */
export function cellsToCheck(answer, cells) {
  const tests = testsOf(answer, cells);
  const last = cells.indexOf(tests.at(-1) ?? answer);
  return cells.filter((cell, index) => {
    if (isTest(cell)) return tests.includes(cell);
    return index <= last || (isRollNumber(answer) && isHidden(cell));
  });
}
