"""Find work that is wrong for a student's own numbers, but right for another student's."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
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
    # By student and owner, the parts that suit. By student, the wrong values in each answered part.
    suits: dict[Student, dict] = defaultdict(lambda: defaultdict(list))
    wrong: dict[Student, dict] = defaultdict(dict)
    for part in dict.fromkeys(chain(*numbers.values())):
        answers = {student: parts[part] for student, parts in numbers.items() if parts.get(part)}
        if len({tuple(row[1] for row in values) for values in answers.values()}) > 1:
            for student, mine in answers.items():
                if any(given is not None for given, _, _ in mine):
                    wrong[student][part] = _misses(mine, mine)
            for student, owner in _suited(answers):
                suits[student][owner].append(part)

    found = []
    for student, owners in suits.items():
        misses = wrong[student]
        best = max(owners.values(), key=lambda parts: sum(misses[part] for part in parts))
        doubts = (1 if count else 2 for part, count in misses.items() if part not in best)
        if sum(misses[part] for part in best) >= _ENOUGH + max(doubts, default=0):
            equals = tuple(owner for owner in owners if owners[owner] == best)
            found.append(Borrowed(student, equals, tuple(best)))
    return found


def _suited(answers: Mapping[Student, Numbers]) -> Iterator[tuple[Student, Student]]:
    """Each student who is wrong in this part, with each whose right answer they gave."""
    # Sorted by the first right value, few owners lie near enough to be worth comparing.
    rights, owners = zip(*sorted((answers[each][0][1], each) for each in answers), strict=True)
    reach = 1.001 * max(values[0][2] for values in answers.values())
    for student, mine in answers.items():
        if (given := mine[0][0]) is not None and _misses(mine, mine):
            near = owners[bisect_left(rights, given - reach) : bisect_right(rights, given + reach)]
            for owner in near:
                if len(mine) == len(answers[owner]) and not _misses(mine, answers[owner]):
                    yield student, owner


def _misses(given: Numbers, against: Numbers) -> int:
    return sum(
        value is None or abs(value - right) > 1.001 * allowance
        for (value, _, _), (_, right, allowance) in zip(given, against, strict=True)
    )
