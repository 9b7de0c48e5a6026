"""Look over a homework notebook before it is handed in, and say what is missing from it."""

import re
from itertools import takewhile
from typing import Any, NamedTuple

from lsq_widgets.notebook.cells import MARKER, SavedCell, Unreadable, read_cells
from lsq_widgets.notebook.names import names_in
from lsq_widgets.notebook.order import (
    ROLL_NUMBER,
    ROLL_NUMBER_CELL,
    Code,
    follow_names,
    why_unknown,
)
from lsq_widgets.notebook.roll_number import normalise_roll_number

from .answers import is_blank, listed

_HEADING = re.compile(r"^#+[ \t]+(Problem \d+)", re.MULTILINE)
_PARTLY_FILLED_LIST = re.compile(r"^\w+ *= *\[[^#\n]*\.\.\.", re.MULTILINE)
_NOT_WRITING = re.compile(r"<!--.*?-->|YOUR ANSWER HERE|^# answer: [\w-]+$", re.DOTALL | re.M)
# What is found of an answer is a sentence about its fault, or this, or None if all is well.
_UNANSWERED = "unanswered"


class Review(NamedTuple):
    """`unanswered` names what is wholly or partly blank; `problems` are sentences to act on."""

    roll_number: str | None
    unanswered: list[str]
    problems: list[str]


def review_notebook(notebook: dict[str, Any]) -> Review:
    try:
        cells = read_cells(notebook)
    except Unreadable:
        cells = []
    ids = list(map(_answer_id, cells))
    if not any(ids):
        return Review(None, [], ["This notebook has no answer cells. Is it the homework?"])

    code = [cell.text if cell.type == "code" else "" for cell in cells]
    # As in the grader, a name counts wherever it is set.
    unknown = [needs.unknown for needs in follow_names([Code("own", text) for text in code])]
    typed = (normalise_roll_number(names_in(text).constants.get(ROLL_NUMBER)) for text in code)
    roll_numbers = list(filter(None, dict.fromkeys(typed)))
    problems, unanswered, headings, names, found = [], [], [], set(), None
    for place, (cell, grade_id) in enumerate(zip(cells, ids, strict=True)):
        if cell.type == "markdown" and not grade_id:
            headings += _HEADING.findall(cell.text)
        name = headings[-1] if headings else (grade_id or cell.grade_id).replace("_", " ")
        if numbered := re.match(r"p(\d+)", grade_id):
            name = f"Problem {numbered[1]}"
        if grade_id == ROLL_NUMBER_CELL:
            if not roll_numbers and (_filled(cell) or not names_in(cell.text).is_readable):
                problems.append('Put your roll number between quotes: ROLL_NUMBER = "...".')
        elif grade_id:
            names.add(name)
            copies = [each for each in cells if _answer_id(each) == grade_id]
            # The marker still tells the kind of answer after the cell's type has been changed.
            marker = MARKER.search(cell.text)
            if "<!--" in marker[0] if marker else cell.type != "code":
                found = _review_written(copies, cells[place + 1 :])
            else:
                # A cell that cannot be read may be the one that sets a name.
                found = _review_code(cells, place, copies, set() if problems else unknown[place])
            if found == _UNANSWERED:
                unanswered.append(name)
            elif found:
                problems.append(f"{name}: {found}")
        elif _is_test(cell) and unknown[place] - {ROLL_NUMBER} and not found:
            unanswered.append(name)  # The answer's line, or its whole cell, was deleted.

    if len(roll_numbers) > 1:
        problems.append(
            f"You set the roll numbers {listed(roll_numbers)}. "
            "Keep only your own, in the first answer cell."
        )
    problems += [
        f"{heading}: the answer cell is missing. Copy it back from a blank homework."
        for heading in headings
        if heading not in names
    ]
    return Review(
        next(iter(roll_numbers), None), [*dict.fromkeys(unanswered)], [*dict.fromkeys(problems)]
    )


def _answer_id(cell: SavedCell) -> str:
    if cell.nbgrader.get("solution") and cell.grade_id:
        return cell.grade_id
    marker = MARKER.search(cell.text)
    return marker[1] if marker and "answer:" in marker[0] else ""


def _is_test(cell: SavedCell) -> bool:
    has_check = cell.nbgrader.get("grade") if cell.nbgrader else "check" in names_in(cell.text).read
    return bool(has_check) and not _answer_id(cell)


def _is_added_code(cell: SavedCell) -> bool:
    return cell.type == "code" and not (cell.grade_id or _answer_id(cell) or _is_test(cell))


def _filled(*cells: SavedCell) -> set[str]:
    """The names to which any of these cells gives a value."""
    return {
        name
        for names in (names_in(cell.text) for cell in cells)
        for name in names.bound - names.blank
        if not is_blank(names.constants.get(name, 0))
    }


def _review_code(
    cells: list[SavedCell], place: int, copies: list[SavedCell], unknown: set[str]
) -> str | None:
    """`unknown` has the names that the answer reads, and that no cell sets."""
    names = names_in(text := cells[place].text)
    if not names.is_readable:
        return "Python cannot read a cell. Run it to see why."
    tests = {n: names_in(cell.text).needed for n, cell in enumerate(cells) if _is_test(cell)}
    # A name that a test asks for is another answer, which is reported in its own place.
    if strangers := unknown.difference(*tests.values()):
        return why_unknown(min(strangers))
    blank = names.assigned - _filled(*copies, *filter(_is_added_code, cells))
    if names.assigned:
        # Its test may be wholly hidden, so a cell that has only blanks is unanswered too.
        is_missing = blank == names.assigned
    else:
        is_missing = names.read <= {"NotImplementedError"} and not any(
            _is_added_code(cell) and cell.text.strip() for cell in cells[place + 1 : place + 2]
        )
    lacks = next((blank & tests[n] for n in tests if n > place), None)
    return _UNANSWERED if is_missing or lacks or _PARTLY_FILLED_LIST.search(text) else None


def _review_written(copies: list[SavedCell], below: list[SavedCell]) -> str | None:
    if any(_NOT_WRITING.sub("", cell.text).strip() for cell in copies):
        return None
    filled = (cell for cell in below if cell.text.strip())
    texts = list(takewhile(lambda cell: cell.type != "code" and not _answer_id(cell), filled))
    # The last text before more code is the next question. Without metadata, none can be told.
    under = takewhile(lambda cell: not cell.text.startswith("#"), texts[:-1])
    if copies[0].grade_id and any(not cell.grade_id for cell in under):
        return (
            "the answer cell is blank. If the text under it is your answer, it will be read. "
            "It is safer inside the cell."
        )
    return _UNANSWERED
