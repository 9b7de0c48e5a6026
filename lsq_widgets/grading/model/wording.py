"""The commands and lists that messages quote."""

import re
import shlex
import sys
from collections.abc import Sequence


def settle_command(homework: str, options: str, *students: str) -> str:
    names = " ".join(map(quoted, students))
    if any(student.startswith("-") for student in students):
        return f"lsq settle {homework} {options} -- {names}"
    return f"lsq settle {homework} {names} {options}"


def quoted(word: str) -> str:
    """One word of a command that the user may paste into their shell."""
    safe = shlex.quote(word)
    if sys.platform != "win32" or safe == word:
        return safe
    # Windows's Command Prompt knows only double quotes. In those, it or PowerShell acts on these.
    return '"' + re.sub('["“”„$`%]', "?", word) + '"'


def some(names: Sequence[str], most: int = 4) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
