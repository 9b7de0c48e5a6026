"""Python's errors in a few plain lines, for readers who cannot yet read a traceback."""

import re
import sys
import traceback
from typing import Any

from .failure import CheckFailed

_BLANK = r"ellipsis"
_ADVICE = {
    _BLANK: "This line uses something that is still ... Fill that in first.",
    r"NameError: name '[A-F]' ": 'A letter that you choose needs quotes round it, like "A".',
    r"NameError": (
        "Python does not know that name yet. Check its spelling, and that the line that sets it "
        "comes earlier and has been run. After a break, choose Run > Run All Cells."
    ),
    r"ZeroDivisionError": "Something on this line is divided by zero.",
    r"for \^": "Python writes a power with two stars: x**2.",
    r"multiply sequence|'(list|tuple)' and|and '(list|tuple)'": (
        "Arithmetic works on single numbers, not on a whole list. Take the values one at a time."
    ),
    r"object is not callable": (
        "Write * to multiply: 2 * (3 + 4). If you used sum or len as a name of your own, "
        "choose another name and then Kernel > Restart Kernel and Run All Cells."
    ),
}


def met_a_blank(error: BaseException) -> bool:
    return _BLANK in str(error)


def describe_error(error: BaseException) -> str:
    """The student's line that failed, Python's own words, and what to try."""
    message = f"{type(error).__name__}: {error}"
    # Lines that were typed into a notebook cell run in __main__.
    places = [
        (frame, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") == "__main__"
    ]
    lines = [
        f"Python stopped at this line:\n    {place.line}"
        for place in traceback.StackSummary.extract(iter(places[-1:]))
    ]
    advice = [text for pattern, text in _ADVICE.items() if re.search(pattern, message)]
    return "\n".join([*lines, *([] if met_a_blank(error) else [message]), *advice[:1]])


def explain_errors() -> None:
    """From now on, show this notebook's errors briefly. Outside a notebook, do nothing."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None:
        shell.set_custom_exc((Exception,), _show_briefly)


def _show_briefly(shell: Any, kind: type, error: Exception, trace: Any, **_: Any) -> None:
    if isinstance(error, SyntaxError):
        text = (
            f"Python cannot read line {error.lineno} of this cell:\n"
            f"    {(error.text or '').strip()}\n{kind.__name__}: {error.msg}\n"
            "Look for a missing *, bracket or quote, a unit after a number, or a stray space "
            "at the start of the line."
        )
        shell._showtraceback(kind, error, text.splitlines())
    elif isinstance(error, CheckFailed):
        shell.showtraceback((kind, error, trace))
    else:
        shell._showtraceback(kind, error, describe_error(error).splitlines())
