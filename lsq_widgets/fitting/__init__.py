"""Numbers in, a Fit out."""

from .comparison import compare_fits
from .correlation import Correlation, pearson, ranks, spearman
from .families import FAMILIES, MENU, family_named, fit_curve
from .family import Family
from .fit import Fit
from .line import fit_line, line_from_sums
from .model import fit_model
from .notation import format_number, p_text, with_error
from .plane import fit_plane
from .polynomial import fit_polynomial
from .summary import chi_squared_verdict

__all__ = [
    "FAMILIES",
    "MENU",
    "Correlation",
    "Family",
    "Fit",
    "chi_squared_verdict",
    "compare_fits",
    "family_named",
    "fit_curve",
    "fit_line",
    "fit_model",
    "fit_plane",
    "fit_polynomial",
    "format_number",
    "line_from_sums",
    "p_text",
    "pearson",
    "ranks",
    "spearman",
    "with_error",
]
