"""Python's errors in a few plain lines, for readers who cannot yet read a traceback."""

import ast
import linecache
import re
import sys
import traceback
import warnings
from contextlib import suppress
from typing import Any

from .failure import CheckFailed, short_lines
from .stale_answers import watch_answer_cells

_BLANK = r"ellipsis"
_TWO_STARS = "Python writes a power with two stars: x**2."
# Each pattern is tried, in order, on the student's line followed by Python's message.
_ADVICE = {
    _BLANK: "This line uses something that is still ... Fill that in first.",
    r"^ROLL_NUMBER *=|name 'ROLL_NUMBER'": (
        "Put your roll number between straight quotes at the top of the notebook, as in "
        'ROLL_NUMBER = "AB123", and run that cell.'
    ),
    r"(?i)= *(\w)\b *(#.*)?\nNameError: name '\1' ": (
        'A letter that you choose needs quotes around it, like "A".'
    ),
    r"NameError: name '(true|false)'": "Python spells True and False with a capital letter.",
    r"NameError": (
        "Python does not know that name yet. Check its spelling, and that the line that sets it "
        "comes earlier and has been run. After a break, run all the cells again."
    ),
    r"AttributeError": "Check the spelling of the name after the dot.",
    r"ZeroDivisionError": "Something on this line is divided by zero.",
    r"IndexError": "That is past the end of the list. Python counts from 0: the first is [0].",
    r"for \^|invalid character '[²³]'": _TWO_STARS,
    r"multiply sequence|'(list|tuple)' and|and '(list|tuple)'": (
        "Arithmetic works on single numbers, not on a whole list. Take the values one at a time. "
        "(A comma inside a number makes a list of it.)"
    ),
    r"object is not callable": (
        "Write * to multiply: 2 * (3 + 4). If you used sum or len as a name of your own, "
        "choose another name and restart Python with the ⟳ button."
    ),
    r"invalid character '[“”‘’]'": 'Type the quotes again: they must be straight, like "A".',
    r"invalid character": (
        "Python reads only the keyboard's own signs: - to subtract, * to multiply and / to "
        "divide. Leave out units and currency signs."
    ),
    r"leading zeros": "Write a number with no commas in it and no zeros in front.",
    r"^[^#]*(\.\.\. *[\w(-]|[\w)] *\.\.\.).*\nSyntaxError": (
        "Delete the three dots: your answer takes their place."
    ),
    r"IndentationError|TabError": (
        "Check the spaces at the start of this line. It needs none, or inside a function as many "
        "as the lines that were given."
    ),
    r"SyntaxError": "Look for a missing *, bracket or quote, or a unit after a number.",
}


def met_a_blank(error: BaseException) -> bool:
    return _BLANK in str(error)


def describe_error(error: BaseException) -> str:
    """The student's line that failed, Python's own words, and what to try."""
    if isinstance(error, SyntaxError):
        opening, words = f"Python cannot read line {error.lineno} of this cell:", error.msg
        line = (error.text or "").strip()
    else:
        opening, words, line = "Python stopped at this line:", str(error), ""
        # Lines that were typed into a notebook cell run in __main__.
        places = traceback.walk_tb(error.__traceback__)
        if theirs := [at for at in places if at[0].f_globals.get("__name__") == "__main__"]:
            frame, number = theirs[-1]
            cell = linecache.getlines(frame.f_code.co_filename)
            is_check = any(text.startswith("check.") for text in cell)
            if is_check and isinstance(error, NameError) and error.name != "ROLL_NUMBER":
                return (
                    f"There is no {error.name} to check yet. Run the cell above that sets it, "
                    "and fix any error that it shows. Then run this check again."
                )
            line = "".join(cell[number - 1 : number]).strip()
    message = f"{type(error).__name__}: {words}"
    advice = [text for pattern, text in _ADVICE.items() if re.search(pattern, f"{line}\n{message}")]
    lines = [opening, f"    {line}"] if line else []
    lines += [] if met_a_blank(error) else [message]
    return "\n".join([*lines, *advice[:1]])


def running_shell() -> Any:
    """IPython's shell, or None. This never loads IPython, which is slow."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def explain_errors() -> None:
    """From now on, show this notebook's errors briefly. Outside a notebook, do nothing."""
    if shell := running_shell():
        shell.set_custom_exc((Exception,), _show_briefly)
        shell.events.register("post_run_cell", _point_out_a_caret)
        watch_answer_cells(shell)
        # For 2(3 + 4), Python first suggests a comma. The error that follows gives better advice.
        warnings.filterwarnings("ignore", ".*perhaps you missed a comma", SyntaxWarning)


def _show_briefly(shell: Any, kind: type, error: Exception, trace: Any, **_: Any) -> None:
    if isinstance(error, CheckFailed):
        shell.showtraceback((kind, error, trace))
    else:
        shell._showtraceback(kind, error, short_lines(describe_error(error)))


def _point_out_a_caret(result: Any) -> None:
    """On whole numbers ^ raises no error: 30^2 is quietly 28."""
    with suppress(SyntaxError, ValueError, RecursionError):
        nodes = ast.walk(ast.parse(result.info.raw_cell if result and result.success else ""))
        if any(isinstance(node, ast.BitXor) for node in nodes):
            print(f"Careful: ^ does not raise to a power.\n{_TWO_STARS}")
