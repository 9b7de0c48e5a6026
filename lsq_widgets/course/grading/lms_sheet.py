"""Fill in one column of the grade sheet that an instructor exported from their LMS."""

import re
from pathlib import Path

from ..errors import CourseError
from .assignment import Assignment
from .roll_call import Student
from .roster import ClassSheet, Member, Roster, read_class_sheet, states_maxima
from .standing import Standing, number
from .terminal import counted, listed

# Canvas ends an assignment's heading with its id. Blackboard adds the points too.
_LMS_ENDING = re.compile(r"\s*([(（]\d{3,}[)）]|(\[.*\])?\s*\|\d+)\s*$")
_BLACKBOARD_POINTS = re.compile(r"\[[^\]\d]*(\d+(?:[.,]\d+)?)[^\]]*\]\s*\|\d+")
_OUT_OF = re.compile(r"(?:\(|/|out of)\s*(\d{1,3}(?:[.,]\d+)?)\s*(?:marks|points)?\)?\s*$", re.I)
_FIGURE = re.compile(r"\d+([.,]\d+)?")
_GRADE_HEADINGS = ("grade", "mark", "marks", "score")


def fill_in(
    path: Path,
    assignment: Assignment,
    finished: list[Standing],
    heading: str | None,
    scale: bool | None,
) -> tuple[bytes, list[str]]:
    """The sheet as CSV, and what the instructor should know about it."""
    table = read_class_sheet(path)
    if table.heading_row < 0:
        raise CourseError(f"{path} has no headings. Head its column 'Roll number'.")
    rows, headings = table.sheet.rows, table.sheet.rows[table.heading_row]
    column = _named_column(path, headings, heading) if heading else _column(path, table, assignment)
    if column == len(headings):
        column = max(map(len, rows))
        headings += [*[""] * (column - len(headings)), assignment.name]
    stated = _stated_maximum(table, column)
    most = _value(stated) or assignment.total_max
    if most != assignment.total_max and scale is None:
        raise CourseError(
            f"Nothing was exported: {path} marks {headings[column]!r} out of {number(most)}, but "
            f"{assignment.name} is out of {number(assignment.total_max)}. Add --scale to convert "
            "the marks, or --no-scale to enter them as they are."
        )
    factor = most / assignment.total_max if scale else 1
    has_decimal_comma = "," in stated or ("." not in stated and table.sheet.delimiter == ";")

    places, capped, replaced = _places(path, table, finished), [], []
    for index, standing in places:
        mark = round((standing.total or 0) * factor, 2)
        if mark > most and _moodle_grade_column(table) == column:
            mark = most
            capped.append(standing)
        row = rows[index]
        row += [""] * (column + 1 - len(row))
        if row[column].strip() not in ("", "-", "Needs Grading") and _value(row[column]) != mark:
            replaced.append(standing)
        row[column] = number(mark).replace(".", "," if has_decimal_comma else ".")
    placed = {standing.student.id for _, standing in places}
    absent = [standing for standing in finished if standing.student.id not in placed]
    remarks = [f"Filled in {counted(len(places), 'row')} of the column {headings[column]!r}."]
    for group, what in (
        (absent, f"NOT ENTERED, as {path.name} has no row for them"),
        (replaced, "A different mark in the sheet was replaced"),
        (capped, f"Entered as {number(most)}, as Moodle refuses more than the maximum"),
    ):
        remarks += [f"{what}: {listed(group)}."] if group else []
    return table.sheet.to_bytes(), remarks


def _places(path: Path, table: ClassSheet, finished: list[Standing]) -> list[tuple[int, Standing]]:
    """The row of each student. One who is listed twice, as for two sections, gets both."""
    members = {(m.id, m.name, m.roll_number): m for m in table.members.values()}
    roster = Roster(list(members.values()))
    claimed: dict[tuple[str, str, str], Standing] = {}
    for standing in finished:
        if member := _member(roster, standing.student):
            first = claimed.setdefault((member.id, member.name, member.roll_number), standing)
            if first is not standing:
                raise CourseError(
                    f"Nothing was exported: {first.student.id} and {standing.student.id} both "
                    f"match the row of {member.id} in {path}. Settle one of them (lsq settle)."
                )
    if finished and not claimed:
        raise CourseError(
            f"Nothing was exported: no row of {path} has the id, name or roll number of a graded "
            "student. Export the sheet from the same course and assignment as the download."
        )
    rows = ((index, (m.id, m.name, m.roll_number)) for index, m in table.members.items())
    return [(index, claimed[who]) for index, who in rows if who in claimed]


def _member(roster: Roster, student: Student) -> Member | None:
    """By the LMS's word first, as a roll number is only what the student typed."""
    is_owned = bool(student.file and student.file.owner.id)
    known = [student.member.id] if student.member else []
    by_id = map(roster.find, [student.id, *known] if is_owned else known)
    found = (*by_id, roster.find_name(student.name), roster.find_roll_number(student.roll_number))
    return next(filter(None, found), None) or roster.find_name(student.id)


def _named_column(path: Path, headings: list[str], wanted: str) -> int:
    for spell in (str.strip, _plain):
        found = [place for place, text in enumerate(headings) if spell(text) == spell(wanted)]
        if len(found) == 1:
            return found[0]
    raise CourseError(f"{path} has no one column {wanted!r}. It has: {_all(headings)}.")


def _column(path: Path, table: ClassSheet, assignment: Assignment) -> int:
    """The column named for the homework. A plain class list gets a new one."""
    if (moodle := _moodle_grade_column(table)) is not None:
        return moodle
    headings = table.sheet.rows[table.heading_row]
    names = {_plain(text) for text in (assignment.name, assignment.title)}
    names.add(_plain(assignment.title.partition(":")[0]))
    begins = re.compile(rf"({'|'.join(map(re.escape, names))})(?!\d).*")
    of_lms = [place for place, text in enumerate(headings) if _LMS_ENDING.search(text)]
    for matches in (names.__contains__, begins.fullmatch, _GRADE_HEADINGS.__contains__):
        found = [
            place for place in of_lms or range(len(headings)) if matches(_plain(headings[place]))
        ]
        if len(found) == 1:
            return found[0]
        if found:
            break
    if found or of_lms:
        raise CourseError(
            f"Nothing was exported: say with --column which column of {path} is for "
            f"{assignment.name}. It has: {_all([headings[place] for place in found or of_lms])}."
        )
    return len(headings)


def _moodle_grade_column(table: ClassSheet) -> int | None:
    """In any language, the grade stands just before its maximum, which every row repeats."""
    rows = [table.sheet.rows[index] for index in table.members]
    if table.is_moodle_worksheet:
        for place in reversed(range(3, min(map(len, rows)))):
            if len({row[place] for row in rows}) == 1 and _value(rows[0][place]):
                return place - 1
    return None


def _stated_maximum(table: ClassSheet, column: int) -> str:
    rows = table.sheet.rows
    if _moodle_grade_column(table) == column:
        return rows[min(table.members)][column + 1]
    for row in rows:
        if len(row) > column and states_maxima(row):
            return row[column]
    heading = rows[table.heading_row][column]
    found = _BLACKBOARD_POINTS.search(heading) or _OUT_OF.search(heading)
    return found[1] if found else ""


def _value(text: str) -> float | None:
    return float(text.replace(",", ".")) if _FIGURE.fullmatch(text.strip()) else None


def _plain(heading: str) -> str:
    words = _OUT_OF.sub("", _LMS_ENDING.sub("", heading)).casefold().replace("homework", "hw")
    return re.sub(r"(?<!\d)0+(?=\d)", "", re.sub(r"[\W_]", "", words))


def _all(headings: list[str]) -> str:
    return ", ".join(repr(heading) for heading in headings if heading.strip())
