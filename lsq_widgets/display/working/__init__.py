"""A fit worked step by step, as a model examination answer."""

from dataclasses import dataclass
from functools import cached_property

from ...data import DataError, Pairs
from ...data.errors import quoted
from ...data.pairs import Numbers
from ...fitting import FAMILIES, Correlation, Family, Fit, pearson, spearman
from ...fitting.polynomial import given_pairs
from .correlation import pearson_steps, spearman_steps
from .equations import normal_equations, solved
from .logarithms import steps_by_logarithms
from .markup import Step, answer
from .residuals import checks, residuals
from .sheet import Sheet

_CORRELATIONS = {
    "pearson": ("**Finding Pearson's correlation** $r$", pearson, pearson_steps),
    "spearman": (r"**Finding Spearman's rank correlation** $\rho$", spearman, spearman_steps),
}
_MODELS = [*(name for name, family in FAMILIES.items() if not family.has_degree), *_CORRELATIONS]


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

    def __repr__(self) -> str:
        return f"<The working for {self.fit}>"

    def __str__(self) -> str:
        return self.markdown


def show_working(x: Numbers | Pairs, y: Numbers | None = None, model: str = "line") -> Working:
    """The table, normal equations, solution, residuals and checks of a least squares fit.

    `model` is "line", "origin", "parabola", "exponential", "power" or "logarithmic".
    The last three are worked by logarithms. "pearson" and "spearman" work a correlation.
    """
    model = str(model).strip().lower()
    if model not in _MODELS:
        raise DataError(
            f"There is no working for {quoted(model)}. Choose from: {', '.join(_MODELS)}."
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
        title = rf"**Fitting the {family.title}** $\hat{{y}} = {family.latex}$ **by least squares**"
        fit, steps = _worked(given, family)
    parts = [title]
    for number, (heading, opening, paragraphs) in enumerate(steps, 1):
        parts += [f"**Step {number}. {heading}.** {opening}".strip(), *paragraphs]
    return Working("\n\n".join(parts) + "\n", fit)


def _worked(pairs: Pairs, family: Family) -> tuple[Fit, list[Step]]:
    fit = family.fit(pairs, linearize=True)
    if family.powers is None:
        return fit, steps_by_logarithms(fit)
    sheet = Sheet(pairs, family.powers, "xyabc")
    solution = [sheet.table(), normal_equations(sheet), solved(sheet), answer(fit)]
    return fit, [*solution, residuals(sheet, fit), checks(sheet)]
