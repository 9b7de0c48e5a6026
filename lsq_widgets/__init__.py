"""Fits, worked solutions and widgets for a first course in least squares."""

from importlib import import_module
from typing import Any

# Names load on first use, so that homework and grading never wait for a plotting library.
_HOMES = {
    "DataError": "data",
    "Pairs": "data",
    "load_dataset": "data",
    "measure_resistor": "data",
    "read_pairs": "data",
    "Fit": "fitting",
    "compare_fits": "fitting",
    "fit_curve": "fitting",
    "fit_line": "fitting",
    "fit_model": "fitting",
    "fit_plane": "fitting",
    "fit_polynomial": "fitting",
    "line_from_sums": "fitting",
    "pearson": "fitting",
    "spearman": "fitting",
    "plot_fit": "display.figures",
    "plot_families": "display.figures",
    "plot_side_by_side": "display.figures",
    "show_working": "display.working",
    "CorrelationExplorer": "widgets.correlation.widget",
    "DataTable": "widgets.table.widget",
    "FitExplorer": "widgets.explorer.widget",
    "HandIn": "widgets.hand_in",
    "IntervalBench": "widgets.intervals.widget",
    "Practice": "widgets.practice.widget",
    "Quiz": "widgets.quiz.widget",
    "RankExplorer": "widgets.ranks.widget",
    "ResistorBench": "widgets.bench.widget",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
