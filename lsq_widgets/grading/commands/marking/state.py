"""What the marking pages show: the class as it stands, each marker's share, and used comments."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from string import ascii_lowercase

from ...model import GradingError, Standing
from ..ledger import Homework, Ledger
from ..outputs import open_graded


class Marking:
    """A group shares its work and its marks, so its first member stands for it."""

    def __init__(self, ledger: Ledger, reopen: Callable[[], Homework]) -> None:
        self.ledger, self._reopen = ledger, reopen
        self.refresh()

    def follow_homework(self) -> None:
        """Take in any edit of the homework or its settings. This is quick if there was none."""
        if (homework := self._reopen()) is not self.ledger.homework:
            self.ledger = open_graded(homework)
            self.refresh()

    def refresh(self) -> None:
        """Take in a regrade, and marks that were given elsewhere."""
        groups: dict[str, list[Standing]] = defaultdict(list)
        for standing in self.ledger.standings():
            if (student := standing.student).attempts:
                groups[student.result_key if standing.grade else student.key].append(standing)
        self.standings = {first.student.key: first for first, *_ in groups.values()}
        self.labels = {
            group[0].student.key: ", ".join(member.student.label for member in group)
            for group in groups.values()
        }

    def share(self, place: int, markers: int) -> list[Standing]:
        """Work is dealt out like cards. Each piece keeps its turn, whatever comes or goes later."""
        found = []
        with self.ledger.records.marking_plan() as plan:
            for standing in self.standings.values():
                ids = [attempt.id for attempt in standing.student.attempts]
                known = [plan.turns[each] for each in ids if each in plan.turns]
                turn = min(known) if known else plan.turns.setdefault(ids[0], len(plan.turns))
                if turn % markers == place - 1:
                    found.append(standing)
        return found

    def used_comments(self, name: str) -> list[tuple[str, str, int]]:
        """Each paragraph of the part's comments: its letter, its text, and how many have it."""
        counts = Counter(
            paragraph.strip()
            for standing in self.standings.values()
            if (mark := standing.marks.parts.get(name))
            for paragraph in dict.fromkeys(re.split(r"\n\s*\n", mark.comment))
            if paragraph.strip()
        )
        with self.ledger.records.marking_plan() as plan:
            texts = plan.comments.setdefault(name, {})
            # A letter gets a new meaning only when all 26 have one, and nobody has its comment.
            free = [letter for letter in ascii_lowercase if letter not in texts]
            free += [letter for letter, text in texts.items() if text not in counts]
            new = [text for text, _ in counts.most_common() if text not in texts.values()]
            texts.update(zip(free, new, strict=False))
        lettered = [*texts.items(), *(("", text) for text in new[len(free) :])]
        return [(letter, text, counts[text]) for letter, text in lettered if text in counts]


def waits(standing: Standing, name: str | None = None) -> bool:
    """Whether that part waits for a marker, or any part if none is named."""
    parts = standing.grade.parts if standing.grade else {}
    return any(part.score is None for each, part in parts.items() if name in (None, each))


def typed_number(text: str) -> float | None:
    if text and not re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+|\d{0,9},\d\d?", text):
        raise GradingError(f"{text} is not a mark.")
    return float(text.replace(",", ".")) if text else None
