"""Reading and writing the course's notebooks, and naming their cells in messages."""

import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..errors import CourseError


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook. Fix it or move it away.") from error


def python_notebook(*cells: NotebookNode) -> NotebookNode:
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.v4.new_notebook(cells=list(cells), metadata={"kernelspec": kernel})


def notebook_bytes(notebook: NotebookNode) -> bytes:
    return (nbformat.writes(notebook) + "\n").encode()


def notebook_title(notebook: NotebookNode) -> str:
    """Its first main heading, or "" if it has none."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return heading[1].strip() if heading else ""


def notebook_text(notebook: NotebookNode) -> str:
    """The text of all its cells, code included."""
    return "\n".join(cell.source for cell in notebook.cells)


def grading_of(cell: NotebookNode) -> NotebookNode:
    """The cell's nbgrader metadata, which is empty if it has none."""
    return cell.metadata.get("nbgrader", {})


def is_homework(notebook: NotebookNode) -> bool:
    """False if it has cells and none is marked for nbgrader, which would then hide nothing."""
    return not notebook.cells or any(map(grading_of, notebook.cells))


def about_cell(file: object, index: int, source: str, problem: str) -> str:
    """Jupyter shows no cell numbers, so the cell's first words are given too."""
    words = " ".join(source.split())
    start = words if len(words) <= 40 else f"{words[:39]}…"
    return f"{file}, cell {index + 1} ({start}): {problem}"
