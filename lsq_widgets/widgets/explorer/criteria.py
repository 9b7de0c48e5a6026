"""The lines by squares, absolute values, minimax and any power, each scored by all four."""

import math

import numpy as np

from ...data import Pairs
from ...fitting import Fit, fit_line, format_number
from ..core.curves import curve
from ..core.widget import Json, in_words


def describe_criteria(pairs: Pairs, fit: Fit, p: float, grid: np.ndarray) -> Json:
    absolute = fit_line(pairs, criterion="absolute")
    note = "" if absolute.unique else "On these points other lines tie for the smallest Σ|e|."
    rivals = [
        ("fit", "squares", fit),
        ("absolute", "absolute values", absolute),
        ("minimax", "minimax", fit_line(pairs, criterion="minimax")),
    ]
    try:
        rivals.append(("power", f"power p = {format_number(p)}", fit_line(pairs, criterion=p)))
    except ModuleNotFoundError as error:
        note = f"There is no line for p = {format_number(p)}. {in_words(error)}"

    powers = [2, 1, math.inf, p][: len(rivals)]
    sizes = np.abs([rival.residuals for *_, rival in rivals])
    totals = np.column_stack(
        [sizes.max(axis=1) if q == math.inf else (sizes**q).sum(axis=1) for q in powers]
    )
    least = totals <= totals.min(axis=0) * (1 + 1e-9)
    lines = []
    for row, (style, name, rival) in enumerate(rivals):
        cells = [
            {"text": format_number(float(total)), "least": bool(wins)}
            for total, wins in zip(totals[row], least[row], strict=True)
        ]
        lines.append({**curve(rival, style, name, grid), "totals": cells})
    headings = ["Σe²", "Σ|e|", "max |e|", "Σ|e|ᵖ"][: len(rivals)]
    return {"totals": headings, "lines": lines, "note": note}
