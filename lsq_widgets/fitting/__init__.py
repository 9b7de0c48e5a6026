"""Numbers in, a Fit out."""

# ruff: noqa: F401 - these names are imported for the rest of the package to use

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
