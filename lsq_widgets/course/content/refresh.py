"""`lsq refresh`: run notebooks and store them so that they read well with no kernel."""

from pathlib import Path
from typing import Any

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from lsq_widgets.notebook.saving import write_atomically
from lsq_widgets.widgets.reopening import drop_dead_views

from ..errors import CourseError
from .notebooks import notebook_bytes, read_notebook
from .student_files import lesson_paths


def notebook_client(notebook: NotebookNode, folder: Path, **options: Any) -> NotebookClient:
    """What runs the notebook in `folder`, on the students' kernel."""
    return NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": str(folder)}},
        record_timing=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR"],
        **options,
    )


def refresh_notebooks(paths: list[Path] | None) -> None:
    """With no `paths`, every lesson of the course in the working folder."""
    if not paths and not Path("notebooks").is_dir():
        raise CourseError("There are no lessons here. Run this in the folder holding notebooks/.")
    for path in paths or lesson_paths(Path.cwd()):
        notebook = read_notebook(path)
        try:
            notebook_client(notebook, path.parent).execute()
        except CellExecutionError as error:
            raise CourseError(
                f"{path} was left as it was, because a cell failed. {error.ename}: {error.evalue}"
            ) from error
        drop_dead_views(notebook)
        notebook.metadata.pop("widgets", None)
        write_atomically(path, notebook_bytes(notebook))
        print(f"Stored {path}")
