"""The commands and lists that messages quote."""

import shlex
from collections.abc import Sequence

from ..model import Attempt


def settle_command(homework: str, student: str, options: str) -> str:
    if student.startswith("-"):
        return f"lsq settle {homework} {options} -- {shlex.quote(student)}"
    return f"lsq settle {homework} {shlex.quote(student)} {options}"


def called(attempt: Attempt, among: Sequence[Attempt]) -> str:
    """The file's name, with its id if another of the files has that name."""
    is_shared = any(other.name == attempt.name and other is not attempt for other in among)
    return f"{attempt.name} [{attempt.id}]" if is_shared else attempt.name


def some(names: Sequence[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
