"""Notice when a function that should use a formula has a library do the work.

Watching the calls finds it under any name and behind any helper, as reading the source would not.
"""

import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

# Each is a package, and a function anywhere in it.
FITS = frozenset({
    "lsq_widgets.fit_curve", "lsq_widgets.fit_line", "lsq_widgets.fit_model",
    "lsq_widgets.fit_plane", "lsq_widgets.fit_polynomial", "lsq_widgets.line_from_sums",
    "lsq_widgets.show_working", "numpy.fit", "numpy.lstsq", "numpy.polyfit", "numpy.chebfit",
    "numpy.legfit", "scipy.curve_fit", "scipy.least_squares", "scipy.leastsq", "scipy.linregress",
    "scipy.lsq_linear", "scipy.lsqr", "scipy.lstsq", "scipy.minimize", "sklearn.fit",
    "statistics.linear_regression", "statsmodels.fit",
})  # fmt: skip
CORRELATIONS = frozenset({
    "lsq_widgets.pearson", "lsq_widgets.spearman", "numpy.corrcoef", "pandas.corr",
    "pandas.corrwith", "scipy.correlation", "scipy.pearsonr", "scipy.spearmanr",
    "statistics.correlation",
})  # fmt: skip


def call_watched(function: Callable[..., Any], /, *arguments: Any) -> tuple[Any, str]:
    """The result, and the first ready-made fit that was called, or else correlation, or ""."""
    called = []

    def watch(frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            name = f"{package}.{frame.f_code.co_name}"
            if name in FITS or name in CORRELATIONS:
                called.append(name)

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        result = function(*arguments)
    finally:
        sys.setprofile(before)
    return result, min(called, key=lambda name: name not in FITS, default="")
