"""What the text in a DataTable's cells comes to, in the table's own rows and columns."""

import re
from dataclasses import dataclass

from lsq_widgets.data import Pairs
from lsq_widgets.data.tables.columns import Column, read_columns
from lsq_widgets.data.tables.questions import checked
from lsq_widgets.widgets.core.widget import Json

PARTS = {"x": "xColumn", "y": "yColumn", "σ": "sigmaColumn"}


@dataclass(frozen=True)
class Cells:
    pairs: Pairs
    rows: list[int]
    """The table's row, counted from 0, of each pair."""
    problems: list[Json]
    notes: list[str]

    @property
    def rows_left_out(self) -> list[int]:
        """As the table numbers them."""
        return list(dict.fromkeys(problem["row"] + 1 for problem in self.problems))

    def left_out(self) -> str:
        rows = self.rows_left_out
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


def _text(work: Json, row: int, column: int) -> str:
    """A row is short if one tab added it while another added a column."""
    cells = work["rows"][row]
    return cells[column] if column < len(cells) else ""


def read_cells(work: Json) -> Cells:
    filled = [row for row, cells in enumerate(work["rows"]) if "".join(cells).strip()]
    chosen = {part: work[key] for part, key in PARTS.items() if work[key] is not None}
    columns = {
        part: Column(work["headers"][k].strip(), [_text(work, row, k).strip() for row in filled])
        for part, k in chosen.items()
    }
    notes = []
    if "σ" in columns and (for_all := work["sigmaForAll"].strip()):
        columns["σ"] = Column(columns["σ"].heading, [for_all] * len(filled))
    elif "σ" in columns and not any(columns["σ"].cells):
        del columns["σ"]
        notes.append("No σ is given yet, so every point has equal weight.")
    entries = read_columns(columns, checked(work["answers"]))
    problems = [
        {
            "row": filled[row],
            "column": chosen[part],
            "text": _text(work, filled[row], chosen[part]),
            "message": cause or f"{part} is missing.",
            "missing": cause is None,
        }
        for row, part, cause in entries.faults
    ]
    rows = [filled[row] for row in entries.rows]
    return Cells(entries.pairs, rows, problems, notes + entries.pairs.notes)
