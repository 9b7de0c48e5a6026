"""The term's table. Students are joined across homeworks by their ids, and never by name."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from lsq_widgets import lms

from ..model import Standing, Status, Student, StudentId, number

# How surely an id names one student all term.
_LASTING, _ROLL_NUMBER, _PASSING = 2, 1, 0


@dataclass(eq=False)
class TermRow:
    """A homework that is absent from `standings` is missing."""

    standings: dict[str, Standing] = field(default_factory=dict)

    @property
    def students(self) -> list[Student]:
        return [standing.student for standing in self.standings.values()]

    @property
    def id(self) -> str:
        """Where the LMS gives a new id for each homework, the roll number names the student."""
        ids = [student.id for student in self.students]
        rolls = [k.value for student in self.students for k in student.ids if k.system == lms.ROLL]
        return rolls[0] if rolls and len(set(ids)) > 1 else ids[0]

    def is_called(self, name: str) -> bool:
        return any(lms.names_agree(name, student.name) for student in self.students)

    def status(self, homework: str) -> Status:
        return self.standings[homework].status if homework in self.standings else Status.MISSING

    def score(self, homework: str) -> float | None:
        return self.standings[homework].total if homework in self.standings else None


def term_rows(homeworks: Mapping[str, list[Standing]]) -> list[TermRow]:
    rows: list[TermRow] = []
    holders: dict[StudentId, set[TermRow]] = defaultdict(set)
    for name, standings in homeworks.items():
        # A held student's roll number may be another's, so they choose last.
        waiting = sorted(standings, key=lambda standing: standing.status == Status.HELD)
        for strength in (_LASTING, _ROLL_NUMBER, _PASSING):
            for standing in list(waiting):
                student = standing.student
                ids = [known for known in _ids(student) if _strength(known) == strength]
                found = {
                    row
                    for known in ids
                    for row in holders[known]
                    if name not in row.standings and _may_join(row, student, strength, rows)
                }
                if len(found) == 1:
                    found.pop().standings[name] = standing
                    waiting.remove(standing)
        rows += [TermRow({name: standing}) for standing in waiting]
        for row in rows:
            for known in _ids(row.standings[name].student) if name in row.standings else []:
                holders[known].add(row)
    return sorted(rows, key=lambda row: (len(row.id) * row.id.isdigit(), row.id))


def totals_table(names: list[str], rows: list[TermRow], missing_as_zero: bool) -> bytes:
    """Work with no score shows why, and then there is no total."""
    table = [["student", *names, "total"]]
    settled = {Status.GRADED, Status.MISSING} if missing_as_zero else {Status.GRADED}
    for row in rows:
        cells = [number(row.score(name)) or row.status(name) for name in names]
        total = sum(row.score(name) or 0 for name in names)
        is_final = all(row.status(name) in settled for name in names)
        table.append([row.id, *cells, number(total) if is_final else ""])
    return lms.Sheet(table).to_bytes()


def _ids(student: Student) -> list[StudentId]:
    ids = [
        StudentId(k.system, lms.unpadded(k.value) if k.system == lms.ROLL else k.value.casefold())
        for k in student.ids
    ]
    return ids or [StudentId(lms.LIST, student.id)]


def _strength(known: StudentId) -> int:
    if known.system == lms.ROLL:
        return _ROLL_NUMBER
    is_lasting = known.system != lms.LIST and lms.system(known.system).has_lasting_ids
    return _LASTING if is_lasting else _PASSING


def _may_join(row: TermRow, student: Student, strength: int, rows: list[TermRow]) -> bool:
    """Not if a better id than the one that they share, or their names, tell them apart."""
    if strength == _LASTING:
        return True
    name = student.name
    if name and not row.is_called(name) and any(other.is_called(name) for other in rows):
        return False
    ours = {known.system: known for known in _ids(student) if _strength(known) > strength}
    return not any(
        lms.names_differ(student.name, other.name)
        or any(ours.get(known.system, known) != known for known in _ids(other))
        for other in row.students
    )
