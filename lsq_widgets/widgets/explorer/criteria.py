"""The lines by squares, absolute values, minimax and any power, each scored by all four."""

import math

import numpy as np

from ...data import Pairs
from ...fitting import fit_line, format_number
from ..core.curves import curve
from ..core.widget import Json, in_words


def describe_criteria(pairs: Pairs, p: float, grid: np.ndarray) -> Json:
    criteria = [
        (2, "Σe²", "fit", "squares"),
        (1, "Σ|e|", "absolute", "absolute values"),
        (math.inf, "max |e|", "minimax", "minimax"),
        (p, "Σ|e|ᵖ", "power", f"power p = {format_number(p)}"),
    ]
    fits, lines, note = [], [], ""
    for power, heading, style, name in criteria:
        try:
            fit = fit_line(pairs, criterion=power)
        except ModuleNotFoundError as error:  # only the last can need SciPy
            note = f"There is no line for p = {format_number(p)}. {in_words(error)}"
            break
        if style == "absolute" and not fit.unique:
            note = "On these points other lines tie for the smallest Σ|e|."
        fits.append(fit)
        lines.append(curve(fit, style, name, grid, criterion=heading, totals=[]))

    sizes = np.abs([fit.residuals for fit in fits])
    for power, *_ in criteria[: len(fits)]:
        totals = sizes.max(axis=1) if power == math.inf else (sizes**power).sum(axis=1)
        for line, total in zip(lines, totals, strict=True):
            least = total <= totals.min() * (1 + 1e-9)
            line["totals"].append({"text": format_number(total), "least": bool(least)})
    return {"lines": lines, "note": note}
