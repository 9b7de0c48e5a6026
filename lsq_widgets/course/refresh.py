"""`lsq refresh`: run notebooks and store them so that they read well with no kernel."""

from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.material import notebook_bytes, read_notebook
from lsq_widgets.widgets.reopening import drop_dead_views


def refresh_notebooks(paths: list[Path]) -> None:
    for path in paths:
        notebook = read_notebook(path)
        client = NotebookClient(
            notebook,
            resources={"metadata": {"path": str(path.parent)}},
            store_widget_state=False,
            record_timing=False,
            coalesce_streams=True,
            extra_arguments=["--log-level=ERROR"],
        )
        try:
            client.execute()
        except CellExecutionError as error:
            raise CourseError(
                f"{path} was left as it was, because a cell failed. {error.ename}: {error.evalue}"
            ) from error
        drop_dead_views(notebook)
        notebook.metadata.pop("widgets", None)
        path.write_bytes(notebook_bytes(notebook))
        print(f"Stored {path}")
