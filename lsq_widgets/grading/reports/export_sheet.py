"""Fill in one column of the grade sheet that an instructor exported from their LMS."""

import re
import shlex
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from lsq_widgets import lms

from ..model import Assignment, GradingError, Standing, Student, number

_FIGURE = re.compile(r"\d+([.,]\d+)?")
_FOR_ANY_MARK = ("grade", "mark", "marks", "score")


@dataclass(frozen=True)
class FilledSheet:
    """`remarks` are what the instructor must know, each with the students that it is about."""

    content: bytes
    heading: str
    rows: int
    remarks: dict[str, list[Standing]]


def fill_in(
    path: Path,
    assignment: Assignment,
    standings: list[Standing],
    heading: str | None = None,
    scale: bool | None = None,
    replace: bool = False,
) -> FilledSheet:
    table = lms.read_class_list(path)
    if table.heading_row < 0:
        raise GradingError(f"{path} has no headings. Head its column 'Roll number'.")
    if not (table.columns or table.is_plain):
        raise GradingError(
            f"Nothing was exported: {path} has no column for marks. In your LMS, give the "
            "assignment a maximum in points, and export the sheet again."
        )
    rows, headings = table.sheet.rows, table.sheet.rows[table.heading_row]
    column = _named(path, table, heading) if heading else _column(path, table, assignment)
    if column is None:
        column = lms.Column(max(map(len, rows)), assignment.name)
        headings += [*[""] * (column.place - len(headings)), assignment.name]
    most = _value(column.maximum) or assignment.total_max
    if most != assignment.total_max and scale is None:
        raise GradingError(
            f"Nothing was exported: {path} marks {headings[column.place]!r} out of {number(most)}, "
            f"but {assignment.name} is out of {number(assignment.total_max)}. Add --scale to "
            "convert the marks, or --no-scale to enter them as they are."
        )
    factor = most / assignment.total_max if scale else 1
    has_comma = "," in column.maximum or (
        "." not in column.maximum and table.sheet.delimiter == ";"
    )

    remarks: dict[str, list[Standing]] = defaultdict(list)
    owners, filled = _owners(path, assignment.name, table, standings, remarks), 0
    for member in table.members:
        if (standing := owners.get(member.identity)) is None:
            continue
        mark = round((standing.total or 0) * factor, 2)
        if column.is_capped and mark > most:
            mark = most
            remarks[f"Entered as {number(most)}, as the LMS refuses more"].append(standing)
        row = rows[member.row]
        row += [""] * (column.place + 1 - len(row))
        cell = row[column.place].strip()
        if cell not in ("", "-", *table.unmarked) and _value(cell) != mark:
            if not replace:
                why = "NOT ENTERED, as their cell is already filled (to replace it, add --replace)"
                remarks[why].append(standing)
                continue
            remarks["What stood in their cell was replaced"].append(standing)
        row[column.place] = number(mark).replace(".", "," if has_comma else ".")
        filled += 1
    return FilledSheet(table.sheet.to_bytes(), headings[column.place], filled, remarks)


def _owners(
    path: Path,
    homework: str,
    table: lms.ClassList,
    standings: list[Standing],
    remarks: dict[str, list[Standing]],
) -> dict[tuple[str, str, str], Standing]:
    """Whose mark goes in each student's rows."""
    standings = [standing for standing in standings if standing.student.attempts]
    people = [_person(standing.student) for standing in standings]
    owners: dict[tuple[str, str, str], Standing] = {}
    for standing, person, match in zip(standings, people, table.match_all(people), strict=True):
        if standing.total is None:
            continue
        # The LMS's own id is not outweighed by a roll number that the sheet gives differently.
        shares_id = any(person.ids.items() & member.ids.items() for member in match.members)
        doubt = match.doubt if match.is_group or not shares_id else ""
        if any(member.is_draft for member in match.members) and not person.is_settled:
            doubt = doubt or "the sheet says that it is a draft"
        if doubt:
            grade = f"lsq grade {homework} --roster {shlex.quote(str(path))}"
            remarks[f"NOT ENTERED, as {doubt} (to settle it: {grade})"].append(standing)
            continue
        for member in match.members:
            if (first := owners.setdefault(member.identity, standing)) is not standing:
                raise GradingError(
                    f"Nothing was exported: {first.student.id} and {standing.student.id} both "
                    f"match the row of {member.id} in {path}. Settle one of them (lsq settle)."
                )
    if remarks and not owners:
        why, (standing, *_) = next(iter(remarks.items()))
        raise GradingError(
            f"Nothing was exported: no row of {path} is known to be a graded student's. Export the "
            f"sheet from the same course and assignment as the download. {why}: "
            f"{standing.student.label}."
        )
    return owners


def _person(student: Student) -> lms.Person:
    ids = {known.system: known.value for known in sorted(student.ids)}
    roll_number = ids.pop(lms.ROLL, "")
    return lms.Person(ids, student.name, roll_number, student.is_settled)


def _named(path: Path, table: lms.ClassList, wanted: str) -> lms.Column:
    headings = table.sheet.rows[table.heading_row]
    exact = [c for c in table.columns if headings[c.place].strip() == wanted.strip()]
    found = exact or [
        c for c in table.columns if lms.plain_title(c.title) == lms.plain_title(wanted)
    ]
    if len(found) != 1:
        raise GradingError(f"{path} has no one column {wanted!r}. It has: {_all(table)}.")
    return found[0]


def _column(path: Path, table: lms.ClassList, assignment: Assignment) -> lms.Column | None:
    """The column that bears the homework's own name. A plain class list may get a new one."""
    if table.column:
        return table.column
    names = (assignment.name, assignment.title, assignment.title.partition(":")[0])
    ours = re.compile(rf"({'|'.join(re.escape(lms.plain_title(name)) for name in names)})(?!\d)")
    titles = {column: lms.plain_title(column.title) for column in table.columns}
    is_mentioned = any(map(ours.search, titles.values()))
    found = [column for column, title in titles.items() if ours.fullmatch(title)]
    if table.is_plain and not is_mentioned:
        found = [column for column, title in titles.items() if title in _FOR_ANY_MARK]
        if not found:
            return None
    if len(found) != 1:
        raise GradingError(
            f"Nothing was exported: say with --column which column of {path} is for "
            f"{assignment.name}. It has: {_all(table)}."
        )
    return found[0]


def _value(text: str) -> float | None:
    return float(text.replace(",", ".")) if _FIGURE.fullmatch(text.strip()) else None


def _all(table: lms.ClassList) -> str:
    headings = table.sheet.rows[table.heading_row]
    return ", ".join(repr(headings[column.place]) for column in table.columns) or "none for marks"
