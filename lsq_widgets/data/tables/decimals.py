"""Which of the point and the comma is a table's decimal mark."""

from lsq_widgets.data.numerals import readings, split_unit, two_meanings

from .questions import Choice, CommaQuestion
from .rows import Row, StoredNumber


def rewrite_numbers(body: list[Row], place: str, decimal: str | None, point_is_usual: bool) -> None:
    """Put each number in plain form. The rest of its column settles 1,250, or else the table."""
    marks: list[set[str]] = [set() for _ in body[0].cells]
    doubtful = []
    for row in body:
        for column, cell in enumerate(row.cells):
            point, comma = (str(cell),) * 2 if isinstance(cell, StoredNumber) else readings(cell)
            figures, unit = cell, ""
            if not (point or comma) and (split := split_unit(cell)):
                figures, unit = split[0], cell[len(split[0]) :]
                point, comma = readings(figures)
            if point and comma and point != comma:
                doubtful.append((row, column, figures, unit, point, comma))
            elif plain := point or comma:
                row.cells[column] = plain + unit
                marks[column].update("" if point == comma else "." if point else ",")
    everywhere = set().union(*marks)
    for row, column, figures, unit, point, comma in doubtful:
        evidence = {decimal} if decimal else marks[column] or everywhere
        if len(evidence) != 1 and "." in figures and point_is_usual:
            evidence = {"."}
        if len(evidence) != 1:
            name, own, other = ("comma", ",", ".") if "," in figures else ("point", ".", ",")
            where = "On line" if place == "Line" else "At position"
            raise CommaQuestion(
                f"{where} {row.line}, {two_meanings(figures)}, and nothing else in the table "
                "decides.",
                Choice(f"The {name} is a decimal point", {"decimal": own}),
                Choice(f"The {name} separates thousands", {"decimal": other}),
            )
        row.cells[column] = (point if evidence == {"."} else comma) + unit
