"""Find work that is wrong for a student's own numbers, but right for another student's."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

Student = str  # an id
# Each value given, the right one and the allowance, as in `Findings.numbers`.
Numbers = Sequence[tuple[float | None, float, float]]

# In a large class a few wrong values suit somebody's numbers by chance. One more than this is
# needed if another answer does not suit them, and two more if it is right for the student's own.
_ENOUGH = 3


class Borrowed(NamedTuple):
    """`student`'s answers to `parts` are right for the numbers of each of `owners`."""

    student: Student
    owners: tuple[Student, ...]
    parts: tuple[str, ...]


def find_borrowed(numbers: Mapping[Student, Mapping[str, Numbers]]) -> list[Borrowed]:
    """Takes each student's numbers by part. Right answers are never evidence."""
    by_part: dict[str, dict[Student, Numbers]] = defaultdict(dict)
    for student, parts in numbers.items():
        for part, values in parts.items():
            if values:
                by_part[part][student] = values

    suits: dict[Student, dict[Student, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))
    doubt: dict[Student, dict[str, int]] = defaultdict(dict)
    for part, answers in by_part.items():
        if len({tuple(row[1] for row in values) for values in answers.values()}) > 1:
            for student, mine in answers.items():
                if any(given is not None for given, _, _ in mine):
                    doubt[student][part] = 1 if _misses(mine, mine) else 2
            for student, owner in _suited(answers):
                suits[student][owner][part] = _misses(answers[student], answers[student])

    found = []
    for student, owners in suits.items():
        best = max(owners.values(), key=lambda parts: sum(parts.values()))
        others = (more for part, more in doubt[student].items() if part not in best)
        if sum(best.values()) >= _ENOUGH + max(others, default=0):
            equals = tuple(owner for owner, parts in owners.items() if parts == best)
            found.append(Borrowed(student, equals, tuple(best)))
    return found


def _suited(answers: Mapping[Student, Numbers]) -> Iterator[tuple[Student, Student]]:
    """Each student who is wrong in this part, with each whose right answer they gave."""
    size = max(map(len, answers.values()))
    whole = {student: values for student, values in answers.items() if len(values) == size}
    # Sorted by the value that varies most, few owners lie near enough to be worth comparing.
    place = max(range(size), key=lambda i: len({values[i][1] for values in whole.values()}))
    owners = sorted(whole, key=lambda student: whole[student][place][1])
    rights = [whole[owner][place][1] for owner in owners]
    reach = 1.001 * max(values[place][2] for values in whole.values())
    for student, mine in whole.items():
        if (given := mine[place][0]) is not None and _misses(mine, mine):
            near = owners[bisect_left(rights, given - reach) : bisect_right(rights, given + reach)]
            yield from ((student, owner) for owner in near if not _misses(mine, whole[owner]))


def _misses(given: Numbers, against: Numbers) -> int:
    return sum(
        value is None or abs(value - right) > 1.001 * allowance
        for (value, _, _), (_, right, allowance) in zip(given, against, strict=True)
    )
