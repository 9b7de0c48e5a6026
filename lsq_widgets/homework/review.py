"""Look over a homework notebook before it is handed in, and say what the grader will find."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from lsq_widgets.notebook.cells import MARKER, SavedCell, Unreadable, read_cells
from lsq_widgets.notebook.names import names_in
from lsq_widgets.notebook.order import (
    ROLL_NUMBER,
    ROLL_NUMBER_CELL,
    Code,
    as_they_were_run,
    follow_names,
    typed_roll_numbers,
    why_unknown,
)

from .answers import is_blank, listed

_HEADING = re.compile(r"^#+[ \t]+(Problem \d+)", re.MULTILINE)
_PARTLY_FILLED_LIST = re.compile(r"^\w+ *= *\[[^#\n]*\.\.\.", re.MULTILINE)
_NOT_WRITING = re.compile(r"<!--.*?-->|YOUR ANSWER HERE|^# answer: [\w-]+$", re.DOTALL | re.M)


@dataclass(frozen=True)
class Review:
    """`unanswered` names what is wholly or partly blank; `problems` are sentences to act on."""

    roll_number: str | None
    unanswered: list[str]
    problems: list[str]


@dataclass
class _Answer:
    """An answer cell with any copies of it. `place` is where the first stands."""

    grade_id: str
    name: str
    place: int
    is_written: bool
    versions: list[SavedCell] = field(default_factory=list)


def review_notebook(notebook: dict[str, Any]) -> Review:
    try:
        cells = read_cells(notebook)
    except Unreadable:
        cells = []
    answers = _find_answers(cells)
    if not answers:
        return Review(None, [], ["This notebook has no answer cells. Is it the homework?"])

    codes, owners = _as_code(cells, answers)
    found = [*_review_code(codes, owners)]
    for answer in answers:
        if answer.is_written and (words := _review_written(answer, cells)) is not None:
            found.append((answer, words))
    found.sort(key=lambda finding: finding[0].place)
    problems = [f"{answer.name}: {words}" for answer, words in found if words]
    unanswered = [answer.name for answer, words in found if not words]

    roll_numbers = typed_roll_numbers(codes)
    if len(roll_numbers) > 1:
        problems.append(
            f"You set the roll numbers {listed(roll_numbers)}. "
            "Keep only your own, in the first answer cell."
        )
    elif not roll_numbers and any(
        answer.grade_id == ROLL_NUMBER_CELL and not answer.is_written and _filled(answer)
        for answer in answers
    ):
        problems.append('Put your roll number between quotes: ROLL_NUMBER = "...".')
    problems += [
        f"{name}: the answer cell is missing. Copy it back from a blank homework."
        for cell in cells
        for name in _headings(cell)
        if all(name != answer.name for answer in answers)
    ]
    return Review(
        roll_numbers[0] if roll_numbers else None,
        list(dict.fromkeys(unanswered)),
        list(dict.fromkeys(problems)),
    )


def _find_answers(cells: list[SavedCell]) -> list[_Answer]:
    answers: dict[str, _Answer] = {}
    heading = ""
    for place, cell in enumerate(cells):
        if grade_id := _answer_id(cell):
            numbered = re.match(r"p(\d+)", grade_id)
            name = f"Problem {numbered[1]}" if numbered else heading or grade_id.replace("_", " ")
            # The marker still tells the kind of answer after the cell's type has been changed.
            marker = MARKER.search(cell.text)
            if marker and marker[1] == grade_id:
                is_written = "<!--" in marker[0]
            else:
                is_written = cell.type != "code"
            answer = answers.setdefault(grade_id, _Answer(grade_id, name, place, is_written))
            answer.versions.append(cell)
        elif headings := _headings(cell):
            heading = headings[-1]
    return list(answers.values())


def _answer_id(cell: SavedCell) -> str:
    if cell.nbgrader.get("solution") and cell.grade_id:
        return cell.grade_id
    marker = MARKER.search(cell.text)
    return marker[1] if marker and "answer:" in marker[0] else ""


def _headings(cell: SavedCell) -> list[str]:
    return _HEADING.findall(cell.text) if cell.type == "markdown" else []


def _as_code(
    cells: list[SavedCell], answers: list[_Answer]
) -> tuple[list[Code], list[_Answer | None]]:
    """The notebook as the grader runs it, and the code answer that each cell follows."""
    starts = {answer.place: answer for answer in answers if not answer.is_written}
    codes: list[Code] = []
    owners: list[_Answer | None] = []
    owner = None
    for place, cell in enumerate(cells):
        if answer := starts.get(place):
            owner = answer
            tests = (names_in(later.text).needed for later in cells[place:] if _is_test(later))
            asked = next(tests, set())
            filled = _filled(answer)
            codes += [
                Code("answer", version.text, asked & names_in(version.text).assigned, not filled)
                for version in as_they_were_run(filled) or answer.versions[:1]
            ]
        elif cell.type != "code" or _answer_id(cell):
            codes.append(Code("given"))
        else:
            role: Any = "test" if _is_test(cell) else "given" if cell.grade_id else "own"
            codes.append(Code(role, cell.text))
        owners += [owner] * (len(codes) - len(owners))
    return codes, owners


def _is_test(cell: SavedCell) -> bool:
    if cell.type != "code" or _answer_id(cell):
        return False
    return bool(
        cell.nbgrader.get("grade") if cell.nbgrader else "check" in names_in(cell.text).read
    )


def _is_untouched(code: str) -> bool:
    """Whether an answer cell gives nothing a value."""
    names = names_in(code)
    empty = names.blank | {name for name, value in names.constants.items() if is_blank(value)}
    does_nothing = not names.read - {"NotImplementedError"} and not names.imports
    return names.is_readable and (names.assigned <= empty if names.assigned else does_nothing)


def _filled(answer: _Answer) -> list[SavedCell]:
    return [version for version in answer.versions if not _is_untouched(version.text)]


def _review_code(codes: list[Code], owners: list[_Answer | None]) -> Iterator[tuple[_Answer, str]]:
    """Each answer with what is wrong with it, or "" if it is unanswered."""
    all_needs = follow_names(codes)
    elsewhere = {name for c in codes if c.role == "own" for name in names_in(c.text).bound}
    tested = {name for c in codes if c.role == "test" for name in names_in(c.text).needed}
    broken = set()
    for place, (code, owner, needs) in enumerate(zip(codes, owners, all_needs, strict=True)):
        if owner is None or owner.grade_id == ROLL_NUMBER_CELL or code.role in ("own", "given"):
            continue
        names = names_in(code.text)
        for name, origin in needs.blank.items():
            if name != ROLL_NUMBER:
                yield owners[origin] or owner, ""
        if code.role == "test":
            if needs.unknown - {ROLL_NUMBER} and owner.place not in broken:
                yield owner, ""
        elif not names.is_readable:
            broken.add(owner.place)
            yield owner, "Python cannot read a cell. Run it to see why."
        elif (strangers := needs.unknown - tested) and not broken:
            yield owner, why_unknown(min(strangers))
        elif _PARTLY_FILLED_LIST.search(code.text):
            yield owner, ""
        elif code.is_untouched:
            # Its test may be wholly hidden, so go by the names in the cell itself.
            below = [c for c in codes[place + 1 : place + 2] if c.role == "own" and c.text.strip()]
            if not (names.assigned & elsewhere if names.assigned else below):
                yield owner, ""


def _review_written(answer: _Answer, cells: list[SavedCell]) -> str | None:
    """What is wrong with it, "" if it is unanswered, or None if all is well."""
    if any(_NOT_WRITING.sub("", version.text).strip() for version in answer.versions):
        return None
    after = [cell for cell in cells[answer.place + 1 :] if cell.text.strip()]
    texts = list(takewhile(lambda cell: cell.type != "code" and not _answer_id(cell), after))
    rubric = next((n for n, cell in enumerate(texts) if cell.nbgrader.get("locked")), None)
    if rubric and not any(cell.text.startswith("#") for cell in texts[:rubric]):
        return None  # Only the student puts a cell between a box and its rubric.
    # The last text before more code is the next question. Without metadata, none can be told.
    under = takewhile(lambda cell: not cell.text.startswith("#"), texts[:-1])
    if answer.versions[0].grade_id and any(not cell.grade_id for cell in under):
        return (
            "the answer cell is blank. If the text under it is your answer, it will be read. "
            "It is safer inside the cell."
        )
    return ""
