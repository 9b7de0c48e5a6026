"""FitExplorer's `show`: which names there are, which bring others, and which cannot go together."""

from collections.abc import Iterable

from ...data import DataError
from ..core.widget import chosen_parts

WITH_ANY_FIT = ("fit", "squares", "residual_plot", "edit", "means", "predict")
WITH_THE_LINE = ("guess", "sliders", "totals", "surface", "criteria")
WITH_CURVES = (
    "family",
    "degree",
    "log_axes",
    "linearize",
    "held_back",
    "error_bars",
    "chi_squared",
)
BRINGS = {"sliders": "guess", "totals": "guess", "surface": "guess", "chi_squared": "error_bars"}


def usual_names(family: str | None, has_sigma: bool) -> list[str]:
    if has_sigma:
        return ["chi_squared", "edit"]
    if family in (None, "line"):
        return ["guess", *WITH_ANY_FIT]
    return ["residual_plot", "edit", "predict"]


def read_names(show: Iterable[str] | str) -> list[str]:
    """The names given, and those that they bring with them."""
    names = chosen_parts(show, (*WITH_ANY_FIT, *WITH_THE_LINE, *WITH_CURVES))
    return names + sorted({BRINGS[name] for name in names if name in BRINGS} - set(names))


def refuse_clashes(names: list[str], family: str) -> None:
    for_line = [name for name in names if name in WITH_THE_LINE]
    other = [name for name in names if name in WITH_CURVES]
    if family != "line":
        other.append(family)
    if for_line and other:
        raise DataError(
            f"{for_line[0]!r} belongs to the plain straight line, so it cannot go with "
            f"{other[0]!r}. Use a FitExplorer for each."
        )
