"""The term's table. Students are joined across homeworks by their ids, and never by name."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from lsq_widgets import lms

from ..model import Standing, Status, Student, number

# How surely an id names one student all term.
_LASTING, _ROLL_NUMBER, _PASSING = 2, 1, 0


@dataclass(eq=False)
class TermRow:
    """A homework that is absent from `standings` is missing."""

    standings: dict[str, Standing]

    @property
    def students(self) -> list[Student]:
        return [standing.student for standing in self.standings.values()]

    @property
    def id(self) -> str:
        """Where the LMS gives a new id for each homework, the roll number names the student."""
        ids = [student.id for student in self.students]
        rolls = filter(None, (student.ids_by_system.get(lms.ROLL) for student in self.students))
        return next(rolls, ids[0]) if len(set(ids)) > 1 else ids[0]

    def is_called(self, name: str) -> bool:
        return any(lms.names_agree(name, student.name) for student in self.students)

    def status(self, homework: str) -> Status:
        return self.standings[homework].status if homework in self.standings else Status.MISSING

    def score(self, homework: str) -> float | None:
        return self.standings[homework].total if homework in self.standings else None


def term_rows(homeworks: Mapping[str, list[Standing]]) -> list[TermRow]:
    rows: list[TermRow] = []
    holders: dict[tuple[str, str], set[TermRow]] = defaultdict(set)
    for name, standings in homeworks.items():
        # A held student's roll number may be another's, so they choose last.
        waiting = sorted(standings, key=lambda standing: standing.status == Status.HELD)
        for strength in (_LASTING, _ROLL_NUMBER, _PASSING):
            for standing in list(waiting):
                student = standing.student
                found = {
                    row
                    for system, value in _ids(student).items()
                    if _strength(system) == strength
                    for row in holders[system, value]
                    if name not in row.standings and _may_join(row, student, strength, rows)
                }
                if len(found) == 1:
                    found.pop().standings[name] = standing
                    waiting.remove(standing)
        rows += [TermRow({name: standing}) for standing in waiting]
        for row in rows:
            for known in _ids(row.standings[name].student).items() if name in row.standings else []:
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


def _ids(student: Student) -> dict[str, str]:
    """By system, in a form that can be compared."""
    ids = {
        system: lms.unpadded(value) if system == lms.ROLL else value.casefold()
        for system, value in student.ids_by_system.items()
    }
    return ids or {lms.LIST: student.id}


def _strength(system: str) -> int:
    if system == lms.ROLL:
        return _ROLL_NUMBER
    return _LASTING if system != lms.LIST and lms.system(system).has_lasting_ids else _PASSING


def _may_join(row: TermRow, student: Student, strength: int, rows: list[TermRow]) -> bool:
    """Not if a better id than the one that they share, or their names, tell them apart."""
    if strength == _LASTING:
        return True
    name = student.name
    if name and not row.is_called(name) and any(other.is_called(name) for other in rows):
        return False
    return not any(
        lms.names_differ(name, other.name)
        or any(
            _strength(system) > strength and _ids(other).get(system, value) != value
            for system, value in _ids(student).items()
        )
        for other in row.students
    )
