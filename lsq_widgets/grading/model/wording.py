"""The commands and lists that messages quote."""

import shlex
from collections.abc import Sequence


def settle_command(homework: str, options: str, *students: str) -> str:
    names = shlex.join(students)
    if any(student.startswith("-") for student in students):
        return f"lsq settle {homework} {options} -- {names}"
    return f"lsq settle {homework} {names} {options}"


def some(names: Sequence[str], most: int = 4) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
