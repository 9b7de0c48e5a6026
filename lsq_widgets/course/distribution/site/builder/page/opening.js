// Runs a notebook as it opens, a cell at a time, so that the rest keep their pictures meanwhile.
import { isAnswer, textOf } from "./updating.js";

/** The code cells to run. After Stop, an answer that never finished may be an endless loop. */
function dueCells(cells, { course, path, published }, afterStop) {
  const code = cells.filter(({ model }) => model.type === "code");
  const isAsGiven = ({ model }) =>
    published?.cells.some(
      (cell) => cell.id === model.id && textOf(cell) === model.sharedModel.source,
    );
  const isAnswered = (cell) => !afterStop && isAnswer(cell.model.metadata) && !isAsGiven(cell);
  // Blank homework would be a page of errors, so it runs only what the answers so far may need.
  const last = path in course.homework ? Math.max(0, code.findLastIndex(isAnswered)) : Infinity;
  return code.filter((cell, index) => {
    const { executionCount, metadata } = cell.model;
    if (executionCount !== null || isAnswered(cell)) return true;
    return index <= last && isAsGiven(cell) && !metadata.nbgrader?.grade;
  });
}

/** Shows the cell that the address names, and holds it there until the student moves. */
function showAskedCell(content) {
  const asked = new URLSearchParams(location.search).get("cell");
  const cell = content.widgets.find(({ model }) => model.id === asked);
  // The outputs above it change their heights as they run.
  const observer = new ResizeObserver(() => cell?.node.scrollIntoView());
  observer.observe(content.viewportNode);
  for (const kind of ["wheel", "pointerdown", "keydown"])
    addEventListener(kind, () => observer.disconnect(), true);
}

/** Returns a function that restarts Python: in a browser, nothing less stops a running cell. */
export function runAsItOpens({ sessionContext, content }, page) {
  const { python, bar } = page;
  let latestRun = 0;

  async function run(afterStop, hasKernel = sessionContext.ready) {
    const thisRun = ++latestRun;
    python.openingCell = true;
    await hasKernel;
    await python.started;
    const cells = dueCells(content.widgets, page, afterStop);
    for (const [index, cell] of cells.entries()) {
      if (thisRun !== latestRun) return;
      if (cell.isDisposed) continue;
      bar.show("running", index / cells.length, `${index + 1} of ${cells.length}`);
      python.openingCell = cell.model.id;
      const { outputHidden } = cell;
      const finished = cell.constructor.execute(cell, sessionContext);
      cell.outputHidden = outputHidden; // A folded answer waits for the student's own prediction.
      // It rejects if the student runs the cell again meanwhile, or restarts Python.
      await finished.catch(() => {});
    }
    if (thisRun !== latestRun) return;
    python.openingCell = null;
    bar.show("ready");
  }

  // From the top, as later cells may have reused the names that the waiting cell reads.
  python.onPackage = run;
  sessionContext.statusChanged.connect((_, status) => bar.busy(status === "busy"));
  showAskedCell(content);
  // A notebook that is not the course's may be anyone's.
  if (page.published) run();
  return (afterStop) => {
    bar.show("opening");
    // The run waits for the new Python, and ends any run that is under way.
    run(afterStop, sessionContext.restartKernel());
  };
}
