"""What a student takes from a DataTable to a lab report: the result, the figure, the working."""

import base64

from ...data import DataError
from ...display.typeset import typeset
from ...display.working import show_working
from ...fitting import Fit
from ..core.widget import Json, in_words


def working(fit: Fit, work: Json) -> str:
    """The working by hand, in Markdown, or why there is none."""
    if fit.sigma is not None:
        return "The working by hand gives every point equal weight. Set σ to *unused*."
    if fit.model == "polynomial":
        return "The working by hand goes up to the parabola, degree 2."
    if fit.family.log_y and not work["byLogs"]:
        return (
            "The direct fit is found by repeated improvement, not by a formula. Tick "
            "*Compare with the fit by logarithms* for the method that can be worked by hand."
        )
    steps = show_working(fit.x, fit.y, fit.model).markdown
    if fit.notes:
        return (
            f"The rows here are numbered again: they count only the points in the fit.\n\n{steps}"
        )
    return steps


def open_section(name: str, fit: Fit, work: Json) -> str:
    """The HTML of the "report" or the "working". If it fails, the fit stays on the screen."""
    try:
        return typeset(fit.summary().markdown if name == "report" else working(fit, work))
    except (DataError, ModuleNotFoundError) as error:
        return typeset(in_words(error))


def saved_file(fit: Fit, work: Json, ending: str) -> Json:
    """The result as "txt" or "tex", or the figure as "png" or "svg"."""
    if ending in ("txt", "tex"):
        summary = fit.summary()
        content = (summary.latex if ending == "tex" else summary.text + "\n").encode()
    else:
        from ...display.figures import plot_fit

        # Two points without error bars leave nothing to measure a band by.
        band = work["band"] and (fit.dof > 0 or fit.sigma is not None)
        content = plot_fit(fit, band=band, log_x=work["logX"], log_y=work["logY"]).file(ending)
    return {"file": base64.b64encode(content).decode()}
