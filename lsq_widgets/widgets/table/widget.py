"""DataTable: a student's own pairs, typed, pasted or uploaded, and the fit to them."""

import math
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np

from ...data import AmbiguousTable, DataError, Numbers, Pairs, listed
from ...data.tables.rows import MAX_BYTES, MAX_ROWS, check_row_count
from ...data.tables.table import warn_of
from ...fitting import MENU, Fit
from ...fitting.notation import counted, short_of_one
from ..core.curves import (
    as_rows,
    chosen_fit,
    describe_fit,
    given_pairs,
    picker_options,
    residual_segments,
    spoken,
    starting_choice,
)
from ..core.plots import fit_plots
from ..core.widget import Json, PairsWidget
from .cells import columns_in_use, read_cells
from .importing import pasted, uploaded
from .reading_off import read_off
from .report import open_section, saved_file

MOST_DRAWN = 2000
MOST_MARKED = 2000
MOST_COLUMNS = 100
# The entries of the work that describe the data. js/state.js explains them.
EMPTY: Json = {
    "headers": ["", ""],
    "rows": [["", ""]] * 3,
    "xColumn": 0,
    "yColumn": 1,
    "sigmaColumn": None,
    "sigmaFor": 1,
    "sigmaForAll": "",
    "leftOut": [],
    "olderCells": [],
    "answers": {},
}
_ROW = re.compile(r"(?<=[Rr]ow )\d+")


def _rows_to_draw(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One row from each small patch of the plot: unlike a sample, this keeps every outlier."""
    if len(x) <= MOST_DRAWN:
        return np.arange(len(x))
    column, row = (((v - v.min()) / (np.ptp(v) or 1) * 110).astype(int) for v in (x, y))
    return np.unique(column * 111 + row, return_index=True)[1]


def _as_cells(pairs: Pairs) -> Json:
    check_row_count(len(pairs), MAX_ROWS)
    labels = {"x": pairs.x_label, "y": pairs.y_label}
    cells: Json = {
        "headers": ["" if label == letter else label for letter, label in labels.items()],
        # Numbers from Python are numbers, even if they look like 20240131.
        "answers": {"dates": "none"},
    }
    if pairs:
        cells["rows"] = [
            [repr(value).removesuffix(".0") for value in row] for row in as_rows(pairs)
        ]
        if pairs.sigma is not None:
            cells |= {"headers": [*cells["headers"], "σ"], "sigmaColumn": 2}
    return cells


def _question(ambiguity: AmbiguousTable) -> Json:
    return {"question": ambiguity.doubt, "choices": ambiguity.choices}


def _noted_fit(pairs: Pairs, work: Json) -> Fit:
    """The fit, whose summary says which rows were left out."""
    return replace(chosen_fit(pairs, work), notes=tuple(pairs.notes))


def _correct_pairs(work: Json) -> Pairs:
    """A mistyped reading must not be missing from a result unnoticed."""
    try:
        pairs, faults, _ = read_cells(work)
    except AmbiguousTable as ambiguity:
        raise DataError(f"{ambiguity.doubt} Answer the question under the table.") from None
    for row, _, cause in faults:
        if cause:
            raise DataError(
                f"Row {row.line} of the table is marked: {cause} Correct it, or leave the row out."
            )
    return pairs


def _describe_fit(pairs: Pairs, work: Json) -> Json:
    fit = _noted_fit(pairs, work)
    result = describe_fit(pairs, fit, work) | read_off(fit, work)
    result["fit"]["residuals"] = residual_segments(fit, _rows_to_draw(pairs.x, fit.residuals))
    if pairs.sigma is None and math.isfinite(fit.r_squared):
        result["fit"]["figures"].append(f"R² = {short_of_one(fit.r_squared)}")
    for name in ("report", "working"):
        if work[name]:
            result[name] = open_section(name, fit, work)
    return result


class DataTable(PairsWidget):
    """An editable table of pairs, with the fit, its plot, a prediction and the full working.

    It starts empty, or from x and y, or from one `Pairs`. `curves=False` keeps to the straight
    line. Read `.x`, `.y`, `.sigma`, `.pairs` and `.fit` in a later cell to get what is on the
    screen; `DataTable.shown()` finds a table that has no name. A mistyped cell makes them raise
    a `DataError`. Rows with a missing value are left out, with a warning.
    """

    folder = "table"
    linked = tuple(EMPTY)
    view_keys = ("working", "report", "band", "logX", "logY")
    _on_show: ClassVar[dict[object, "DataTable"]] = {}

    def __init__(
        self,
        x: Numbers | Pairs | None = None,
        y: Numbers | None = None,
        *,
        sigma: Numbers | float | None = None,
        curves: bool = True,
        family: str = "line",
        degree: int = 2,
        x_label: str | None = None,
        y_label: str | None = None,
    ) -> None:
        data = {**EMPTY, "headers": [x_label or "", y_label or ""]}
        if x is not None:
            data |= _as_cells(given_pairs(x, y, sigma, x_label, y_label))
        options = {
            "curves": curves,
            "empty": EMPTY,
            "mostRows": MAX_ROWS,
            "mostColumns": MOST_COLUMNS,
            "mostBytes": MAX_BYTES,
            **picker_options(),
        }
        initial = {
            **starting_choice(family, degree),
            **data,
            "findAt": "",
            "heldPaste": False,
            "working": len(data["rows"]) <= 1000,
            "report": curves,
            "band": False,
        }
        super().__init__("Data table", options, initial, content=data["rows"])

    @classmethod
    def shown(cls, position: int | None = None) -> "DataTable":
        """The table on show in this notebook. Among several, give a position counted from 0."""
        tables = list(cls._on_show.values())
        if not tables:
            raise DataError("No table is on show yet. Run the table's cell, and then this one.")
        if position is None and len(tables) == 1:
            return tables[0]
        if position is not None and position in range(-len(tables), len(tables)):
            return tables[position]
        ways = [f"DataTable.shown({k}) for {table._name()}" for k, table in enumerate(tables)]
        raise DataError(f"Say which table: {'; or '.join(ways)}.")

    def _name(self) -> str:
        work = self.current()
        x, y = (work["headers"][work[f"{part}Column"]] or part for part in "xy")
        return f"{y} against {x}"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[Json, Json]:
        # Running a cell again makes a table with the same key, which takes the old one's position.
        self._on_show[self._saved.in_browser()["key"] if self._saved else self] = self
        return super()._repr_mimebundle_(**kwargs)

    def upgrade(self, work: Json) -> Json:
        """Format 1 could have short rows, and did not record which column σ was entered for.

        That is clear only while x, y and σ still stand side by side, in this order.
        """
        width, y, sigma = len(work["headers"]), work["yColumn"], work.get("sigmaColumn")
        rows = [row + [""] * (width - len(row)) for row in work["rows"]]
        is_clear = sigma is None or work["xColumn"] + 1 == y == sigma - 1
        return {**work, "rows": rows, "sigmaFor": y if is_clear else None}

    def _pairs(self, work: Json) -> Pairs:
        pairs = _correct_pairs(work)
        if pairs.skipped:
            warn_of(pairs)
        return pairs

    @property
    def fit(self) -> Fit:
        """The chosen curve, fitted to the table as it now stands."""
        work = self.current()
        return _noted_fit(self._pairs(work), work)

    def answer(self, work: Json) -> Json:
        try:
            pairs, faults, row_numbers = read_cells(work)
        except AmbiguousTable as ambiguity:
            return {**_question(ambiguity), "summary": ambiguity.doubt}
        drawn, columns = _rows_to_draw(pairs.x, pairs.y), columns_in_use(work)
        result: Json = {
            "problems": [
                {
                    "row": row.line - 1,
                    "column": columns[part],
                    "text": row.cells[columns[part]],
                    "message": str(cause or f"{part} is missing."),
                    "missing": not cause,
                }
                for row, part, cause in faults[:MOST_MARKED]
            ],
            # The first note would repeat "faultyRows".
            "notes": pairs.notes[1:] if pairs.skipped else pairs.notes,
            "labels": {"xLabel": pairs.x_label, "yLabel": pairs.y_label},
            "points": as_rows(pairs, drawn),
        }
        if spoilt := sorted({fault.row.line for fault in faults}):
            rows = f"{'rows' if spoilt[1:] else 'row'} {listed(spoilt)}"
            result["faultyRows"] = f"Not in the fit until complete and correct: {rows}."
        if len(drawn) < len(pairs):
            result["thinned"] = f"All {len(pairs):,} points are fitted; crowded ones overlap."
        if len(pairs) < 2:
            result["verdict"] = "Enter at least two pairs to see a fit."
        else:
            try:
                result |= _describe_fit(pairs, work)
            except DataError as error:
                result["error"] = str(error)
        # A fit counts only the pairs that it was given. The table also numbers the other rows.
        for key in result.keys() & {"verdict", "error"}:
            result[key] = _ROW.sub(lambda row: str(row_numbers[int(row[0]) - 1]), result[key])
        return {**result, "summary": f"{spoken(result)} {result.get('faultyRows', '')}".strip()}

    def reply(self, name: str, details: Json) -> Json:
        work = self.current()
        try:
            if name == "paste":
                return pasted(details, work)
            if name == "upload":
                return uploaded(details, MENU if self.options["curves"] else [])
        except AmbiguousTable as ambiguity:
            return _question(ambiguity)
        if name == "save":
            return saved_file(_noted_fit(_correct_pairs(work), work), work, details["ending"])
        return super().reply(name, details)

    def still(self) -> list[Json]:
        pairs = Pairs([], [])
        with suppress(AmbiguousTable):
            pairs = read_cells(self.current())[0]
        return fit_plots(pairs, self.result)

    def __repr__(self) -> str:
        return (
            f"DataTable with {counted(len(self.work['rows']), 'row')}. "
            f"{self.result.get('summary', '')}"
        )
