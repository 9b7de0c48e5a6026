// Which cells of a homework run, and when. None runs merely because the notebook was opened: an
// instructor opens students' files, and they may hold any code.

export const role = (cell) => cell.model.getMetadata("nbgrader") ?? {};
export const settings = (cell) => cell.model.getMetadata("lsq") ?? {};
export const isCode = (cell) => cell.model.type === "code";
export const isHandIn = (cell) => /^HandIn\(\)/m.test(cell.model.sharedModel.source);
const isTest = (cell) => isCode(cell) && role(cell).grade && !role(cell).solution;

/** The tests between an answer and the next one. Their outputs are the reply to Check. */
export function testsOf(answer, cells) {
  const below = cells.slice(cells.indexOf(answer) + 1);
  const next = below.find((cell) => role(cell).solution);
  return below.slice(0, next && below.indexOf(next)).filter(isTest);
}

export function homeworkRunner({ content, context, sessionContext }) {
  // Each cell's execution count when it last ran without an error in this kernel.
  const succeeded = new Map();
  sessionContext.statusChanged.connect((_, status) => {
    if (/starting|unknown/.test(status)) succeeded.clear();
  });
  let saving;

  async function execute(cell) {
    // With this tag, an error does not cancel the cells that wait behind it.
    const reply = await cell.constructor.execute(cell, sessionContext, {
      tags: ["raises-exception"],
    });
    if (reply.content.status === "ok") succeeded.set(cell, cell.model.executionCount);
  }

  /** Runs the code cells that `isDue` picks, from the top, and then saves. */
  async function run(isDue, status) {
    status.textContent =
      sessionContext.session?.kernel?.connectionStatus === "connected"
        ? "Checking…"
        : "Waiting for Python. If this lasts, press Download to keep your answers.";
    await sessionContext.ready;
    if (sessionContext.hasNoKernel) await sessionContext.startKernel();
    const cells = content.widgets.filter(
      (cell, index) => isCode(cell) && !isHandIn(cell) && isDue(cell, index),
    );
    // All are sent at once, so a slow link costs one wait.
    await Promise.allSettled(cells.map(execute));
    status.textContent = "";
    // Two saves that overlap take each other for another program's. Jupyter reports a failure.
    saving = Promise.allSettled([saving]).then(() => context.save());
  }

  /** Runs an answer, all that it may need, and its tests. */
  async function check(answer, status) {
    const tests = testsOf(answer, content.widgets);
    const last = content.widgets.indexOf(tests.at(-1) ?? answer);
    await run((cell, index) => {
      if (isTest(cell)) return tests.includes(cell);
      // Set-up and personal numbers run once, so that the numbers do not blink at each check.
      if (settings(cell).hidden) return succeeded.get(cell) !== cell.model.executionCount;
      return index <= last;
    }, status);
    // On a phone the reply may be under the edge of the screen.
    if (answer.node.matches(":focus-within"))
      content.widgets[last].node.scrollIntoView({ block: "nearest" });
  }
  return { run, check };
}
