"""What the text in a DataTable's cells comes to."""

from ...data import Pairs, listed
from ...data.tables.columns import Fault, read_columns
from ...data.tables.rows import Row
from ..core.widget import Json

_MOST_ROWS_NAMED = 50


def columns_in_use(work: Json) -> dict[str, int]:
    """Error bars are in use only while the column that they were entered for is y."""
    chosen = {"x": work["xColumn"], "y": work["yColumn"]}
    if work["sigmaColumn"] is not None and work["sigmaFor"] == work["yColumn"]:
        chosen["σ"] = work["sigmaColumn"]
    return chosen


def read_cells(work: Json) -> tuple[Pairs, list[Fault], list[int]]:
    """The pairs, what is wrong in the rows that give none, and the number of each pair's row."""
    chosen, unticked = columns_in_use(work), set(work["leftOut"])
    x, y, sigma = chosen["x"], chosen["y"], chosen.get("σ")
    rows, left_out, notes = [], [], []
    for index, typed in enumerate(work["rows"]):
        cells = [cell.strip() for cell in typed]
        if sigma is not None:
            cells[sigma] = work["sigmaForAll"].strip() or cells[sigma]
        if not (cells[x] or cells[y]):
            continue
        if index in unticked:
            left_out.append(f"x = {cells[x]}, y = {cells[y]} (row {index + 1} of the data table)")
        else:
            rows.append(Row(index + 1, cells, "Row"))
    if left_out:
        notes.append(f"Left out of the fit: {listed(left_out, _MOST_ROWS_NAMED)}.")
    if sigma is not None and not any(row.cells[sigma] for row in rows):
        del chosen["σ"]
        notes.append("No σ is given, so every point has equal weight.")
    headers = [name.strip() for name in work["headers"]]
    pairs, faults, row_numbers = read_columns(headers, rows, chosen, work["answers"])
    pairs.notes.extend(notes)
    return pairs, faults, row_numbers
