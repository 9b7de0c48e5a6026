"""Fill in one column of the grade sheet that an instructor exported from their LMS."""

import html
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from lsq_widgets import lms

from ..model import Assignment, GradingError, Standing, digest, number

_FOR_ANY_MARK = ("grade", "mark", "marks", "score")
_OUR_COMMENT = re.compile(r"Your marks: .*? Total: [\d.]+ out of [\d.]+\.")
# The sheet that is being filled in may be an old one, so the advice does not name it.
_NOT_ENTERED = (
    "NOT ENTERED, as {} (to settle it, download a fresh worksheet or grade sheet, and run: "
    "lsq grade {} DOWNLOAD --roster SHEET)"
)
Remarks = dict[str, list[Standing]]


@dataclass(frozen=True)
class FilledSheet:
    """`remarks` are what the instructor must know, each with the students that it is about.

    `entered` is for a Moodle worksheet: a digest of what each row was given, by one of the row.
    """

    content: bytes
    heading: str
    rows: int
    remarks: Remarks
    entered: dict[str, str]


def fill_in(
    path: Path,
    assignment: Assignment,
    standings: list[Standing],
    heading: str | None = None,
    scale: bool | None = None,
    replace: bool = False,
    has_penalty: bool = False,
) -> FilledSheet:
    table = lms.read_class_list(path)
    column = _column(path, table, assignment, heading)
    heading = column.heading
    if column.refusal:
        raise GradingError(f"Nothing was exported into {heading!r}. {column.refusal}")
    most = _value(column.maximum) or assignment.total_max
    if most != assignment.total_max and scale is None:
        raise GradingError(
            f"Nothing was exported: {path} marks {heading!r} out of {number(most)}, "
            f"but {assignment.name} is out of {number(assignment.total_max)}. Add --scale to "
            "convert the marks, or --no-scale to enter them as they are."
        )
    factor = most / assignment.total_max if scale else 1
    has_comma = "," in column.maximum or (
        "." not in column.maximum and table.sheet.delimiter == ";"
    )

    remarks: Remarks = defaultdict(list)
    owners, filled, entered = _owners(path, assignment.name, table, standings, remarks), 0, {}
    for member in table.members:
        if (standing := owners.get(member.identity)) is None:
            continue
        row = table.sheet.rows[member.row]
        row += [""] * (max(column.place, table.comments or 0) + 1 - len(row))
        cell, mark = row[column.place].strip(), round((standing.total or 0) * factor, 2)
        if member.is_locked or cell == table.closed:
            remarks["NOT ENTERED, as the LMS takes no mark for them"].append(standing)
            continue
        is_later = member.is_later_than(standing.student.last_upload)
        if is_later or (has_penalty and _tells_other_lateness(member, standing)):
            why = "this sheet tells otherwise of their lateness"
            if is_later:
                why = "Moodle shows a later upload: download the submissions again"
            remarks[_NOT_ENTERED.format(why, assignment.name)].append(standing)
            continue
        if table.is_worksheet and mark > most:
            mark = most
            remarks[f"Entered as {number(most)}, as the LMS refuses more"].append(standing)
        if cell not in ("", "-", *table.unmarked) and _value(cell) != mark:
            if not replace:
                why = "NOT ENTERED, as their cell is already filled (to replace it, add --replace)"
                remarks[why].append(standing)
                continue
            remarks["What stood in their cell was replaced"].append(standing)
        row[column.place] = number(mark).replace(".", "," if has_comma else ".")
        filled += 1
        if table.is_worksheet:
            # The rest of the row changes as soon as Moodle takes a mark for the student.
            rest = (text for n, text in enumerate(row) if n not in (column.place, table.comments))
            comment = _comment(assignment, standing)
            entered[digest(*sorted(rest))] = digest(number(mark), comment)
            if table.comments is not None and comment not in row[table.comments]:
                own, earlier = _OUR_COMMENT.subn("", row[table.comments])
                row[table.comments] = f"{own} {comment}".strip()
                if earlier:
                    remarks["The list of marks in their comment was renewed"].append(standing)
    return FilledSheet(table.sheet.to_bytes(), heading, filled, remarks, entered)


def _tells_other_lateness(member: lms.Member, standing: Standing) -> bool:
    """The sheet may be newer than the roster, and show an extension or a late upload."""
    student = standing.student
    if member.late_by is None or any(each.is_outside_lms for each in student.decisions):
        return False
    if standing.grade and standing.grade.late_penalty:
        return not member.late_by or member.late_by < (student.late_by or member.late_by)
    return bool(member.late_by) and not student.late


def _comment(assignment: Assignment, standing: Standing) -> str:
    """Moodle shows this as HTML. It has no tags, as Moodle's next worksheet may drop those."""
    grade = standing.grade
    assert grade
    parts = "; ".join(
        f"{assignment.parts[name].title} = {number(part.score)}/{number(part.verdict.points)}"
        for name, part in grade.parts.items()
        if part.verdict.points or part.score
    )
    late = f"Late penalty: -{number(grade.late_penalty)}. {grade.late_reason}"
    total = f"Total: {number(grade.total)} out of {number(assignment.total_max)}."
    text = f"Your marks: {parts}. {late if grade.late_penalty else ''} {total}"
    return html.escape(" ".join(text.split()), quote=False)


def _owners(
    path: Path, homework: str, table: lms.ClassList, standings: list[Standing], remarks: Remarks
) -> dict[tuple[str, ...], Standing]:
    """Whose mark goes in each student's rows."""
    owners: dict[tuple[str, ...], Standing] = {}
    for standing in standings:
        if standing.total is None:
            continue
        student, ids = standing.student, dict(standing.student.ids_by_system)
        roll_number = ids.pop(lms.ROLL, "")
        match = table.match(ids, student.name, roll_number, student.is_settled)
        # The LMS's own id is not outweighed by a roll number that the sheet gives differently.
        shares_id = match.is_by_id and ids.items() & match.members[0].ids.items()
        doubt = "" if shares_id else match.doubt
        if any(m.is_draft for m in match.members) and not student.overrules(lms.DRAFT):
            doubt = doubt or "the sheet says that it is a draft"
        if doubt:
            remarks[_NOT_ENTERED.format(doubt, homework)].append(standing)
            continue
        for member in match.members:
            if (first := owners.setdefault(member.identity, standing)) is not standing:
                raise GradingError(
                    f"Nothing was exported: {first.student.id} and {student.id} both "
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


def _column(
    path: Path, table: lms.ClassList, assignment: Assignment, wanted: str | None
) -> lms.Column:
    """The one that is wanted, or that bears the homework's name. A plain list may get a new one."""
    if not (table.columns or table.own_headings):
        raise GradingError(
            f"Nothing was exported: {path} has no column for marks. In your LMS, give the "
            "assignment a maximum in points, and export the sheet again. In a list of your own, "
            "head the column of students 'Roll number'."
        )
    if table.is_worksheet:
        return table.columns[0]
    names = [assignment.name, assignment.title, assignment.title.partition(":")[0]]
    spellings = "|".join(map(lms.plain_title, [wanted] if wanted else names))
    ours = re.compile(rf"({spellings})(?!\d)")
    titles = {column: lms.plain_title(column.title) for column in table.columns}
    found = [column for column in titles if column.heading.strip() == wanted]
    found = found or [column for column, title in titles.items() if ours.fullmatch(title)]
    if table.own_headings and not (wanted or any(map(ours.search, titles.values()))):
        found = [column for column, title in titles.items() if title in _FOR_ANY_MARK]
        if not found:
            place = max(map(len, table.sheet.rows))
            table.own_headings.extend([""] * (place - len(table.own_headings)) + [assignment.name])
            return lms.Column(place, assignment.name, assignment.name)
    if len(found) != 1:
        headings = ", ".join(repr(column.heading) for column in titles)
        raise GradingError(
            f"Nothing was exported: say with --column which one column of {path} is for "
            f"{assignment.name}. It has: {headings or 'none for marks'}."
        )
    return found[0]


def _value(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\s*\d+([.,]\d+)?\s*", text) else None
