"""A fit worked step by step, as a model examination answer."""

from dataclasses import dataclass
from functools import cached_property

from ...data import DataError, Numbers, Pairs, quoted
from ...fitting import FAMILIES, Correlation, Fit, pearson, spearman
from ...fitting.polynomial import given_pairs
from .correlation import pearson_steps, spearman_steps
from .equations import normal_equations, solved
from .markup import answer, in_math
from .residuals import checks, residuals
from .sheet import Sheet
from .substitution import steps_by_substitution

_CORRELATIONS = {
    "pearson": ("**Finding Pearson's correlation** $r$", pearson, pearson_steps),
    "spearman": (r"**Finding Spearman's rank correlation** $\rho$", spearman, spearman_steps),
}


@dataclass(frozen=True, repr=False)
class Working:
    """A worked solution. A notebook shows its Markdown; a widget shows its `html`."""

    markdown: str
    fit: Fit | Correlation

    @cached_property
    def html(self) -> str:
        from ..typeset import typeset

        return typeset(self.markdown)

    def _repr_markdown_(self) -> str:
        return self.markdown

    __str__ = _repr_markdown_

    def __repr__(self) -> str:
        return f"<The working for {self.fit}>"


def show_working(x: Numbers | Pairs, y: Numbers | None = None, model: str = "line") -> Working:
    """The table, normal equations, solution, residuals and checks of a least squares fit.

    `model` is "line", "origin", "parabola", or a family of `fit_curve`, which is worked as a
    straight line by a substitution. "pearson" and "spearman" work a correlation.
    """
    model = str(model).strip().lower()
    models = [*(name for name, family in FAMILIES.items() if not family.has_degree), *_CORRELATIONS]
    if model not in models:
        raise DataError(
            f"There is no working for {quoted(model)}. Choose from: {', '.join(models)}."
        )
    given = given_pairs(x, y, None)
    if given.sigma is not None:
        raise DataError(
            "The working by hand gives every point equal weight, but these data have error bars. "
            "To leave them out, give just the x and the y."
        )
    fit: Fit | Correlation
    if model in _CORRELATIONS:
        title, find, work = _CORRELATIONS[model]
        fit = find(given)
        steps = work(given, fit)
    else:
        family = FAMILIES[model]
        formula = in_math(f"ŷ = {family.formula}")
        title = f"**Fitting the {family.title}** ${formula}$ **by least squares**"
        fit = family.fit(given, linearize=True)
        steps = _fit_steps(given, fit)
    numbered = (text.replace("#", str(number), 1) for number, text in enumerate(steps, 1))
    return Working("\n\n".join([title, *numbered]) + "\n", fit)


def _fit_steps(pairs: Pairs, fit: Fit) -> list[str]:
    if fit.family.powers is None:
        return steps_by_substitution(fit)
    sheet = Sheet(pairs, fit.family)
    solution = [sheet.table(), normal_equations(sheet), solved(sheet), answer(fit)]
    return [*solution, residuals(sheet, fit), checks(sheet)]
