"""Rows that are the sums, means or other statistics of the rows above, and so are not points.

The figures are the evidence, not the label, which may be in any language or absent.
"""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from lsq_widgets.data.errors import listed
from lsq_widgets.data.numerals import readings, split_unit
from lsq_widgets.data.pairs import Floats

from .kinds import counts_up, is_word, sample, value_columns
from .questions import Choice, Question
from .rows import Row

_FOOT = 12  # rows at the end of a table that may be summaries
_SHORT = 200  # a table this short is searched for subtotals too
_UNUSUAL, _UNLIKELY = 1 / 50, 1 / 200  # chances that a reading matches a statistic

_TELLING: dict[str, Callable[[Floats], Any]] = {
    "sums": np.sum,
    "means": np.mean,
    "standard deviations": lambda values: np.std(values, ddof=1),
    "root mean square deviations": np.std,
    "standard errors": lambda values: np.std(values, ddof=1) / len(values) ** 0.5,
    "variances": lambda values: np.var(values, ddof=1),
}
# A reading often equals one of the last five by chance.
_STATISTICS: dict[str, Callable[[Floats], Any]] = _TELLING | {
    "medians": np.median,
    "least values": np.min,
    "greatest values": np.max,
    "ranges": np.ptp,
    "counts": len,
}


class _Match(NamedTuple):
    statistic: str
    chance: float
    """Roughly, that a reading would agree so well in every column."""
    finer: bool
    """Whether the row has more decimals than the readings."""

    @property
    def is_striking(self) -> bool:
        return self.statistic in _TELLING and self.chance < _UNLIKELY

    @property
    def is_plain(self) -> bool:
        """A reading at the centre of the data can be their mean, but not to more decimals."""
        return self.is_striking and (self.statistic == "sums" or self.finer)

    def __str__(self) -> str:
        return f"holds the {self.statistic} of the lines above"


def find_summaries(body: list[Row], place: str, answer: bool | None) -> dict[int, str]:
    """What each summary row holds, by its index. Asks if a row may as well be a reading."""
    if answer is False or len(body) < 3:
        return {}
    table = _Figures(body)
    with np.errstate(all="ignore"):
        subtotals = table.subtotals()
        found, sure = table.at_foot()
        at_head = table.at_head(min(found, default=len(body)))
    # Subtotals have readings between them, where a sum and a mean at the foot have none.
    if not found or len(subtotals) > 1 and min(subtotals) + 1 not in subtotals:
        found, sure = subtotals, False
    if at_head:
        found, sure = at_head | found, False
    if found and not (sure or answer):
        first, *others = sorted(found)
        lines = listed([body[index].line for index in others])
        raise Question(
            f"{body[first].named(place)} {found[first]}, so it may not be a reading."
            + f" The same goes for {place.lower()} {lines}." * bool(others),
            Choice("Leave out such summaries", {"summaries": True}),
            Choice("Keep every row", {"summaries": False}),
        )
    return found


def _plain(cell: str) -> str:
    return readings(cell).point or readings((split_unit(cell) or [""])[0]).point or "nan"


def _step(cell: str) -> float:
    """The size of the cell's last figure."""
    exponent = Decimal(_plain(cell)).as_tuple().exponent
    return float(f"1e{exponent}") if isinstance(exponent, int) else np.inf


def _shape(name: str) -> str:
    """What S1 and S25 have in common."""
    return re.sub(r"\d+", "0", name)


def _holds_names(body: list[Row], column: int) -> bool:
    some = sample(body)
    return 2 * sum(is_word(row.cells[column]) for row in some) > len(some)


class _Figures:
    def __init__(self, body: list[Row]) -> None:
        self.body = body
        self.columns = list(value_columns(body))[:8]
        named_by = [
            k for k in range(len(body[0].cells)) if k not in self.columns and _holds_names(body, k)
        ]
        # A column that numbers the rows may give a summary the next number, or a label.
        for column in (self.columns[0], self.columns[-1]) if self.columns else ():
            cells = [row.cells[column] for row in body]
            numbers = (cell for cell in cells if cell.isdecimal() or not is_word(cell))
            if len(self.columns) > 2 and cells[0] in ("0", "1") and counts_up(list(numbers)):
                named_by += [column] * is_word(cells[-1])
                self.columns.remove(column)
        self.shapes = [_shape(row.cells[named_by[0]]) for row in body] if named_by else []
        self.values = np.array([[float(_plain(row.cell(k))) for k in self.columns] for row in body])

    def match(self, index: int, above: Floats, statistics: Iterable[str]) -> _Match | None:
        """The statistic of `above` that the row's figures all are, as far as they are written."""
        complete = above[~np.isnan(above).any(axis=1)]
        # A spreadsheet passes over empty cells, where R and a student pass over their rows.
        return self._match(index, above, statistics) or (
            self._match(index, complete, statistics) if 1 < len(complete) < len(above) else None
        )

    def _match(self, index: int, above: Floats, statistics: Iterable[str]) -> _Match | None:
        row, tests = self.body[index], []
        for column, value, values in zip(self.columns, self.values[index], above.T, strict=True):
            if not np.isnan(value) and len(values := values[~np.isnan(values)]) > 1:
                tests.append((column, value, values, _step(row.cell(column))))
        for name in statistics if tests else []:
            if all(
                abs(_STATISTICS[name](values) - value) <= step / 2 + 1e-12 * abs(value)
                for _, value, values, step in tests
            ):
                shares = [min(1, step / (np.ptp(values) or step)) for *_, values, step in tests]
                # Columns in proportion agree together, so they are one piece of evidence.
                ratios = above / self.values[index]
                chance = max(shares) if np.allclose(ratios, ratios[:, :1]) else np.prod(shares)
                points = [each for each in sample(self.body[: len(above)]) if each is not row]
                finer = any(self._is_finer(index, column, points) for column, *_ in tests)
                return _Match(name, float(chance), finer)
        return None

    def at_foot(self) -> tuple[dict[int, str], bool]:
        """The summaries that end the table, and whether they are surely that."""
        for start in range(max(2, len(self.body) - _FOOT), len(self.body)):
            found, sure = (
                self._named_from(start) if self.shapes else (self._bare_from(start), False)
            )
            if found:
                return found, sure
        for start in range(max(3, len(self.body) - _FOOT), len(self.body)):
            if doubt := self._oddity(start):
                return dict.fromkeys(range(start, len(self.body)), doubt), False
        return {}, False

    def at_head(self, end: int) -> dict[int, str]:
        if end < 4 or not self.shapes or self.shapes[0] == self.shapes[1]:
            return {}
        match = self.match(0, self.values[1:end], ["sums", "means"])
        return {0: str(match).replace("above", "below")} if match and match.is_plain else {}

    def _oddity(self, start: int) -> str:
        """Why the rows from here may be results that are no statistic, or were added up wrongly."""
        row, above = self.body[start], self.body[:start]
        is_new = bool(self.shapes) and self._are_new(start)
        set_apart = self._is_set_apart(start)
        if not (is_new or set_apart):
            return ""
        finer = [self._is_finer(start, k, sample(above)) for k in self.columns if row.cells[k]]
        if is_new + set_apart + (len(finer) > 1 and all(finer)) > 1:
            return "stands apart from the lines above"
        values = self.values[: start + 1]
        spread = np.fmax.reduce(values) - np.fmin.reduce(values)
        sums = np.isclose(np.nansum(values[:-1], axis=0), values[-1], rtol=1e-9, atol=0)
        steps = np.array([_step(row.cells[k]) for k in self.columns])
        is_last = start == len(self.body) - 1
        if is_new and is_last and np.any(sums & (steps < _UNUSUAL * spread)):
            return "holds the sum of a column above"
        return ""

    def _is_set_apart(self, start: int) -> bool:
        """Whether the table's first gap comes just before this row."""
        first, last, row = self.body[0], self.body[start - 1], self.body[start]
        return row.line > last.line + 1 and last.line - first.line == start - 1

    def _are_new(self, start: int) -> bool:
        """Whether each name from here is one of a kind: not S5 after S4, nor one of a group."""
        return all(self.shapes.count(shape) == 1 for shape in self.shapes[start:] if shape)

    def _is_finer(self, index: int, column: int, points: list[Row]) -> bool:
        """Whether the cell has more decimals than any of the readings."""
        step = _step(self.body[index].cells[column])
        return all(step < _step(row.cells[column]) for row in points)

    def _named_from(self, start: int) -> tuple[dict[int, str], bool]:
        rest, shapes = range(start, len(self.body)), set(self.shapes[:start])
        if not self._are_new(start):
            return {}, False
        tried = {index: self.match(index, self.values[:start], _STATISTICS) for index in rest}
        matches = {index: match for index, match in tried.items() if match}
        found = {i: str(matches.get(i, "is not named like the lines above")) for i in rest}
        if len(shapes) == 1 and "0" in self.shapes[0] and (start > 2 or matches):
            return found, start in matches and matches[start].chance < _UNUSUAL
        if start not in matches:
            return {}, False
        if len(matches) < len(rest):
            return (found if matches[start].is_plain else {}), False
        striking = {match.statistic for match in matches.values() if match.is_striking}
        sure = len(striking) > 1 or any(match.is_plain for match in matches.values())
        return (found if start > 2 or matches[start].chance < _UNUSUAL else {}), sure

    def _bare_from(self, start: int) -> dict[int, str]:
        filled = ~np.isnan(self.values[start])
        # A row that lacks a value is left out for that, and two rows show no pattern.
        if filled.sum() < min(2, len(self.columns)) or start + filled.sum() < 5:
            return {}
        steps = np.diff(self.values[: start + 1, filled][:, 0])
        if np.allclose(steps, steps[0]):
            return {}  # 3 is 0 + 1 + 2, and also the number that comes next
        matches = []
        for index in range(start, len(self.body)):
            if not (match := self.match(index, self.values[:start], _STATISTICS)):
                return {}
            matches.append(match)
        first, chances = matches[0], {match.statistic: match.chance for match in matches}
        telling = first.statistic == "sums" or first.is_striking and filled.sum() > 1
        several = len(chances) > 1 and np.prod(list(chances.values())) < _UNLIKELY**2
        remarked = len(self.body[start].filled()) > max(
            len(row.filled()) for row in sample(self.body[:start])
        )
        if telling or several or remarked or self._is_set_apart(start):
            return dict(enumerate(map(str, matches), start))
        return {}

    def subtotals(self) -> dict[int, str]:
        """Named rows within the table that sum up the group above them, and their grand total."""
        found: dict[int, str] = {}
        group = 0
        for index in range(2, len(self.shapes) if len(self.shapes) <= _SHORT else 0):
            above = self.values[group:index]
            if found and group == index:
                above = np.delete(self.values[:index], list(found), axis=0)
            if self.shapes[index] != self.shapes[index - 1]:
                match = self.match(index, above, ["sums", "means"])
                if match and match.is_plain:
                    found[index], group = str(match), index + 1
        return found
