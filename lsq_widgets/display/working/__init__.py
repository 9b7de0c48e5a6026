"""A fit worked step by step, as a model examination answer."""

from dataclasses import dataclass
from functools import cached_property

from ...data import DataError, Pairs
from ...data.errors import quoted
from ...data.pairs import Numbers
from ...fitting import FAMILIES, Fit, fit_curve, fit_line, fit_polynomial
from .equations import normal_equations, solved
from .logarithms import steps_by_logarithms
from .markup import Step, answer
from .residuals import checks, residuals
from .sheet import Sheet

_POWERS = {"line": range(2), "origin": range(1, 2), "parabola": range(3)}
_MODELS = {
    "line": ("straight line", "a + bx"),
    "origin": ("line through the origin", "bx"),
    "parabola": ("parabola", "a + bx + cx^2"),
    "exponential": ("exponential curve", "ab^x"),
    "power": ("power curve", "ax^b"),
    "logarithmic": ("logarithmic curve", r"a + b \ln x"),
}


@dataclass(frozen=True, repr=False)
class Working:
    """A worked solution. A notebook shows its Markdown; a widget shows its `html`."""

    markdown: str
    fit: Fit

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


def show_working(x: Numbers, y: Numbers, model: str = "line") -> Working:
    """The table, normal equations, solution, residuals and checks of a least squares fit.

    `model` is "line", "origin", "parabola", "exponential", "power" or "logarithmic".
    The last three are worked by logarithms.
    """
    model = str(model).strip().lower()
    if model not in _MODELS:
        raise DataError(
            f"There is no working for {quoted(model)}. Choose from: {', '.join(_MODELS)}."
        )
    fit, steps = _worked(Pairs(x, y), model)
    name, formula = _MODELS[model]
    parts = [rf"**Fitting the {name}** $\hat{{y}} = {formula}$ **by least squares**"]
    for number, (heading, opening, paragraphs) in enumerate(steps, 1):
        parts += [f"**Step {number}. {heading}.** {opening}".strip(), *paragraphs]
    return Working("\n\n".join(parts) + "\n", fit)


def _worked(pairs: Pairs, model: str) -> tuple[Fit, list[Step]]:
    if FAMILIES[model].powers is None:
        fit = fit_curve(pairs.x, pairs.y, model, linearize=True)
        return fit, steps_by_logarithms(fit)
    if model == "parabola":
        fit = fit_polynomial(pairs.x, pairs.y, 2)
    else:
        fit = fit_line(pairs.x, pairs.y, through_origin=model == "origin")
    sheet = Sheet(pairs, _POWERS[model], "xyabc")
    solution = [sheet.table(), normal_equations(sheet), solved(sheet), answer(fit)]
    return fit, [*solution, residuals(sheet, fit), checks(sheet)]
