"""Finds the slips in a homework's source after which nbgrader would release something secret."""

import re
from difflib import get_close_matches

from nbformat import NotebookNode
from traitlets.config import Config

from .notebooks import grading_of

# nbgrader's step for each kind of secret, its options' middle word, and its markers' last words.
_REGIONS = (
    ("ClearSolutions", "solution", "SOLUTION"),
    ("ClearHiddenTests", "test", "HIDDEN TESTS"),
    ("ClearMarkScheme", "mark_scheme", "MARK SCHEME"),
)
# Near enough for "BEGIN HIDEN TEST", and too far for a comment that says "Hidden tests".
_MISSPELT = 0.85
# The checks that are told the answer, also under an alias, and those that use unseen data.
_KEY = re.compile(
    r"\bcheck(\.| import .*\b| as (\w+)(?s:.*)\b\2\.)(key|verdict_key|value|marks)\b"
    r"|\bunseen ?= ?True"
)


def marker_fault(text: str, config: Config) -> str:
    """What is wrong with the markers in a cell of the source, or "" if nothing is.

    nbgrader drops an END with no BEGIN and says nothing, so the lines above it are released.
    """
    ends = {
        config[step].get(f"begin_{option}_delimeter", f"BEGIN {words}"): config[step].get(
            f"end_{option}_delimeter", f"END {words}"
        )
        for step, option, words in _REGIONS
    }
    begins = {letters(begin): begin for begin in ends if letters(begin)}
    awaited = ""
    for line in text.split("\n"):
        markers = [marker for marker in {*ends, *ends.values()} if marker in line]
        if awaited and markers and markers != [awaited]:
            return f'"{line.strip()}" comes where "{awaited}" should. Close each region first.'
        if awaited:
            awaited = "" if markers else awaited
        elif len(markers) == 1 and markers[0] in ends:
            awaited = ends[markers[0]]
        elif markers:
            return f'"{line.strip()}" has no line above it that begins the region. Put it back.'
        elif close := get_close_matches(letters(line), begins, cutoff=_MISSPELT):
            return f'nbgrader does not know "{line.strip()}". Write "{begins[close[0]]}".'
    return awaited and f'"{awaited}" is missing. Put it on a line below the secret part.'


def visible_secret(cell: NotebookNode, original: str) -> str:
    """What a released cell shows although it should be between markers, or "" if nothing.

    `original` is the cell's text before its hidden tests and its mark scheme were taken out.
    """
    if _KEY.search(cell.source):
        return (
            "students would see a check that is told the answer (check.key, check.verdict_key, "
            "check.value, check.marks or unseen=True). Put it between ### BEGIN HIDDEN TESTS and "
            "### END HIDDEN TESTS."
        )
    name = grading_of(cell).get("grade_id") or cell.get("id", "")
    if name.endswith("_rubric") and cell.source == original:
        return (
            "students would see all of this rubric. Put it between <!-- BEGIN MARK SCHEME --> and "
            "<!-- END MARK SCHEME -->. If they may see it, take _rubric out of the cell's ID."
        )
    return ""


def letters(text: str) -> str:
    """What stays the same when text is reflowed, indented again or turned into a web page."""
    return re.sub(r"[\W_]+", "", text).lower()
