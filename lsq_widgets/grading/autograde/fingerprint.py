"""Tell whether grading some work again could give another result."""

import ast
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import astuple, replace
from functools import lru_cache
from pathlib import Path

import lsq_widgets
from lsq_widgets.grading.model import Assignment, Cell, Limits, Result, Work, digest
from lsq_widgets.grading.sandbox import package_folders
from lsq_widgets.notebook.names import parse

from .trust import source_files

_RUNS_OR_JUDGES = (
    "data",
    "fitting",
    "homework",
    "notebook",
    "grading/autograde",
    "grading/sandbox",
)


def is_current(assignment: Assignment, work: Work, limits: Limits, result: Result) -> bool:
    return any(result.fingerprint == fingerprint(assignment, work, met) for met in (None, limits))


def fingerprint(assignment: Assignment, work: Work, limits: Limits | None) -> str:
    """Limits count only for work that met one, so that raising them reruns no one else."""
    files = [
        sorted((name, path.name) for name, path in paths.items())
        for paths in (work.notebooks, work.enclosures)
    ]
    met = astuple(replace(limits, notebook_mb=0, zip_mb=0, zip_entries=0)) if limits else ()
    theirs = json.dumps([files, work.true_roll_number, [float(limit) for limit in met]])
    return digest(_of_homework(assignment), theirs)


@lru_cache(maxsize=4)
def _of_homework(assignment: Assignment) -> str:
    package = Path(lsq_widgets.__file__).parent
    files = {name: path.read_bytes() for name, path in source_files(assignment).items()}
    return digest(
        json.dumps([assignment.follow_through, sorted(assignment.files)]),
        *map(_of_cell, assignment.cells),
        *(
            digest(
                name,
                _meaning(content.decode(errors="replace")) if name.endswith(".py") else content,
            )
            for name, content in sorted({**files, **assignment.files}.items())
        ),
        *(
            p.read_bytes()
            for part in _RUNS_OR_JUDGES
            for p in sorted((package / part).rglob("*.py"))
        ),
        sys.version,
        *sorted(_installed()),
    )


def _of_cell(cell: Cell) -> str:
    """Neither prose nor comments can change a mark."""
    code = map(_meaning, (cell.text, cell.complete, cell.solution)) if cell.is_run else ()
    role = (cell.is_answer, cell.is_graded, cell.is_locked, cell.is_run, cell.points)
    return digest(cell.notebook, cell.name, cell.type, str(role), *code)


def _meaning(code: str) -> str:
    return ast.dump(tree) if (tree := parse(code)) else code


def _installed() -> Iterator[str]:
    """Each package with its version, and when any module at the top was last changed."""
    for folder in filter(Path.is_dir, package_folders()):
        for name in os.listdir(folder):  # noqa: PTH208
            if name.endswith(".dist-info"):
                yield name
            with suppress(OSError):
                module = folder / name if name.endswith(".py") else folder / name / "__init__.py"
                yield f"{name} {module.stat().st_mtime_ns}"
