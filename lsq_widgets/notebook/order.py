"""Follow names down a notebook, to find those that have no value where they are needed.

Jupyter lets a student run cells in any order, so an answer may stand under its check, or above a
blank that wipes it out. Such a cell also runs where its names are needed.
"""

import builtins
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from .cells import SavedCell
from .names import names_in, with_calls
from .roll_number import normalise_roll_number

ROLL_NUMBER, ROLL_NUMBER_CELL = "ROLL_NUMBER", "roll_number"
_MOST_EXTRA_RUNS = 60
_ALWAYS_THERE = {*vars(builtins), "display", "get_ipython", "In", "Out", "_", "__", "exit", "quit"}


@dataclass(frozen=True)
class Code:
    """A cell, by whose it is. A text cell has no `text`. An answer is `asked` for some names."""

    role: Literal["answer", "own", "given", "test"]
    text: str = ""
    asked: Set[str] = frozenset()
    is_untouched: bool = False


@dataclass
class Needs:
    """`run_first` are the cells to run first, each with the blanks that it may fill.

    After those, the `unknown` names still have no value. `blank` gives the place of the cell
    that left each one blank.
    """

    run_first: list[tuple[int, set[str]]] = field(default_factory=list)
    unknown: set[str] = field(default_factory=set)
    blank: dict[str, int] = field(default_factory=dict)


def follow_names(cells: Sequence[Code]) -> list[Needs]:
    """What each cell needs. This looks at the code alone, and never at what it would earn."""
    reader = _Reader(cells)
    return [reader.read(place) for place in range(len(cells))]


def as_they_were_run(parts: list[SavedCell]) -> list[SavedCell]:
    """The halves of a split answer keep their order. Of rival copies, the last to be run stands."""
    are_rivals = all(
        names_in(part.text).assigned == names_in(parts[0].text).assigned for part in parts[1:]
    )
    return sorted(parts, key=lambda part: part.run_order) if are_rivals else parts


def typed_roll_numbers(cells: Sequence[Code]) -> list[str]:
    """Each roll number that is in force at some test or at the end, in order."""
    found, present = [], ""
    for cell in cells:
        if cell.role in ("answer", "own") and ROLL_NUMBER in cell.text:
            typed = names_in(cell.text).constants.get(ROLL_NUMBER)
            present = normalise_roll_number(typed)[:100] or present
        elif cell.role == "test" and names_in(cell.text).needed != {ROLL_NUMBER}:
            found.append(present)
    return list(filter(None, dict.fromkeys([*found, present])))


def why_unknown(name: str) -> str:
    if len(name) == 1 and name.isupper():
        return f'{name} has no value. A letter that you choose needs quotes around it: "{name}".'
    return f"{name} has no value: no cell sets it. Its spelling may be wrong."


class _Reader:
    def __init__(self, cells: Sequence[Code]) -> None:
        self.cells = cells
        self.names = [names_in(cell.text) for cell in cells]
        self.known = set(_ALWAYS_THERE)
        self.blank: dict[str, int] = {}
        self.calls: dict[str, set[str]] = {}
        self.is_opaque = False
        self.extra_runs: set[tuple[int, int]] = set()

    def read(self, place: int) -> Needs:
        needs = Needs()
        if not self.cells[place].is_untouched:
            self._fill_needs(place, place, needs)
            wanted = self._wanted(place)
            needs.blank = {name: self.blank[name] for name in wanted if name in self.blank}
            is_opaque = self.is_opaque or self.names[place].is_opaque
            needs.unknown = set() if is_opaque else wanted - self.blank.keys()
        self._run(place, self.names[place].bound)
        return needs

    def _wanted(self, place: int) -> set[str]:
        return with_calls(self.names[place].needed, self.calls) - self.known

    def _fill_needs(self, reader: int, place: int, needs: Needs) -> None:
        while len(self.extra_runs) < _MOST_EXTRA_RUNS:
            lenders = (
                lender
                for name in sorted(self._wanted(reader))
                for lender in self._lenders(name, place)
                if (lender, place) not in self.extra_runs
                and name in self._filled(lender)
                # After `import *`, a name that is imported again lower down is there already.
                and not (self.is_opaque and name in self.names[lender].imports)
            )
            if (lender := next(lenders, None)) is None:
                return
            self.extra_runs.add((lender, place))
            self._fill_needs(lender, place, needs)
            needs.run_first.append((lender, self._filled(lender) & self.blank.keys()))
            self._run(lender, self._filled(lender) - self.known)

    def _lenders(self, name: str, place: int) -> Iterator[int]:
        cells = self.cells
        above, below = range(place - 1, -1, -1), range(place + 1, len(cells))
        if sum(name in cell.asked for cell in cells) > 1:
            # Each problem has its own value for this name, so another's must not be taken.
            yield from (
                n for n in takewhile(lambda n: cells[n].role != "test", above) if self._is_own(n)
            )
            yield from takewhile(self._is_own, below)
        else:
            yield from filter(self._is_own, above)
            yield from (n for n in below if cells[n].role != "test")

    def _is_own(self, place: int) -> bool:
        return self.cells[place].role == "own"

    def _filled(self, place: int) -> set[str]:
        names = self.names[place]
        if self.cells[place].role == "given":
            return names.bound
        return names.bound - (names.assigned if self.cells[place].is_untouched else names.blank)

    def _run(self, place: int, bound: set[str]) -> None:
        names, filled = self.names[place], self._filled(place)
        self.is_opaque |= names.is_opaque
        for name in bound:
            self.calls[name] = names.calls.get(name, set())
            if name in filled:
                self.known.add(name)
                self.blank.pop(name, None)
            else:
                self.known.discard(name)
                self.blank[name] = place
