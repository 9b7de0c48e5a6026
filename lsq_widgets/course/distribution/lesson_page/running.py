"""Runs a lesson for its page, to get today's outputs and the state that each widget starts in."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from lsq_widgets.widgets.reopening import STATE, WIDGET_VIEW

from ...content.edition import write_missing
from ...content.handout import Handout
from ...content.notebooks import about_cell
from ...content.refresh import notebook_client
from ..site.builder.build import as_served

CELL_SECONDS = 120


def cells_after_run(handout: Handout, lesson: str) -> list[NotebookNode]:
    """The lesson's cells, with the ids that they have on the site.

    A lesson that does not use this package has no widget to make, and keeps its stored outputs.
    """
    notebook = as_served(handout.files[lesson])
    if any(cell.cell_type == "code" and "lsq_widgets" in cell.source for cell in notebook.cells):
        # A cell that asks for typed input cannot run here, but does for a student.
        allowed = ["StdinNotImplementedError"]
        if problem := run_as_student(notebook, handout, lesson, allow_error_names=allowed):
            print(
                f"{problem}\n  From that cell on, the lesson's page has only stored outputs, and "
                "no live widgets. Fix the cell, or tag it raises-exception if it is meant to fail."
            )
    return notebook.cells


def run_as_student(
    notebook: NotebookNode, handout: Handout, lesson: str, **options: Any
) -> str | None:
    """Run it among the files that students get. If a cell stops the run, say which and why."""
    begun = [0]

    def send_cell_id(cell: NotebookNode, cell_index: int) -> None:
        # As Jupyter does. A widget's work is saved under its cell's id.
        client.kc.session.metadata = {"cellId": cell.get("id", "")}  # type: ignore[union-attr]
        begun.append(cell_index)

    problem = None
    with TemporaryDirectory(prefix="lsq-lesson-") as folder:
        write_missing(Path(folder), handout.files)
        path = Path(folder, lesson)
        client = notebook_client(
            notebook, path.parent, timeout=CELL_SECONDS, on_cell_execute=send_cell_id, **options
        )
        try:
            # Inside Jupyter, this name would otherwise lead to the instructor's own saved work.
            client.execute(env=os.environ | {"JPY_SESSION_NAME": str(path)})
        except CellExecutionError as error:
            problem = f"it fails for students, with {error.ename}: {error.evalue}"
        except (CellTimeoutError, DeadKernelError):
            problem = f"it ends Python, or runs for over {CELL_SECONDS} s."
    store_states(client, _portable)
    return problem and about_cell(lesson, begun[-1], notebook.cells[begun[-1]].source, problem)


def store_states(client: NotebookClient, keep: Callable[[dict], dict]) -> None:
    """Give each output that shows one of our widgets what `keep` makes of its state."""
    for cell in client.nb.cells:
        for output in cell.get("outputs", []):
            view = output.get("data", {}).get(WIDGET_VIEW, {})
            state = client.widget_state.get(view.get("model_id"), {})
            if "setup" in state:
                output[STATE] = keep(state)


def _portable(state: dict[str, str]) -> dict[str, str]:
    """Without what names this one run, so that an unchanged lesson gives an unchanged page."""
    setup = json.loads(state["setup"])
    del setup["assetsId"], setup["ownId"]
    if setup["place"]:
        del setup["place"]["scope"]
    return {"setup": json.dumps(setup), "work": state["work"], "result": state["result"]}
