// Runs a notebook as it opens, a cell at a time, so that the rest keep their pictures meanwhile.
import { textOf } from "./updating.js";

export class Opening {
  #round = 0;
  #running = null;

  constructor(panel, { course, path, published, notebook, python, bar }) {
    Object.assign(this, { panel, python, bar, published });
    const code = published?.cells.filter((cell) => cell.cell_type === "code") ?? [];
    // Blank homework would be a page of errors: only its set-up and its hand-in run unasked.
    const starts = (cell, index) => index === 0 || textOf(cell).includes("HandIn(");
    const unasked = path in course.homework ? code.filter(starts) : code;
    this.unasked = new Map(unasked.map((cell) => [cell.id, textOf(cell)]));

    const isPicture = (output) => output.data?.["image/png"];
    const pictures = new Map(
      notebook.cells.map((cell) => [cell.id, cell.outputs?.filter(isPicture)]),
    );
    python.aboutCell = (id) => ({
      opening: id === this.#running,
      pictures: pictures.get(id) ?? [],
    });
    panel.sessionContext.statusChanged.connect((_, status) => bar.busy(status === "busy"));
  }

  /** A cell of the student's that never finished may be an endless loop, so it waits for them. */
  #isDue({ model }) {
    if (model.type !== "code" || !this.published) return false;
    return model.executionCount !== null || this.unasked.get(model.id) === model.sharedModel.source;
  }

  async run() {
    const round = ++this.#round;
    const { sessionContext, content } = this.panel;
    await Promise.all([sessionContext.ready, this.python.started]);
    const cells = content.widgets.filter((cell) => this.#isDue(cell));
    for (const [index, cell] of cells.entries()) {
      if (round !== this.#round) return;
      if (cell.isDisposed) continue;
      this.bar.running(index, cells.length);
      this.#running = cell.model.id;
      const { outputHidden } = cell;
      const finished = cell.constructor.execute(cell, sessionContext);
      cell.outputHidden = outputHidden; // A folded answer waits for the student's own prediction.
      // It rejects if the student runs the cell again meanwhile, or restarts Python.
      await finished.catch(() => {});
    }
    if (round !== this.#round) return;
    this.#running = null;
    this.bar.ready();
  }

  /** In a browser, nothing less stops a running cell. */
  async restart() {
    this.#round++;
    this.python.expectStart();
    await this.panel.sessionContext.restartKernel();
    await this.run();
  }
}
