"""DataTable: a student's own pairs, typed, pasted or uploaded, and the fit to them."""

import math
import warnings
from contextlib import suppress
from typing import Any

import numpy as np

from lsq_widgets.data import MAX_BYTES, MAX_ROWS, DataError, DataWarning, Pairs, Question
from lsq_widgets.data.errors import listed
from lsq_widgets.data.pairs import Numbers
from lsq_widgets.fitting import MENU, Fit, format_number
from lsq_widgets.widgets.core.curves import (
    PICKER_OPTIONS,
    as_rows,
    chosen_fit,
    describe_fit,
    given_pairs,
    residual_segments,
    spoken,
    starting_choice,
)
from lsq_widgets.widgets.core.widget import Json, PairsWidget
from lsq_widgets.widgets.table.cells import Cells, read_cells
from lsq_widgets.widgets.table.reading import asked, pasted, uploaded
from lsq_widgets.widgets.table.report import figure_file, report, summary_file, working
from lsq_widgets.widgets.table.shelf import Shelf

MOST_DRAWN = 2000
MOST_MARKED = 2000
MOST_COLUMNS = 100


def _rows_to_draw(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One row from each small patch of the plot: unlike a sample, this keeps every outlier."""
    if len(x) <= MOST_DRAWN:
        return np.arange(len(x))
    column, row = (((v - v.min()) / (np.ptp(v) or 1) * 110).astype(int) for v in (x, y))
    return np.unique(column * 111 + row, return_index=True)[1]


def _as_text(value: float) -> str:
    return repr(value).removesuffix(".0")


class DataTable(PairsWidget):
    """An editable table of pairs, with the fit, its plot, a prediction and the full working.

    It starts empty, or from x and y, or from one `Pairs`. `curves=False` keeps to the straight
    line. Read `.x`, `.y`, `.sigma`, `.pairs` and `.fit` in a later cell to get what is on the
    screen; `DataTable.shown()` finds a table that has no name. A mistyped cell makes them raise
    a `DataError`. Rows with a missing value are left out, with a warning.
    """

    folder = "table"
    linked = ("headers", "rows", "xColumn", "yColumn", "sigmaColumn", "sigmaForAll", "answers")
    view_keys = ("working", "report", "band", "logX", "logY")
    _shelf: Shelf["DataTable"] = Shelf()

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
        headers, rows = [x_label or "", y_label or ""], [["", ""] for _ in range(3)]
        if x is not None:
            pairs = given_pairs(x, y, sigma, x_label, y_label)
            if len(pairs.x) > MAX_ROWS:
                raise DataError(f"A table holds at most {MAX_ROWS:,} rows, not {len(pairs.x):,}.")
            rows = [[_as_text(value) for value in row] for row in as_rows(pairs)] or rows
            named = {"x": pairs.x_label, "y": pairs.y_label}
            headers = ["" if label == letter else label for letter, label in named.items()]
            headers += ["σ"] * (len(rows[0]) - 2)
        options = {
            "curves": curves,
            "mostRows": MAX_ROWS,
            "mostColumns": MOST_COLUMNS,
            "mostBytes": MAX_BYTES,
            "mostBytesText": f"{MAX_BYTES >> 20} MB",
            **PICKER_OPTIONS,
        }
        initial = {
            **starting_choice(family, degree),
            "headers": headers,
            "rows": rows,
            "xColumn": 0,
            "yColumn": 1,
            "sigmaColumn": 2 if len(headers) > 2 else None,
            "sigmaForAll": "",
            # Numbers from Python are numbers, even if they look like 20240131.
            "answers": {} if x is None else {"dates": "none"},
            "heldPaste": False,
            "working": len(rows) <= 1000,
            "report": curves,
            "band": False,
        }
        super().__init__("Data table", options, initial, content=rows)

    @classmethod
    def shown(cls, position: int | None = None) -> "DataTable":
        """The table on show in this notebook. Among several, give a position counted from 0."""
        tables = cls._shelf.shown()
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
        self._shelf.put(self)
        return super()._repr_mimebundle_(**kwargs)

    def _pairs(self, work: Json) -> Pairs:
        try:
            cells = read_cells(work)
        except Question as question:
            raise DataError(f"{question.doubt} Answer the question above the table.") from None
        for problem in cells.problems:
            if not problem["missing"]:
                raise DataError(
                    f"Row {problem['row'] + 1} of the table is marked: {problem['message']} "
                    "Mend it or delete it."
                )
        pairs, skipped, notes = cells.pairs, cells.rows_left_out, cells.notes
        if skipped:
            notes = [f"Left out for a missing value: row {listed(skipped)}.", *notes]
            warnings.warn_explicit(notes[0], DataWarning, "<your table>", skipped[0])
        labels = (pairs.x_label, pairs.y_label)
        return Pairs(pairs.x, pairs.y, pairs.sigma, *labels, skipped=skipped, notes=notes)

    @property
    def pairs(self) -> Pairs:
        """The table as it now stands, with its labels."""
        return self._pairs(self.current())

    @property
    def fit(self) -> Fit:
        """The chosen curve, fitted to the table as it now stands."""
        work = self.current()
        return chosen_fit(self._pairs(work), work)

    def answer(self, work: Json) -> Json:
        try:
            cells = read_cells(work)
        except Question as question:
            return {"question": asked(question), "summary": question.doubt}
        pairs = cells.pairs
        drawn = _rows_to_draw(pairs.x, pairs.y)
        result: Json = {
            "problems": cells.problems[:MOST_MARKED],
            "leftOut": cells.left_out(),
            "notes": cells.notes,
            "labels": {"xLabel": pairs.x_label, "yLabel": pairs.y_label},
            "points": as_rows(pairs, drawn),
        }
        if len(drawn) < len(pairs.x):
            result["thinned"] = f"All {len(pairs.x):,} points are fitted; crowded ones overlap."
        if len(pairs.x) < 2:
            result["verdict"] = "Enter at least two pairs to see a fit."
        else:
            try:
                result |= self._describe_fit(cells, work, drawn)
            except DataError as error:
                result["error"] = cells.in_table_rows(str(error))
        return {**result, "summary": spoken(result)}

    def _describe_fit(self, cells: Cells, work: Json, drawn: np.ndarray) -> Json:
        pairs = cells.pairs
        fit = chosen_fit(pairs, work)
        result = describe_fit(pairs, fit, work)
        result["verdict"] = cells.in_table_rows(result["verdict"])
        if len(drawn) == len(pairs.x):
            result["fit"]["residuals"] = residual_segments(fit)
        else:
            far_from_curve = _rows_to_draw(pairs.x, np.asarray(fit.residuals))
            result["residuals"] = residual_segments(fit, far_from_curve)
        if pairs.sigma is None and math.isfinite(fit.r_squared):
            result["fit"]["figures"].append(f"R² = {format_number(fit.r_squared)}")
        if work["working"]:
            result["working"] = working(pairs, work)
        if work["report"]:
            result["report"] = report(fit)
        return result

    def reply(self, name: str, details: Json) -> Json:
        work = self.current()
        try:
            if name == "paste":
                return pasted(details, work)
            if name == "upload":
                return uploaded(details, list(MENU) if self.options["curves"] else [])
        except Question as question:
            return {"question": asked(question)}
        if name == "figure":
            return figure_file(self._fit_to_save(work), work, details["kind"])
        if name == "summary":
            return summary_file(self._fit_to_save(work), details["form"])
        return super().reply(name, details)

    def _fit_to_save(self, work: Json) -> Fit:
        """A mistyped reading must not be missing from a report unnoticed."""
        with warnings.catch_warnings(action="ignore", category=DataWarning):
            return chosen_fit(self._pairs(work), work)

    def picture(self) -> bytes:
        from lsq_widgets.widgets.core import still_picture

        pairs = Pairs([], [])
        with suppress(Question):
            pairs = read_cells(self.current()).pairs
        return still_picture.fit_picture(pairs, self.result, ["residual_plot"])

    def __repr__(self) -> str:
        return f"DataTable with {len(self.work['rows'])} rows. {self.result.get('summary', '')}"
