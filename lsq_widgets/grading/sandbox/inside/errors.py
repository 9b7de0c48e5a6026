"""Describe an error for the grader, with what can be told here of its cause."""

import errno
import os
import re
import sys
import traceback
from types import ModuleType
from typing import Any

_HOME, _OUR_LIBRARY = os.environ["HOME"], f"{os.environ['PYTHONPATH']}{os.sep}lsq_"
_IS_32_BIT = sys.maxsize < 2**32
# What WebAssembly says of a size that its 32 bits cannot hold.
_TOO_LARGE = re.compile("index-sized integer|array is too big|Maximum allowed (size|dimension)")
_CELL = "<ipython-input"
# What an older Python or library says of code that a newer one accepts, or the other way round.
_OTHER_VERSION = re.compile(
    r"keyword argument|unsupported format string|f-string|must be parenthesized"
    r"|\n\s*(type \w+ *[=\[]|(def|class) \w+\[)"
)


def describe(error: BaseException, own_frames: int) -> dict[str, Any]:
    """With fewer than `own_frames` frames of the notebook's, the error is the test's own doing."""
    built_in = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    try:
        text = str(error.msg if isinstance(error, SyntaxError) else error)
    except Exception:
        text = ""
    places = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    lines = (n for file, n in places if file.startswith(_CELL))
    is_own = sum(file.startswith((_CELL, _HOME)) for file, _ in places) >= own_frames
    is_too_large = isinstance(error, MemoryError) or (_IS_32_BIT and _TOO_LARGE.search(text))
    limit = "memory_mb" if is_too_large else ""
    return {
        "limit": "disk_mb" if getattr(error, "errno", 0) == errno.EFBIG else limit,
        "built_in": built_in.__name__,
        "error_name": type(error).__name__,
        "message": text.replace(_HOME, "~")[:300],
        "line_number": next(lines, getattr(error, "lineno", None)),
        "is_external": is_own and _is_external(error, text, places[-1][0] if places else _CELL),
    }


def _is_external(error: BaseException, text: str, raised_in: str) -> bool:
    """Whether the error depends on what is installed here, or on a file, network or keyboard."""
    match error:
        case ImportError() | OSError() | EOFError():
            return True
        case _ if _IS_32_BIT and re.search(r"int32|C (long|int|ssize_t)", text):
            return True
        case AssertionError() | SystemExit():
            return False
        case SyntaxError():
            return bool(_OTHER_VERSION.search(f"{text}\n{error.text}"))
        case AttributeError(obj=ModuleType() | type() | int()):
            return True
        case AttributeError(obj=owner) if type(owner).__module__ not in ("builtins", "__main__"):
            return True
    in_a_library = not raised_in.startswith(("<", _HOME, _OUR_LIBRARY))
    return in_a_library or bool(_OTHER_VERSION.search(text))
