// Runs a notebook as it opens, a cell at a time, so that the rest keep their pictures meanwhile.
import { textOf } from "./updating.js";

/** Returns a function that restarts Python: in a browser, nothing less stops a running cell. */
export function runAsItOpens(
  { sessionContext, content },
  { course, path, published, python, bar },
) {
  let latestRun = 0;
  const code = published?.cells.filter((cell) => cell.cell_type === "code");
  // Blank homework would be a page of errors: only its set-up and its hand-in run unasked.
  const unasked = code?.filter(
    (cell, index) => !(path in course.homework) || index === 0 || textOf(cell).includes("HandIn("),
  );

  /** A cell of the student's that never finished may be an endless loop, so it waits for them. */
  function isDue({ model }) {
    if (model.type !== "code" || !published) return false;
    const isSame = (cell) => cell.id === model.id && textOf(cell) === model.sharedModel.source;
    return model.executionCount !== null || unasked.some(isSame);
  }

  async function run() {
    const thisRun = ++latestRun;
    await Promise.all([sessionContext.ready, python.started]);
    const cells = content.widgets.filter(isDue);
    for (const [index, cell] of cells.entries()) {
      if (thisRun !== latestRun) return;
      if (cell.isDisposed) continue;
      bar.running(index, cells.length);
      python.openingCell = cell.model.id;
      const { outputHidden } = cell;
      const finished = cell.constructor.execute(cell, sessionContext);
      cell.outputHidden = outputHidden; // A folded answer waits for the student's own prediction.
      // It rejects if the student runs the cell again meanwhile, or restarts Python.
      await finished.catch(() => {});
    }
    if (thisRun !== latestRun) return;
    python.openingCell = null;
    bar.ready();
  }

  sessionContext.statusChanged.connect((_, status) => bar.busy(status === "busy"));
  run();
  return async () => {
    latestRun++;
    python.expectStart();
    await sessionContext.restartKernel();
    await run();
  };
}
