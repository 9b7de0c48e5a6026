"""Numbers in, a Fit out."""

from .curves import FAMILIES, fit_curve
from .fit import Fit
from .line import fit_line, line_from_sums
from .model import fit_model
from .notation import format_number
from .polynomial import MAX_DEGREE, fit_polynomial

__all__ = [
    "FAMILIES",
    "MAX_DEGREE",
    "Fit",
    "fit_curve",
    "fit_line",
    "fit_model",
    "fit_polynomial",
    "format_number",
    "line_from_sums",
]
