"""What a student takes from a DataTable to a lab report: the result, the figure, the working."""

import base64

from lsq_widgets.data import DataError, Pairs
from lsq_widgets.display.typeset import typeset
from lsq_widgets.display.working import show_working
from lsq_widgets.fitting import FAMILIES, Fit
from lsq_widgets.widgets.core.widget import Json, in_words


def report(fit: Fit) -> Json:
    """`fit.summary()`, as the browser shows it."""
    try:
        summary = fit.summary()
    except ModuleNotFoundError as error:
        # The fit and its plot need no SciPy, so they stay on the screen.
        return {"absent": in_words(error)}
    return {
        "title": summary.title,
        "rows": [list(row) for row in summary.rows],
        "notes": list(summary.notes),
    }


def summary_file(fit: Fit, form: str) -> Json:
    summary = fit.summary()
    return {"text": summary.latex if form == "latex" else summary.text + "\n"}


def figure_file(fit: Fit, work: Json, kind: str) -> Json:
    from lsq_widgets.display.figures import plot_fit

    # Two points without error bars leave nothing to measure a band by.
    band = work["band"] and (fit.dof > 0 or fit.sigma is not None)
    figure = plot_fit(fit, band=band, log_x=work["logX"], log_y=work["logY"])
    return {"file": base64.b64encode(figure.file(kind)).decode()}


def working(pairs: Pairs, work: Json) -> str:
    family = FAMILIES[work["family"]]
    model = family.worked_as(work["degree"])
    if pairs.sigma is not None:
        return typeset("The working by hand gives every point equal weight. Set σ to *unused*.")
    if model is None:
        return typeset("The working by hand goes up to the parabola, degree 2.")
    if family.log_y and not work["byLogs"]:
        return typeset(
            "The direct fit is found by repeated improvement, not by a formula. Tick "
            "*Compare with the fit by logarithms* for the method that can be worked by hand."
        )
    try:
        return show_working(pairs.x, pairs.y, model=model).html
    except DataError as error:
        return typeset(str(error))
