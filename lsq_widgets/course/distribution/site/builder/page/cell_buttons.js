// A button on each cell that a student runs or writes in: a phone has no Shift+Enter.
import { button } from "./bar.js";
import { isAnswer } from "./updating.js";

function addButton(cell, notebook, commands) {
  const isText = cell.model.type === "markdown";
  const wrapper = cell.node.querySelector(".jp-Cell-inputWrapper");
  if (cell.isDisposed || wrapper.querySelector(".lsq-cell-button")) return;
  function press() {
    const writes = isText && cell.rendered;
    notebook.mode = "command";
    notebook.activeCellIndex = notebook.widgets.indexOf(cell);
    notebook.deselectAll();
    if (writes) notebook.mode = "edit";
    else commands.execute("notebook:run-cell");
  }
  const control = button("", press, "lsq-cell-button");
  // Were the cell to take the focus first, it could move from under the finger.
  control.onmousedown = (event) => {
    event.preventDefault();
    event.stopPropagation();
  };
  control.dataset.lmSuppressShortcuts = "true";
  function label() {
    control.textContent = isText ? (cell.rendered ? "✎ Write" : "✓ Done") : "▶ Run";
    control.hidden = isText && cell.rendered && !isAnswer(cell.model.metadata);
  }
  label();
  cell.renderedChanged?.connect(label);
  wrapper.append(control);
}

export function addCellButtons(notebook, commands) {
  function addAll() {
    for (const cell of notebook.widgets)
      if (cell.model.type !== "raw") cell.ready.then(() => addButton(cell, notebook, commands));
  }
  addAll();
  notebook.model.cells.changed.connect(addAll);
}
