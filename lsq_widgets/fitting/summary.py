"""A fit as the table for a lab report."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lsq_widgets.data.tables.labels import split_label

from .escaping import as_latex, as_markdown
from .families import FAMILIES
from .fit import Fit
from .notation import (
    counted,
    format_number,
    in_full,
    p_text,
    short_of_one,
    subscript,
    superscript,
    with_error,
)
from .spread import length

_CRITERIA = {"absolute": "least absolute deviations", "minimax": "the minimax criterion"}


class Row(NamedTuple):
    name: str
    meaning: str
    value: str  # with its error
    unit: str

    def __str__(self) -> str:
        bracket = self.unit and "±" in self.value and not self.value.startswith("(")
        return f"{self.name} = {f'({self.value})' if bracket else self.value} {self.unit}".strip()


@dataclass(frozen=True, repr=False)
class Summary:
    """A notebook shows its `markdown`, and `print` its `text`. Its parts are plain text."""

    title: str
    rows: tuple[Row, ...]
    notes: tuple[str, ...]

    @property
    def text(self) -> str:
        cells = self._cells()[1:]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return "\n".join([self.title, *lines, *self.notes])

    @property
    def markdown(self) -> str:
        heading, *rows = ([as_markdown(cell) for cell in row] for row in self._cells())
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

    def _cells(self) -> list[list[str]]:
        """The heading and the rows, without any column that is empty."""
        columns = zip(("Parameter", "Meaning", "Value", "Unit"), *self.rows, strict=True)
        return [list(row) for row in zip(*(c for c in columns if any(c[1:])), strict=True)]

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.markdown


def summarise(fit: Fit) -> Summary:
    return Summary(_title(fit), parameter_rows(fit), tuple(_notes(fit)))


def chi_squared_verdict(p: float) -> str:
    if p < 0.05:
        return "χ² is too large: the model is wrong, or the error bars are too small."
    if p > 0.95:
        return "χ² is too small: the error bars are probably too large."
    return "χ² is ordinary: the scatter is about what the error bars lead us to expect."


def formula(fit: Fit) -> str:
    """The model in letters, such as "ŷ = a + bx"."""
    if fit.model == "model":
        return f"{fit.equation.partition('(')[0]}(x; {', '.join(fit.names)})"
    if fit.model == "plane":
        terms = (f"b{subscript(k)}x{subscript(k)}" for k in range(1, len(fit.names)))
        return "ŷ = " + " + ".join(["a", *terms])
    if fit._a_is_remote:
        origin = in_full(fit.x.min())
        shifted = f"(x − {origin})".replace("− −", "+ ")
        return f"ŷ = A(x/{origin})ᵇ" if FAMILIES[fit.model].log_x else f"ŷ = A exp(k{shifted})"
    if fit.model == "exponential":
        return "ŷ = abˣ = a exp(kx)"
    if FAMILIES[fit.model].has_degree:
        return "ŷ = " + " + ".join(name + _power_of_x(k) for k, name in enumerate(fit.names))
    return f"ŷ = {FAMILIES[fit.model].formula}"


def parameter_rows(fit: Fit) -> tuple[Row, ...]:
    def written(value: float, error: float) -> str:
        if fit.perfect and fit.sigma is None or not error > 0:
            return format_number(value, 10 if fit.perfect else 4)
        return with_error(value, error)

    parts = zip(_described(fit), fit.params, fit.stderr, strict=True)
    rows = [Row(name, meaning, written(v, e), unit) for (name, meaning, unit), v, e in parts]
    if fit._a_is_remote:
        first = fit.x[[fit.x.argmin()]]
        value = written(fit.trace(first)[0], fit._spread.error(fit._spread.curve(first)[0]))
        rows[0] = Row("A", f"value at x = {in_full(first[0])}", value, rows[0].unit)
    if fit.model == "exponential" and fit._spread.rate:
        rate, error = fit._spread.rate[0], fit._spread.error(fit._spread.rate[1])
        if fit._a_is_remote or not 0 < fit.b < math.inf:
            del rows[1]
        rows.append(Row("k", "rate", written(rate, error), _unit(fit.y_label, 0, fit.x_label, -1)))
        if rate and not error >= abs(rate):
            time = math.log(2) / abs(rate)
            name, meaning = ("T₂", "doubling time") if rate > 0 else ("T½", "half-life")
            rows.append(
                Row(
                    name,
                    meaning,
                    written(time, time * error / abs(rate)),
                    split_label(fit.x_label).unit,
                )
            )
    return tuple(rows)


def _described(fit: Fit) -> list[tuple[str, str, str]]:
    """Each parameter's name, meaning and unit."""
    if fit.model == "model":
        return [(name, "", "") for name in fit.names]
    if fit._predictors:
        return [("a", "intercept", split_label(fit.y_label).unit)] + [
            (f"b{subscript(k)}", f"slope for {label}", _unit(fit.y_label, 1, label, -1))
            for k, label in enumerate(fit._predictors.names, 1)
        ]
    known = FAMILIES[fit.model].parameters or [
        (f"coefficient of {_power_of_x(k)}" if k else "constant", 1, -k)
        for k in range(len(fit.names))
    ]
    return [
        (name, meaning, _unit(fit.y_label, of_y, fit.x_label, of_x))
        for name, (meaning, of_y, of_x) in zip(fit.names, known, strict=True)
    ]


def _unit(y_heading: str, y_power: int, x_heading: str, x_power: int) -> str:
    """The unit of y (or of nothing, for power 0), divided by a power of the unit of x."""
    above, below = split_label(y_heading).unit * y_power, split_label(x_heading).unit
    if not x_power or not (above or below):
        return above
    power = superscript(-x_power) if x_power < -1 else ""
    if not below:
        return f"{above} per unit of x{power}"
    one_word = r"[^\s/·*^\d²³⁻]+" if power else r"[^\s/·*]+"
    below = below if re.fullmatch(one_word, below) else f"({below})"
    if not above:
        return f"per {below}{power}"
    return f"{f'({above})' if '/' in above else above}/{below}{power}"


def _power_of_x(power: int) -> str:
    return "x" * (power > 0) + superscript(power) * (power > 1)


def _title(fit: Fit) -> str:
    kind = FAMILIES[fit.model].title if fit.model in FAMILIES else fit.model
    if fit.criterion != "squares":
        method = _CRITERIA.get(str(fit.criterion)) or f"least Σ|e|ᵖ with p = {fit.criterion:g}"
    else:
        method = "least squares" if fit.sigma is None else "weighted least squares"
    method += " on ln y" * fit.linearized + " with errors in x and y" * (fit.sigma_x is not None)
    named = [(k, label) for k, label in (("y", fit.y_label), ("x", fit.x_label)) if label != k]
    where = " and ".join(f"{letter} is {label}" for letter, label in named)
    title = f"{kind.capitalize()} {formula(fit)}, fitted by {method}."
    return re.sub(r"\s+", " ", title + f" Here {where}." * bool(where))


def _notes(fit: Fit) -> Iterator[str]:
    yield f"{counted(len(fit.y), 'point')}, {counted(fit.dof, 'degree')} of freedom."
    if fit.criterion != "squares":
        yield "There are no standard errors: their formulas hold only for least squares."
        if not fit.unique:
            yield "Other lines fit equally well by this criterion."
    elif fit.sigma is not None:
        yield "Each ± is one standard error, from the error bars."
        yield from _chi_squared_notes(fit)
    elif not fit.dof:
        yield "There is a parameter for every point, so no scatter is left to show the errors."
    elif fit.perfect:
        yield "The points lie exactly on the curve, so there is no scatter to show the errors."
    else:
        yield "Each ± is one standard error, from the scatter of the points."
        misses = fit._spread.misses if fit.linearized else fit.residuals
        scatter = format_number(length(misses) / math.sqrt(fit.dof), 3)
        scatter += " in ln y" if fit.linearized else f" {split_label(fit.y_label).unit}".rstrip()
        yield f"Scatter s = {scatter}; R² = {short_of_one(fit.r_squared)}."


def _chi_squared_notes(fit: Fit) -> Iterator[str]:
    if not fit.dof or fit.chi_squared is None or fit.p_value is None:
        yield "With no degrees of freedom, χ² cannot test the model."
        return
    value = 0 if fit.perfect else fit.chi_squared
    reduced = format_number(value / fit.dof, 3)
    yield f"χ² = {format_number(value, 3)}, reduced χ² = {reduced}, {p_text(fit.p_value)}."
    yield chi_squared_verdict(fit.p_value)
