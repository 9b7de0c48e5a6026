"""`lsq start`: lay out a student's copy of the course and open JupyterLab on it."""

import os
from pathlib import Path

from nbformat.sign import NotebookNotary

from ..content.edition import (
    STUDENT_VIEW,
    Files,
    course_path,
    homework_sources,
    read_files,
    refuse_overlap,
    write_missing,
)
from ..content.handout import hand_out
from ..content.notebooks import read_notebook
from .publishing.leaks import LeakFinder


def students_files(course: Path) -> Files:
    """The lessons and all the homework. Stops where publishing them would."""
    files = hand_out(course, homework_sources(course)).files
    LeakFinder(course, files).refuse(files.items())
    return files


def lay_out(course: Path, folder: Path) -> list[str]:
    """Write the files that `folder` lacks. Returns those that it has in another version."""
    refuse_overlap(folder, course)
    files = students_files(course)
    if not folder.exists():
        files[".gitignore"] = b"# A student's own work.\n*\n"
    kept = write_missing(folder, files)
    # Jupyter hides stored pictures and formulas until a notebook is trusted.
    with NotebookNotary() as notary:
        for name in files.keys() - kept:
            if name.endswith(".ipynb"):
                notary.sign(read_notebook(folder / name))
    return kept


def open_lab(course: Path, folder: Path, *, browser: bool, port: int | None) -> None:
    """Serve `folder` in the student's view until the server is stopped."""
    folder, view = folder.resolve(), course_path(course, STUDENT_VIEW)
    # The first layout has the side panels shut: on a phone they would cover the page.
    write_missing(folder / ".jupyter/lab", read_files(view / "lab"))
    os.environ.update(
        # Layout and preferences stay with this copy, apart from the user's own Jupyter.
        JUPYTER_CONFIG_DIR=str(folder / ".jupyter"),
        JUPYTER_CONFIG_PATH=str(view),
        JUPYTER_PREFER_ENV_PATH="1",
    )
    os.chdir(folder)
    from jupyterlab.labapp import LabApp  # reads the environment as it loads

    options = ["--allow-root"]
    if not browser:
        options.append("--no-browser")
    if port is not None:
        options += [f"--port={port}", "--ServerApp.port_retries=0"]
    LabApp.launch_instance(options)
