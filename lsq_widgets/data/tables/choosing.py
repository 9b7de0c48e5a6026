"""Which columns are x, y and σ: those asked for, or those that the table itself points to."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from numbers import Integral

from ..errors import DataError, quoted
from ..numerals import is_date
from .ambiguity import AmbiguousTable
from .headings import Headings
from .kinds import MISSING, SAMPLE_ROWS, counts_up, is_value
from .labels import is_unit, split_label
from .rows import Row

Wanted = int | str | None

# What R, pandas and printed forms put over a column that only numbers the rows.
_NUMBERING = re.compile(
    r"(?:(?:s|sl|sr|serial|row|obs|roll)[. _]*)?(?:no|num|number|#|№)\.?|row(?:[._]?names)?|obs\.?"
    r"|unnamed: 0",
    re.IGNORECASE,
)
SIGMA_HEADING = re.compile(r"(?:σ|±|sigma(?![^\W_])).*", re.IGNORECASE)
_YEARS = range(1500, 2200)
_STARTS_AS_NUMBER = re.compile(r"[-−+±~≈<> ]*\.?\d")


@dataclass(frozen=True, repr=False)
class HeadedColumns:
    headers: list[str]
    headings: Headings
    """A column can be asked for by what any row of headings calls it."""
    body: list[Row]
    """The table's rows, with those that are left out."""
    marked: dict[str, int]
    """Columns whose headings give their part, as "x: Load" does."""

    @cached_property
    def rows(self) -> list[list[str]]:
        """The cells of each row that is not left out."""
        return [row.cells for row in self.body if not row.left_out]

    def cells(self, column: int) -> list[str]:
        """A sample of the column: its first cells that are not missing."""
        filled = (row[column] for row in self.rows if row[column] not in MISSING)
        return list(islice(filled, SAMPLE_ROWS))

    @cached_property
    def numeric(self) -> list[int]:
        """The columns in which a good share of the cells are, or are meant to be, values."""
        found = []
        for column in range(len(self.headers)):
            cells = self.cells(column)
            meant = sum(is_value(c) or bool(_STARTS_AS_NUMBER.match(c)) for c in cells)
            # A headed column with nothing in it is still the student's y, and must not be passed.
            if 4 * meant >= len(cells) and (cells or self.headers[column]):
                found.append(column)
        return found

    def number_columns(self) -> list[int]:
        """The columns that hold numbers or dates, past a first one that only numbers the rows."""
        if len(self.numeric) < 3:
            return self.numeric
        first, *others = self.numeric
        heading = self.headers[first]
        unnamed = not heading and all(self.headers[k] for k in others)
        numbered = _NUMBERING.fullmatch(heading) or unnamed and counts_up(self.cells(first))
        return others if numbered else self.numeric

    @property
    def headed_sigma(self) -> int | None:
        found = [k for k in self.numeric[2:] if SIGMA_HEADING.fullmatch(self.headers[k])]
        return found[0] if len(found) == 1 and not self.marked else None

    def choose(self, x: Wanted, y: Wanted, sigma: Wanted) -> dict[str, int]:
        """The column of x, of y and, if there is one, of σ."""
        wanted = {"x": x, "y": y, "σ": sigma}
        given = {part: self.position(one) for part, one in wanted.items() if one is not None}
        if x is None and y is None:
            given = {part: k for part, k in self.marked.items() if k not in given.values()} | given
        parts = [part for part in "xy" if part not in given]
        given |= zip(parts, self._defaults(parts, list(given.values())), strict=False)
        return {part: given[part] for part in wanted if part in given}

    def _defaults(self, parts: list[str], taken: list[int]) -> list[int]:
        spare = [k for k in self.number_columns() if k not in taken]
        if len(spare) <= len(parts):
            others = [
                k for k in range(len(self.headers)) if self.cells(k) and k not in taken + spare
            ]
            spare = sorted((spare + others)[: len(parts)])
        elif self.headed_sigma in spare:
            spare.remove(self.headed_sigma)
        if len(spare) < len(parts):
            raise DataError(
                "Only one column was found, and a fit needs two: x and y. Put each pair on its "
                "own line, with a comma, semicolon or tab between the two numbers."
            )
        first = spare[: len(parts)]
        doubt = next(filter(None, map(self._doubt, first)), "") if spare != first else ""
        # Each neighbouring pair, then the first and third.
        ways: list[tuple[int, ...]] = [*pairwise(spare), tuple(spare[:3:2])]
        if len(parts) == 1:
            ways = [(k,) for k in spare]
        lettered = [k for part in "xy" for k in spare if _lettered(self.headers[k], part)]
        if len(parts) == len(lettered) == 2:
            if all(self._may_count(k) for k in spare if k < min(lettered)):
                return lettered
            doubt = self._doubt(spare[0]) or "Two later columns are headed x and y."
            ways.insert(0, tuple(lettered))
        if not doubt:
            return first
        choices = [dict(zip(parts, way, strict=True)) for way in dict.fromkeys(ways)]
        raise AmbiguousTable(doubt, [(self.described(way), way) for way in choices[:6]])

    def _doubt(self, column: int) -> str:
        """Why a column that comes first may be no measurement."""
        heading, cells = self.headers[column], self.cells(column)
        if not cells:
            return f"The column {self.name(column)} is empty."
        if self._may_be_error_bars(column):
            return f"The column {self.name(column)} could hold the error bars of the one before."
        if _lettered(heading, "x") or is_unit(split_label(heading).unit):
            return ""
        unnamed = not heading and all(self.headers[k] for k in self.numeric if k != column)
        if self._may_count(column) or unnamed and all(map(str.isdecimal, cells)):
            return f"The column {self.name(column)} could hold x or just number the rows."
        if all(map(is_date, cells)) and (
            len(set(cells)) < len(cells) or column > self.number_columns()[0]
        ):
            return f"The column {self.name(column)} could hold x or just date the rows."
        return ""

    def _may_be_error_bars(self, column: int) -> bool:
        """Whether the column is headed as dU is beside U, or follows a ± on each line."""
        if not column:
            return False
        before, heading = (_bare_name(name) for name in self.headers[column - 1 : column + 1])
        derived = before and re.fullmatch(rf"[dδ∆σ]_?{re.escape(before)}|±.*", heading)
        return bool(derived) or self.cells(column - 1)[:1] in (["±"], ["+/-"])

    def _may_count(self, column: int) -> bool:
        """Whether the column goes 101, 102, 103, or 1, 2, 3 with a few gaps or a fresh start."""
        cells = self.cells(column)
        if not cells or not all(cell.isdecimal() and len(cell) < 20 for cell in cells):
            return False
        start, steps = int(cells[0]), len(cells) - 1
        ones = sum(int(later) - int(earlier) == 1 for earlier, later in pairwise(cells))
        return 5 * ones >= 3 * steps if start < 2 else ones == steps > 1 and start not in _YEARS

    def position(self, choice: int | str) -> int:
        count = len(self.headers)
        if isinstance(choice, Integral) and -count <= int(choice) < count:
            return int(choice) % count
        name = str(choice).strip()
        # The first way of comparing that finds anything, from the most exact.
        matches = (
            [
                k
                for k, heading in enumerate(names[:count])
                if heading and same(heading) == same(name)
            ]
            for names in (self.headers, *(row.cells for row in self.headings))
            for same in (str, _folded, _bare_name)
        )
        found = next(filter(None, matches), []) if isinstance(choice, str) else []
        if len(found) == 1:
            return found[0]
        if not found and name in self.marked:
            return self.marked[name]
        fault = "More than one column is called" if len(found) > 1 else "There is no column"
        every = self.listing(range(count))
        raise DataError(f"{fault} {quoted(name)}. Choose by name or position from: {every}.")

    def name(self, column: int) -> str:
        heading = self.headers[column]
        return quoted(heading) if heading else quoted(", ".join(self.cells(column)[:3]) + "…")

    def described(self, chosen: dict[str, int]) -> str:
        return ", ".join(f"{part} is {self.name(column)}" for part, column in chosen.items())

    def listing(self, columns: Sequence[int]) -> str:
        return ", ".join(
            f"{k} {quoted(self.headers[k])}" if self.headers[k] else str(k) for k in columns[:20]
        )


def _folded(heading: str) -> str:
    return unicodedata.normalize("NFKC", heading).casefold()


def _bare_name(heading: str) -> str:
    return split_label(re.sub(r"\s*[(\[].*", "", _folded(heading))).name


def _lettered(heading: str, letter: str) -> bool:
    return _bare_name(heading) == letter or _folded(heading).endswith(f"({letter})")
