"""Tell whether a stored result still stands, and whether another run could improve on it."""

import ast
import sys
from dataclasses import astuple, replace
from functools import cache, lru_cache

from lsq_widgets.notebook.names import parse

from ..model import Assignment, Cell, Limits, Result, Work, digest
from ..sandbox.protection import package_folders
from .placement import OUTSIDE_TAG, source_files


def is_valid(assignment: Assignment, work: Work, result: Result) -> bool:
    """A result stands until the work, the homework or its files change. Upgrades do not count."""
    has_same_roster = result.listed_roll_number in (None, work.listed_roll_number)
    return has_same_roster and result.fingerprint == fingerprint(assignment, work)


def is_worth_rerunning(result: Result, limits: Limits) -> bool:
    """Whether a limit that it met has changed, or what it was held for may have gone."""
    if result.limits not in ("", limits_digest(limits)):
        return True
    return bool(result.hold) and (result.was_interrupted or has_other_packages(result))


def has_other_packages(result: Result) -> bool:
    """Whether Python, lsq or any package has been installed or upgraded since."""
    return result.packages != installed_packages()


def fingerprint(assignment: Assignment, work: Work) -> str:
    """Results are stored with this value, so it must stay the same from release to release."""
    # Each copy of a handed-in file is named after its content.
    files = [*sorted(work.notebooks.items()), *sorted(work.enclosures.items())]
    names = (f"{name}/{path.name}" for name, path in files)
    return digest(_of_homework(assignment), work.true_roll_number, *names)


def limits_digest(limits: Limits) -> str:
    """Of those limits that apply while a notebook runs."""
    running = replace(limits, notebook_mb=0, zip_mb=0, zip_entries=0)
    return digest(*(f"{limit:g}" for limit in astuple(running)))


@cache
def installed_packages() -> str:
    """A digest of the versions of Python and of every package."""
    found = (path.name for folder in package_folders() for path in folder.glob("*.dist-info"))
    return digest(sys.version, *sorted(found))


def meaning(code: str) -> str:
    """Code without its comments and layout, which cannot change a mark."""
    tree = parse(code)
    return _outline(tree) if tree else code


def _outline(node: object) -> str:
    """Like `ast.dump`, but without empty fields, which differ between versions of Python."""
    if isinstance(node, list):
        return f"[{','.join(map(_outline, node))}]"
    if not isinstance(node, ast.AST):
        return ascii(node)
    filled = [(name, value) for name, value in ast.iter_fields(node) if value not in (None, [])]
    return f"{type(node).__name__}({','.join(name + _outline(value) for name, value in filled)})"


@lru_cache(maxsize=4)
def _of_homework(assignment: Assignment) -> str:
    files = {name: path.read_bytes() for name, path in source_files(assignment).items()}
    return digest(
        str([assignment.follow_through, sorted(assignment.files)]),
        *map(_of_cell, assignment.cells),
        *(
            digest(name, meaning(data.decode(errors="replace")) if name.endswith(".py") else data)
            for name, data in sorted({**files, **assignment.files}.items())
        ),
    )


def _of_cell(cell: Cell) -> str:
    code = map(meaning, (cell.text, cell.complete, cell.solution)) if cell.is_run else ()
    role = (cell.is_answer, cell.is_graded, cell.is_locked, cell.points, OUTSIDE_TAG in cell.tags)
    return digest(cell.notebook, cell.name, cell.type, str(role), *code)
