"""From the text in a DataTable's cells to numbers, with what is wrong in each cell that is not."""

import re
from dataclasses import dataclass

import numpy as np

from lsq_widgets.data import DataError, Pairs, parse_number
from lsq_widgets.data.tables import lift_unit
from lsq_widgets.widgets.base import Json


@dataclass(frozen=True)
class Entries:
    pairs: Pairs
    rows: list[int]
    """The table's row, counted from 0, of each pair."""
    problems: list[Json]

    def left_out(self) -> str:
        rows = list(dict.fromkeys(problem["row"] + 1 for problem in self.problems))
        if not rows:
            return ""
        if len(rows) == 1:
            return f"Row {rows[0]} is left out of the fit until it is complete and correct."
        more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
        listed = ", ".join(map(str, rows[:5])) + more
        return f"Rows {listed} are left out of the fit until they are complete and correct."

    def in_table_rows(self, message: str) -> str:
        """A fit counts only the pairs it was given; the table also numbers blank and bad rows."""
        return re.sub(r"(?<=[Rr]ow )\d+", lambda row: str(self.rows[int(row[0]) - 1] + 1), message)


def _number(text: str, letter: str) -> float:
    if not text.strip():
        raise DataError(f"{letter} is missing.")
    value = parse_number(text)
    if letter == "σ" and value <= 0:
        raise DataError("σ must be above 0.")
    return value


def read_entries(work: Json) -> Entries:
    roles = {"x": work["xColumn"], "y": work["yColumn"], "σ": work["sigmaColumn"]}
    columns = [(letter, column) for letter, column in roles.items() if column is not None]
    texts = {column: [cells[column].strip() for cells in work["rows"]] for _, column in columns}
    labels = [
        lift_unit(work["headers"][column].strip() or letter, texts[column])
        for letter, column in columns
    ]
    good, rows, problems = [], [], []
    for row, cells in enumerate(work["rows"]):
        if not "".join(cells).strip():
            continue
        values = []
        for letter, column in columns:
            try:
                values.append(_number(texts[column][row], letter))
            except DataError as error:
                place = {"row": row, "column": column, "text": cells[column]}
                problems.append({**place, "message": str(error)})
        if len(values) == len(columns):
            good.append(values)
            rows.append(row)
    x, y, *sigma = np.array(good).reshape(-1, len(columns)).T
    pairs = Pairs(x, y, sigma[0] if sigma else None, labels[0], labels[1])
    return Entries(pairs, rows, problems)
