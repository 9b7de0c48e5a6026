"""Which of the point and the comma is the decimal mark of each column."""

from collections import defaultdict
from typing import NamedTuple

from ..numerals import readings, split_unit, two_meanings
from .ambiguity import AmbiguousTable, question
from .rows import Row, StoredNumber


class DecimalDoubt(NamedTuple):
    """To be raised if a column is read without any of the columns that settle its mark."""

    question: AmbiguousTable
    settled_by: set[int]


def rewrite_numbers(
    body: list[Row], answer: str | None, point_is_usual: bool
) -> dict[int, DecimalDoubt]:
    """Put each number in plain form. Returns the columns whose own figures leave a doubt.

    A number such as 1,250 is settled by a comma elsewhere in its column, or else by the answer.
    A decimal point nearby does not make it 1250. Only a number such as 1,18,500 can show that.
    """
    marks_in: dict[int, set[str]] = defaultdict(set)
    with_thousands = set()
    doubtful = []
    for row in body:
        for column, cell in enumerate(row.cells):
            figures = split_unit(cell)[0]
            unit = cell[len(figures) :]
            point, comma = (cell, cell) if isinstance(cell, StoredNumber) else readings(figures)
            if point and comma and point != comma:
                doubtful.append((row, column, figures, {".": point + unit, ",": comma + unit}))
            elif plain := point or comma:
                row.cells[column] = plain + unit
                if point != comma:
                    marks_in[column].add("." if point else ",")
                    if ("," if point else ".") in figures:
                        with_thousands.add(column)
    in_table = set().union(*marks_in.values())
    doubts = {}
    for row, column, figures, meanings in doubtful:
        written = "," if "," in figures else "."
        own = marks_in[column]
        around = own or in_table
        if own == {written} or len(own) == 1 and column in with_thousands:
            [mark] = own
        elif answer:
            mark = answer
        elif around == {written} or written == "." and point_is_usual and around != {","}:
            mark = written
        else:
            # As in a price list: whole numbers, beside a column that shows the same separator.
            settled_by = with_thousands if len(in_table) == 1 and not own else set()
            mark = min(in_table) if settled_by else ""
            if column not in doubts:
                doubts[column] = DecimalDoubt(_ask(row, figures), settled_by)
        row.cells[column] = meanings.get(mark, row.cells[column])
    return doubts


def _ask(row: Row, figures: str) -> AmbiguousTable:
    name, own, other = ("comma", ",", ".") if "," in figures else ("point", ".", ",")
    return question(
        f"{row.where().capitalize()}, {two_meanings(figures)}, and its column does not show which.",
        "decimal",
        {own: f"The {name} is a decimal point", other: f"The {name} separates thousands"},
    )
