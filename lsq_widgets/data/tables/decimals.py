"""Which of the point and the comma is the decimal mark of each column."""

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

    The rest of its column settles a number such as 1,250; or else the answer; or else the table.
    """
    columns_with: dict[str, set[int]] = {".": set(), ",": set()}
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
                    columns_with["." if point else ","].add(column)
    in_table = [mark for mark in columns_with if columns_with[mark]]
    doubts = {}
    for row, column, figures, meanings in doubtful:
        written = "," if "," in figures else "."
        own = [mark for mark in in_table if column in columns_with[mark]]
        if len(own) == 1:
            mark = own[0]
        elif answer:
            mark = answer
        elif in_table == [written] or written == "." and point_is_usual and in_table != [","]:
            mark = written
        else:
            # A column that is not read must not turn 2.125 into 2125.
            mark = in_table[0] if len(in_table) == 1 else ""
            if column not in doubts:
                doubts[column] = DecimalDoubt(_ask(row, figures), columns_with.get(mark, set()))
        row.cells[column] = meanings.get(mark, row.cells[column])
    return doubts


def _ask(row: Row, figures: str) -> AmbiguousTable:
    name, own, other = ("comma", ",", ".") if "," in figures else ("point", ".", ",")
    return question(
        f"{row.where().capitalize()}, {two_meanings(figures)}, and nothing in the columns that "
        "are read decides.",
        "decimal",
        {own: f"The {name} is a decimal point", other: f"The {name} separates thousands"},
    )
