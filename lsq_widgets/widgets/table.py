"""DataTable: a student's own pairs, typed, pasted or uploaded, and the fit to them."""

import base64
import math

import numpy as np

from lsq_widgets.data import MAX_BYTES, MAX_ROWS, AmbiguousComma, DataError, Pairs, read_table
from lsq_widgets.data.pairs import Numbers
from lsq_widgets.display.typeset import typeset
from lsq_widgets.display.working import show_working
from lsq_widgets.fitting import Fit, format_number
from lsq_widgets.widgets import stills
from lsq_widgets.widgets.base import Json, PairsWidget
from lsq_widgets.widgets.cells import Entries, read_entries
from lsq_widgets.widgets.curves import (
    PICKER_OPTIONS,
    as_rows,
    chosen_fit,
    describe_fit,
    given_pairs,
    residual_segments,
    spoken,
    starting_choice,
)

MOST_DRAWN = 2000
MOST_MARKED = 2000


def _rows_to_draw(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """One row from each small patch of the plot: unlike a sample, this keeps every outlier."""
    if len(x) <= MOST_DRAWN:
        return np.arange(len(x))
    column, row = (((v - v.min()) / (np.ptp(v) or 1) * 110).astype(int) for v in (x, y))
    return np.unique(column * 111 + row, return_index=True)[1]


def _working(pairs: Pairs, work: Json) -> str:
    family = work["family"]
    if pairs.sigma is not None:
        return typeset("The working by hand gives every point equal weight. Set σ to *not used*.")
    if family == "polynomial":
        if work["degree"] > 2:
            return typeset("The working by hand goes up to the parabola, degree 2.")
        family = "line" if work["degree"] == 1 else "parabola"
    if family in ("exponential", "power") and not work["byLogs"]:
        return typeset(
            "The direct fit is found by repeated improvement, not by a formula. Tick "
            "*Compare with the fit by logarithms* for the method that can be worked by hand."
        )
    try:
        return show_working(pairs.x, pairs.y, model=family).html
    except DataError as error:
        return typeset(str(error))


def _as_text(value: float) -> str:
    return repr(value).removesuffix(".0")


class DataTable(PairsWidget):
    """An editable table of pairs, with the fit, its plot, a prediction and the full working.

    It starts empty, or from x and y, or from one `Pairs`. `curves=False` keeps to the straight
    line. Read `.x`, `.y`, `.sigma` and `.fit` in a later cell to get what is on the screen; while
    a cell is marked they raise a `DataError`, so that no row is left out unseen.
    """

    module = "table.js"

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
            "working": len(rows) <= 1000,
        }
        # Only the data tell tables apart: changing an option must not hide what was typed.
        super().__init__("Data table", options, initial, identity=rows)

    def _pairs(self, work: Json) -> Pairs:
        entries = read_entries(work)
        if entries.problems:
            first = entries.problems[0]
            raise DataError(
                f"Row {first['row'] + 1} of the table is marked: {first['message']} "
                "Mend it or delete it."
            )
        return entries.pairs

    @property
    def fit(self) -> Fit:
        """The chosen curve, fitted to the table as it now stands."""
        work = self.current()
        return chosen_fit(self._pairs(work), work)

    def answer(self, work: Json) -> Json:
        entries = read_entries(work)
        pairs = entries.pairs
        drawn = _rows_to_draw(pairs.x, pairs.y)
        result: Json = {
            "problems": entries.problems[:MOST_MARKED],
            "leftOut": entries.left_out(),
            "labels": {"xLabel": pairs.x_label, "yLabel": pairs.y_label},
            "points": as_rows(pairs, drawn),
        }
        if len(drawn) < len(pairs.x):
            result["thinned"] = f"All {len(pairs.x):,} points are fitted; crowded ones overlap."
        if len(pairs.x) < 2:
            result["verdict"] = "Enter at least two pairs to see a fit."
        else:
            try:
                result |= self._describe_fit(entries, work, drawn)
            except DataError as error:
                result["error"] = entries.in_table_rows(str(error))
        return {**result, "summary": spoken(result)}

    def _describe_fit(self, entries: Entries, work: Json, drawn: np.ndarray) -> Json:
        pairs = entries.pairs
        fit = chosen_fit(pairs, work)
        result = describe_fit(pairs, fit, work)
        result["verdict"] = entries.in_table_rows(result["verdict"])
        if len(drawn) == len(pairs.x):
            result["fit"]["residuals"] = residual_segments(fit)
        else:
            far_from_curve = _rows_to_draw(pairs.x, np.asarray(fit.residuals))
            result["residuals"] = residual_segments(fit, far_from_curve)
        if pairs.sigma is None and math.isfinite(fit.r_squared):
            result["fit"]["figures"].append(f"R² = {format_number(fit.r_squared)}")
        if fit.p_value is not None and fit.dof > 0:
            result["fit"]["figures"].append(f"p = {format_number(fit.p_value, 2)}")
        if work["working"]:
            result["working"] = _working(pairs, work)
        return result

    def reply(self, name: str, details: Json) -> Json:
        if name != "read":
            return super().reply(name, details)
        source = details["text"] if "text" in details else base64.b64decode(details["file"])
        try:
            table = read_table(source, decimal=details["decimal"])
        except AmbiguousComma as error:
            return {"error": str(error), "ambiguous": True}
        if len(table.headers) < 2 or not table.rows:
            raise DataError("A table needs two columns of numbers, one for x and one for y.")
        numbers = table.number_columns()
        columns = numbers if len(numbers) >= 2 else list(range(len(table.headers)))
        return {
            "headers": table.headers,
            "rows": table.rows,
            "columns": columns,
            "notes": table.notes,
        }

    def picture(self) -> bytes:
        pairs = read_entries(self.current()).pairs
        return stills.fit_picture(pairs, self.result, ["residual_plot"])

    def __repr__(self) -> str:
        return f"DataTable with {len(self.work['rows'])} rows. {self.result.get('summary', '')}"
