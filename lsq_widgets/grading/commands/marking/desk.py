"""What markers have before them: whose answers wait, and the comments already given."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from string import ascii_lowercase

from ...model import Standing
from ..ledger import Ledger


@dataclass(frozen=True)
class Share:
    """One marker's students: the class is dealt out in order, like cards."""

    place: int = 1
    markers: int = 1

    @classmethod
    def read(cls, text: str) -> "Share":
        """From a text such as "2-3", the second of three. Any other text means the whole class."""
        found = re.fullmatch(r"([1-9])-([1-9])", text)
        return cls(int(found[1]), int(found[2])) if found and found[1] <= found[2] else cls()


@dataclass(frozen=True)
class UsedComment:
    """`letter` is the key that adds it, and stays the same for as long as the server runs."""

    text: str
    letter: str
    students: int


class Desk:
    """A group shares its work and its marks, so its first member stands for it."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.standings: dict[str, Standing] = {}
        self.labels: dict[str, str] = {}
        self._comments: dict[str, dict[str, int]] = defaultdict(dict)
        self.refresh()

    def refresh(self) -> None:
        """Take in a regrade, and marks that were given elsewhere."""
        groups: dict[str, list[Standing]] = defaultdict(list)
        for standing in self.ledger.standings():
            student = standing.student
            groups[student.result_key if standing.grade else student.key].append(standing)
        self.standings = {first.student.key: first for first, *_ in groups.values()}
        self.labels = {
            group[0].student.key: ", ".join(member.student.label for member in group)
            for group in groups.values()
        }

    def students(self, share: Share) -> list[Standing]:
        """Held and missing students are dealt too, so that settling one moves nobody else."""
        return list(self.standings.values())[share.place - 1 :: share.markers]

    def used_comments(self, name: str) -> list[UsedComment]:
        """A comment's paragraphs are offered one by one, so that they can be combined afresh."""
        counts = Counter(
            paragraph.strip()
            for standing in self.standings.values()
            if (mark := standing.marks.parts.get(name))
            for paragraph in dict.fromkeys(re.split(r"\n\s*\n", mark.comment))
            if paragraph.strip()
        )
        places = self._comments[name]
        for text, _ in counts.most_common():
            places.setdefault(text, len(places))
        return [
            UsedComment(text, ascii_lowercase[place : place + 1], counts[text])
            for text, place in places.items()
            if text in counts
        ]


def waits(standing: Standing, name: str | None = None) -> bool:
    """Whether that part waits for a marker, or any part if none is named."""
    parts = standing.grade.parts if standing.grade else {}
    return any(part.score is None for each, part in parts.items() if name in (None, each))
