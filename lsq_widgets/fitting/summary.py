"""A fit as the table for a lab report."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..data.tables.labels import split_label
from .escaping import as_latex, as_markdown
from .family import Parameter
from .notation import counted, format_number, p_text, short_of_one, superscript, with_error
from .result import Result

_CRITERIA = {"absolute": "least absolute deviations", "minimax": "the minimax criterion"}


class Row(NamedTuple):
    name: str
    meaning: str
    value: str  # with its error
    unit: str

    def __str__(self) -> str:
        bracket = self.unit and "±" in self.value and not self.value.startswith("(")
        return f"{self.name} = {f'({self.value})' if bracket else self.value} {self.unit}".strip()


class Summary:
    """A notebook shows its `markdown`, and `print` its `text`. Its parts are plain text."""

    def __init__(self, fit: Result) -> None:
        self.title, self.rows = _title(fit), parameter_rows(fit)
        self.notes = (*_notes(fit), *fit.notes)

    @property
    def text(self) -> str:
        cells = self._cells()[1:]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return "\n".join([self.title, *lines, *self.notes])

    @property
    def markdown(self) -> str:
        heading, *rows = (list(map(as_markdown, row)) for row in self._cells())
        lines = [f"| {' | '.join(row)} |" for row in [heading, [":--"] * len(heading), *rows]]
        notes = " ".join(map(as_markdown, self.notes))
        return f"{as_markdown(self.title)}\n\n" + "\n".join(lines) + f"\n\n{notes}\n"

    @property
    def latex(self) -> str:
        """A fragment to paste into a document. It needs no package."""
        heading, *rows = (" & ".join(map(as_latex, row)) + r" \\" for row in self._cells())
        columns = "l" * len(self._cells()[0])
        table = [rf"\begin{{tabular}}{{{columns}}}", r"\hline", heading, r"\hline", *rows]
        table += [r"\hline", r"\end{tabular}"]
        notes = map(as_latex, self.notes)
        return "\n".join([as_latex(self.title), "", *table, "", *notes]) + "\n"

    def _cells(self) -> list[tuple[str, ...]]:
        """The heading and the rows, without any column that is empty."""
        columns = zip(("Parameter", "Meaning", "Value", "Unit"), *self.rows, strict=True)
        return list(zip(*(c for c in columns if any(c[1:])), strict=True))

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.markdown


def chi_squared_verdict(p: float) -> str:
    if p < 0.05:
        return "χ² is too large: the model is wrong, or the error bars are too small."
    if p > 0.95:
        return "χ² is too small: the error bars are probably too large."
    return "χ² is ordinary: the scatter is about what the error bars lead us to expect."


def parameter_rows(fit: Result) -> tuple[Row, ...]:
    rows = []
    for parameter, value, error in _reported(fit):
        if fit.perfect and fit.sigma is None or not error > 0:
            written = format_number(value, 10 if fit.perfect else 4)
        else:
            written = with_error(value, error)
        rows.append(Row(parameter.symbol, parameter.meaning, written, _unit(parameter, fit)))
    return tuple(rows)


def _reported(fit: Result) -> list[tuple[Parameter, float, float]]:
    """Each parameter with its value and error. An exponential adds its rate and its time."""
    reported = list(zip(fit.family.parameters, fit.params, fit.stderr, strict=True))
    reported[0] = fit._in_place_of_a or reported[0]
    if fit._rate and fit._spread:
        rate, error = fit._rate[0], fit._spread.error(fit._rate[1])
        if fit._in_place_of_a or not 0 < fit.b < math.inf:
            del reported[1]
        reported.append((Parameter("k", "rate", 0, -1), rate, error))
        if rate and not error >= abs(rate):
            time = math.log(2) / abs(rate)
            name = ("T₂", "doubling time") if rate > 0 else ("T½", "half-life")
            reported.append((Parameter(*name, 0, 1), time, time * error / abs(rate)))
    return reported


def _unit(parameter: Parameter, fit: Result) -> str:
    """From the headings. It is empty unless they give every unit that it is made of."""
    of_y = split_label(fit.y_label).unit if parameter.y_power else ""
    of_x, power = split_label(parameter.predictor or fit.x_label).unit, parameter.x_power
    if not power:
        return of_y
    if not of_x or (parameter.y_power and not of_y):
        return ""
    if power == 1 and not of_y:
        return of_x
    raised = superscript(abs(power)) if abs(power) > 1 else ""
    one_word = r"[^\s/·*^\d²³⁻]+" if raised else r"[^\s/·*]+"
    of_x = (of_x if re.fullmatch(one_word, of_x) else f"({of_x})") + raised
    if not of_y:
        return f"per {of_x}"
    return (f"({of_y})" if re.search("[/ ]", of_y) else of_y) + ("/" if power < 0 else "·") + of_x


def _title(fit: Result) -> str:
    if fit.criterion != "squares":
        method = _CRITERIA.get(str(fit.criterion)) or f"least Σ|e|ᵖ with p = {fit.criterion:g}"
    else:
        method = "least squares" if fit.sigma is None else "weighted least squares"
    if fit.linearized:
        method += " on ln y"
    if fit.sigma_x is not None:
        method += " with errors in x and y"
    title = f"{fit.family.title.capitalize()} ŷ = {fit.family.formula}, fitted by {method}."
    labels = {"y": fit.y_label or "y", "x": fit.x_label or "x"}
    if named := [f"{letter} is {label}" for letter, label in labels.items() if label != letter]:
        title += f" Here {' and '.join(named)}."
    return " ".join(title.split())


def _notes(fit: Result) -> Iterator[str]:
    yield f"{counted(len(fit.y), 'point')}, {counted(fit.dof, 'degree')} of freedom."
    if fit._spread is None:
        yield "There are no standard errors: their formulas hold only for least squares."
        if not fit.unique:
            yield "Other lines fit equally well by this criterion."
    elif fit.sigma is not None:
        yield "Each ± is one standard error, from the error bars."
        if fit.dof and fit.chi_squared is not None and fit.p_value is not None:
            value = 0 if fit.perfect else fit.chi_squared
            reduced = format_number(value / fit.dof, 3)
            yield f"χ² = {format_number(value, 3)}, reduced χ² = {reduced}, {p_text(fit.p_value)}."
            yield chi_squared_verdict(fit.p_value)
        else:
            yield "With no degrees of freedom, χ² cannot test the model."
    elif not fit.dof:
        yield "There is a parameter for every point, so no scatter is left to show the errors."
    elif fit.perfect:
        yield "The points lie exactly on the curve, so there is no scatter to show the errors."
    else:
        yield "Each ± is one standard error, from the scatter of the points."
        scatter = format_number(fit._spread.unit, 3)
        scatter += " in ln y" if fit.linearized else f" {split_label(fit.y_label).unit}".rstrip()
        yield f"Scatter s = {scatter}; R² = {short_of_one(fit.r_squared)}."
