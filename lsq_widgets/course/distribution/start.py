"""`lsq start`: lay out a student's copy of the course and open JupyterLab on it."""

import os
from pathlib import Path

import nbformat
from nbformat.sign import NotebookNotary

from lsq_widgets.notebook.saving import write_atomically

from ..content.edition import (
    STUDENT_VIEW,
    Files,
    homework_sources,
    read_files,
    refuse_overlap,
    root_with,
    write_missing,
)
from ..content.handout import hand_out
from ..content.origin import Version, present_version, read_origin, write_origin
from .publishing.leaks import LeakFinder


def students_files(course: Path) -> Files:
    """The lessons and all the homework. Stops where publishing them would."""
    files = hand_out(course, homework_sources(course)).files
    LeakFinder(course, files).refuse(files.items())
    return files


def start_course(course: Path, folder: Path, browser: bool, port: int | None) -> None:
    """Bring the unedited files in `folder` up to date, and serve it until the server is stopped."""
    folder = folder.resolve()
    refuse_overlap(folder, course)
    files = students_files(course)
    if not folder.exists():
        files[".gitignore"] = b"# A student's own work.\n*\n"
    given, kept = read_origin(folder / ".jupyter"), []
    for name, content in files.items():
        new, present = Version.of(name, content), present_version(folder, name)
        old = given.get(name, new)
        if present and present.writing not in (old.writing, new.writing):
            kept.append(name)
            continue
        if not present or old != new:
            write_atomically(folder / name, content)
        given[name] = new
    write_origin(folder / ".jupyter", given)
    # Jupyter hides stored pictures and formulas until a notebook is trusted.
    with NotebookNotary() as notary:
        for name in files:
            if name.endswith(".ipynb"):
                notary.sign(nbformat.reads(files[name].decode(), 4))
    print(f"Your copy of the course is in {folder}.")
    if kept:
        print(
            f"Kept your own version of {', '.join(kept)}. "
            "For a fresh one, rename yours and start again."
        )
    print("Starting JupyterLab. To stop it, press Ctrl+C here twice.", flush=True)
    open_lab(root_with(course, STUDENT_VIEW) / STUDENT_VIEW, folder, browser, port)


def open_lab(view: Path, folder: Path, browser: bool, port: int | None) -> None:
    """`view` has Jupyter's settings for students."""
    # The first layout has the side panels shut: on a phone they would cover the page.
    write_missing(folder / ".jupyter", read_files(view, "lab"))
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
    if port:
        options += [f"--port={port}", "--ServerApp.port_retries=0"]
    LabApp.launch_instance(options)
