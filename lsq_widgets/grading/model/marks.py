"""What the instructor typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .digests import digest


@dataclass(frozen=True)
class Mark:
    """The instructor's word on one part. A score of None leaves the machine's in place.

    It was given to the work with the digest `answer`, in `files`, when it was worth `points`.
    `revision` grows each time that a student's mark for the part is changed. A `doubt` is a
    reason to give it again. A mark that came from a pack has the time that it was `typed_at`.
    """

    score: float | None = None
    extra_credit: float = 0
    comment: str = ""
    answer: str = ""
    points: float = 0
    marker: str = ""
    revision: int = 0
    doubt: str = ""
    files: str = ""
    typed_at: str = ""

    @property
    def version(self) -> str:
        """Tells marks apart. Two copies of a course can give one `revision` to different marks."""
        return digest(repr((self.revision, self.score, self.extra_credit, self.comment)))


@dataclass(frozen=True)
class Marks:
    """One student's marks by cell name. `late_penalty` is one that was set in nbgrader."""

    parts: Mapping[str, Mark] = field(default_factory=dict)
    late_penalty: float | None = None

    def of(self, name: str) -> Mark:
        """An empty mark if the cell has none."""
        return self.parts.get(name, Mark())
