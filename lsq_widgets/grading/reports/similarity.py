"""Work that is alike in a way that being right does not explain. It changes no mark."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Literal

from lsq_widgets.homework.borrowed import find_borrowed

from ..model import Assignment, Result, Student, digest
from .prose import as_typed

# Formulas agree because they are right, so only words are compared. Chinese and Japanese put no
# spaces between them, and Python's \w leaves out the vowel signs of Indian scripts.
_NOT_WORDS = re.compile(r"\$\$?[^$]*\$\$?|\\[A-Za-z]+")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\x00-@\[-`{-\xbf\u2000-\u2bff\u3000-\u9fff।]{2,}")
_FEWEST_PHRASES = 12
_LEAST_SHARED = 0.75
# A phrase that more answers hold leads to no further one, which keeps the search linear.
_MOST_HOLDERS = 8


@dataclass(frozen=True)
class Lookalike:
    """`students` and `owners` are ids, and `parts` are cell names.

    For "numbers", the one student worked on the personal numbers of one of the `owners`.
    """

    kind: Literal["writing", "picture", "numbers"]
    students: tuple[str, ...]
    parts: tuple[str, ...]
    owners: tuple[str, ...] = ()


def find_lookalikes(
    assignment: Assignment, results: Iterable[tuple[Student, Result]]
) -> list[Lookalike]:
    course_phrases = _phrases(" ".join(f"{c.complete} {c.solution}" for c in assignment.cells))
    written: dict[str, dict] = {n: {} for n, cell in assignment.parts.items() if not cell.is_test}
    pasted: dict[tuple[str, str], list[str]] = defaultdict(list)
    numbers = {}
    for student, result in results:
        numbers[student.id] = {name: v.numbers for name, v in result.verdicts.items() if v.numbers}
        typed = [cell for cell in result.cells if cell.by_student and cell.type != "code"]
        for name, answers in written.items():
            cells = [cell for cell in typed if cell.part == name]
            answers[student.id] = _phrases(" ".join(c.text for c in cells)) - course_phrases
            for picture in {digest(*p.values()) for c in cells for p in c.attachments.values()}:
                pasted[name, picture].append(student.id)
    found = [
        Lookalike("writing", tuple(students), (name,))
        for name, answers in written.items()
        for students in _groups(answers)
    ]
    found += [Lookalike("picture", tuple(ids), (name,)) for (name, _), ids in pasted.items()]
    return [each for each in dict.fromkeys(found) if len(each.students) > 1] + [
        Lookalike("numbers", (each.student,), each.parts, each.owners)
        for each in find_borrowed(numbers)
    ]


def _groups(answers: dict[str, frozenset[int]]) -> Iterable[list[str]]:
    """The students, each grouped with the first answer that theirs is nearly the same as."""
    groups: dict[frozenset[int], list[str]] = {}
    holders: dict[int, list[frozenset[int]]] = defaultdict(list)
    for student, phrases in answers.items():
        if len(phrases) < _FEWEST_PHRASES:
            continue
        met = Counter(chain.from_iterable(holders[phrase] for phrase in phrases))
        for first in (phrases, *(first for first, _ in met.most_common(3))):
            shared = 2 * len(first & phrases) / (len(first) + len(phrases))
            if first in groups and shared >= _LEAST_SHARED:
                groups[first].append(student)
                break
        else:
            groups[phrases] = [student]
            for phrase in phrases:
                if len(holders[phrase]) < _MOST_HOLDERS:
                    holders[phrase].append(phrases)
    return groups.values()


def _phrases(text: str) -> frozenset[int]:
    """Each pair of neighbouring words."""
    words = _WORD.findall(_NOT_WORDS.sub(" ", as_typed(text)).casefold())
    return frozenset(map(hash, pairwise(words)))
