"""A fit worked step by step, as a model examination answer."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property

import numpy as np

from ..data import DataError, Pairs
from ..data.errors import quoted
from ..data.pairs import Numbers
from ..fitting import FAMILIES, Fit, fit_curve, fit_line, fit_polynomial, format_number
from ..fitting.exact import is_typed
from ..fitting.polynomial import solve
from .exact_text import Writer

_POWERS = {"line": range(2), "origin": range(1, 2), "parabola": range(3)}
MODELS = (*_POWERS, *FAMILIES)
_FORMULAS = {
    "line": ("straight line", "a + bx"),
    "origin": ("line through the origin", "bx"),
    "parabola": ("parabola", "a + bx + cx^2"),
    "exponential": ("exponential curve", "ab^x"),
    "power": ("power curve", "ax^b"),
    "logarithmic": ("logarithmic curve", r"a + b \ln x"),
}
_SUBSTITUTIONS = {
    "exponential": (
        r"\ln y = \ln a + x \ln b",
        r"$Y = \ln y$, $A = \ln a$ and $B = \ln b$",
        "xYAB",
    ),
    "power": (r"\ln y = \ln a + b \ln x", r"$X = \ln x$, $Y = \ln y$ and $A = \ln a$", "XYAb"),
    "logarithmic": ("", r"$X = \ln x$", "Xyab"),
}
_MOST_ROWS = 15
_FROM_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻ˣ", "0123456789-x")

Step = tuple[str, list[str]]  # a heading, and paragraphs of Markdown


@dataclass(frozen=True, repr=False)
class Working:
    """A worked solution. A notebook shows its Markdown; a widget shows its `html`."""

    markdown: str
    fit: Fit

    @cached_property
    def html(self) -> str:
        from .typeset import typeset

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
    if model not in MODELS:
        raise DataError(
            f"There is no working for {quoted(model)}. Choose from: {', '.join(MODELS)}."
        )
    pairs = Pairs(x, y)
    if model in FAMILIES:
        fit = fit_curve(pairs.x, pairs.y, model, linearize=True)
        steps = _steps_by_logarithms(pairs, fit)
    else:
        if model == "parabola":
            fit = fit_polynomial(pairs.x, pairs.y, 2)
        else:
            fit = fit_line(pairs.x, pairs.y, through_origin=model == "origin")
        sheet = _Sheet(pairs, _POWERS[model], "xyabc")
        steps = [sheet.table(), sheet.equations(), sheet.solved(), _answer(fit)]
        steps += [sheet.residuals(fit), sheet.checks()]
    name, formula = _FORMULAS[model]
    parts = [rf"**Fitting the {name}** $\hat{{y}} = {formula}$ **by least squares**"]
    for number, (heading, paragraphs) in enumerate(steps, 1):
        parts += [f"**Step {number}. {heading}.** {paragraphs[0]}".strip(), *paragraphs[1:]]
    return Working("\n\n".join(parts) + "\n", fit)


class _Sheet:
    """The steps of linear least squares, in the given letters for x, y and the coefficients."""

    def __init__(self, pairs: Pairs, powers: range, letters: str) -> None:
        self.n, self.powers = len(pairs), powers
        self.x, self.y, self.unknowns = letters[0], letters[1], letters[2:][powers[0] : powers.stop]
        self.solution = solution = solve(pairs, powers)
        self.coefficients = solution.polynomial.coefficients[powers[0] :]
        self.total = cache(self._total)
        # Subtracting nearly equal sums cancels their leading figures, so write that many more.
        spread = self.n * self.total(2, 0) - self.total(1, 0) ** 2
        lost = len(str(self.n * self.total(2, 0) // spread)) - 1 if spread and not powers[0] else 0
        digits = 6 + lost * powers[-1]
        self.typed = all(map(is_typed, [*pairs.x.tolist(), *pairs.y.tolist()]))
        self.sums = Writer(digits, 60 if self.typed else digits)
        self.answers = Writer(digits - 1, digits + 4 if self.typed else digits - 1)

    def _total(self, x_power: int, y_power: int) -> Fraction:
        x, y = self.solution.x, self.solution.y
        products = x.integers**x_power @ y.integers**y_power
        return Fraction(products, x.scale**x_power * y.scale**y_power)

    def _term(self, x_power: int, y_power: int) -> str:
        return ["", self.x, f"{self.x}^{x_power}"][min(x_power, 2)] + self.y * y_power

    def _sum(self, x_power: int, y_power: int) -> str:
        return rf"\Sigma {self._term(x_power, y_power)}" if x_power or y_power else "n"

    def table(self, original: dict[str, Sequence[float]] | None = None) -> Step:
        columns = [(1, 0), (0, 1), (1, 1), (2, 0)]
        if len(self.powers) == 3:
            columns = [(1, 0), (0, 1), (2, 0), (3, 0), (4, 0), (1, 1), (2, 1)]
        original = original or {}

        def row(index: int) -> list[str]:
            x, y = self.solution.x.fraction(index), self.solution.y.fraction(index)
            given = [format_number(values[index], 15) for values in original.values()]
            return [*given, *(self.sums.text(x**j * y**k) for j, k in columns)]

        headers = [*original, *(self._term(*column) for column in columns)]
        totals = [""] * len(original) + [self.sums.text(self.total(*column)) for column in columns]
        remark = f"There are $n = {self.n}$ points."
        if self.n > _MOST_ROWS:
            remark += " Only some rows are shown, but the sums include them all."
        if not self.typed:
            remark += " Long decimals are shown rounded; the calculation keeps every figure."
        return "Make the table", [remark, _table(headers, row, self.n, totals)]

    def equations(self) -> Step:
        general, particular = [], []
        for number, j in enumerate(self.powers, 1):
            terms = [
                f"{letter}\\,{self._sum(j + k, 0)}" if j + k else f"n{letter}"
                for k, letter in zip(self.powers, self.unknowns, strict=True)
            ]
            general.append(f"{self._sum(j, 1)} = {' + '.join(terms)}")
            sums = [self.total(j + k, 0) for k in self.powers]
            tag = number if len(self.powers) == 3 else None
            particular.append(self._equation(self.total(j, 1), sums, self.unknowns, tag))
        heading = "Write the normal equation" + "s" * (len(general) > 1)
        return heading, [
            "",
            *_display(*general),
            "With the sums from the table:",
            *_display(*particular),
        ]

    def _equation(
        self, left: Fraction, right: list[Fraction], letters: str, tag: int | None
    ) -> str:
        equation = f"{self.sums.latex(left)} = {self.sums.combination(right, letters)}"
        return equation + (rf" \qquad ({tag})" if tag else "")

    def solved(self) -> Step:
        return [self._solved_origin, self._solved_line, self._solved_parabola][
            len(self.powers) - 1
        ]()

    def _quotient(self, above: Fraction, below: Fraction) -> str:
        ratio = rf"\frac{{{self.sums.latex(above)}}}{{{self.sums.latex(below)}}}"
        return f"{ratio} {self.answers.result(above / below, after=ratio)}"

    def _solved_origin(self) -> Step:
        quotient = self._quotient(self.total(1, 1), self.total(2, 0))
        return "Solve for the slope", [
            "",
            *_display(rf"b = \frac{{\Sigma xy}}{{\Sigma x^2}} = {quotient}"),
        ]

    def _solved_line(self) -> Step:
        n, x, y, (a_name, b_name), (a, b) = self.n, self.x, self.y, self.unknowns, self.coefficients
        sx, sy, sxy, sxx = (self.total(*term) for term in [(1, 0), (0, 1), (1, 1), (2, 0)])
        f, fraction = self.sums.factor, self.answers.fraction
        slope = _display(
            rf"{b_name} = \frac{{n\,\Sigma {x}{y} - \Sigma {x}\,\Sigma {y}}}"
            rf"{{n\,\Sigma {x}^2 - (\Sigma {x})^2}} = "
            rf"\frac{{{n} \times {f(sxy)} - {f(sx)} \times {f(sy)}}}{{{n} \times {f(sxx)} - {f(sx)}^2}}",
            f"{b_name} = {self._quotient(n * sxy - sx * sy, n * sxx - sx**2)}",
        )
        intercept = _display(
            rf"\bar{{{x}}} = {self._mean(sx)}, \qquad \bar{{{y}}} = {self._mean(sy)}",
            rf"{a_name} = \bar{{{y}}} - {b_name}\bar{{{x}}} = "
            rf"{fraction(sy / n)} - {fraction(b)} \times {fraction(sx / n)} {self.answers.result(a)}",
        )
        bridge = f"Then the intercept, from the means and the unrounded ${b_name}$:"
        return "Solve them", [
            f"Eliminating ${a_name}$ gives the slope:",
            *slope,
            bridge,
            *intercept,
        ]

    def _mean(self, total: Fraction) -> str:
        mean = total / self.n
        relation = "=" if self.answers.is_exact(mean) else r"\approx"
        return (
            rf"\frac{{{self.sums.latex(total)}}}{{{self.n}}} {relation} {self.answers.latex(mean)}"
        )

    def _solved_parabola(self) -> Step:
        n, total, (a, b, c) = self.n, self.total, self.coefficients
        f, fraction, result = self.sums.factor, self.answers.fraction, self.answers.result
        (r4, b4, c4), (r5, b5, c5) = (
            [n * total(j + k, m) - total(j, 0) * total(k, m) for k, m in [(0, 1), (1, 0), (2, 0)]]
            for j in (1, 2)
        )
        return "Solve them", [
            rf"To eliminate $a$, take ${n} \times (2) - {f(total(1, 0))} \times (1)$ "
            rf"and ${n} \times (3) - {f(total(2, 0))} \times (1)$:",
            *_display(self._equation(r4, [b4, c4], "bc", 4), self._equation(r5, [b5, c5], "bc", 5)),
            rf"To eliminate $b$, take ${f(b4)} \times (5) - {f(b5)} \times (4)$:",
            *_display(f"c = {self._quotient(b4 * r5 - b5 * r4, b4 * c5 - b5 * c4)}"),
            "Put the unrounded $c$ into (4), and then both into (1):",
            *_display(
                rf"b = \frac{{{f(r4)} - {f(c4)} \times {fraction(c)}}}{{{f(b4)}}} {result(b)}",
                rf"a = \frac{{{f(total(0, 1))} - {f(total(1, 0))} \times {fraction(b)} - "
                rf"{f(total(2, 0))} \times {fraction(c)}}}{{{n}}} {result(a)}",
            ),
        ]

    def _predicted(self, x: Fraction) -> Fraction:
        return self.solution.polynomial.about(x).coefficients[0]

    def _residual_total(self, x_power: int) -> Fraction:
        terms = zip(self.powers, self.coefficients, strict=True)
        return self.total(x_power, 1) - sum(c * self.total(x_power + k, 0) for k, c in terms)

    def residuals(self, fit: Fit) -> Step:
        brief, sse = Writer(4, 6), self.solution.weighted_sse
        long = Writer(_digits_to_tell_apart(fit), _digits_to_tell_apart(fit) + 2)

        def row(index: int) -> list[str]:
            x, y = self.solution.x.fraction(index), self.solution.y.fraction(index)
            e = y - self._predicted(x)
            return [
                *map(self.sums.text, (x, y)),
                long.text(y - e),
                *map(brief.text, (e, e * e, x * e)),
            ]

        totals = [
            "",
            "",
            "",
            *map(brief.text, (self._residual_total(0), sse, self._residual_total(1))),
        ]
        headers = ["x", "y", r"\hat{y}", "e", "e^2", "xe"]
        result = self.answers.result if self.typed else brief.result
        paragraphs = [
            r"Each is $e = y - \hat{y}$, worked from the unrounded coefficients.",
            _table(headers, row, self.n, totals),
            *_display(rf"S = \Sigma e^2 {result(sse)}"),
        ]
        if variation := self.total(0, 2) - self.total(0, 1) ** 2 / self.n:
            share = 1 - sse / variation
            relation = "=" if brief.is_exact(share) else r"\approx"
            paragraphs += _display(
                rf"R^2 = 1 - \frac{{S}}{{\Sigma (y - \bar{{y}})^2}} = "
                rf"1 - \frac{{{brief.latex(sse)}}}{{{brief.latex(variation)}}} {relation} {brief.latex(share)}"
            )
        return "Find the residuals", paragraphs

    def checks(self) -> Step:
        meanings = [
            "The residuals add up to zero",
            "They have no trend left in $x$",
            "Nor any in $x^2$",
        ]
        if self.powers[0]:
            meanings[1] = "The normal equation holds"
        lines = [
            rf"- {meanings[k]}: $\Sigma {self._term(k, 0)} e = {self._residual_total(k)}$ ✓"
            for k in self.powers
        ]
        if self.powers[0]:
            lines.append(r"- With no intercept, $\Sigma e$ need not be zero.")
        elif len(self.powers) == 2:
            mean = self.total(1, 0) / self.n
            height = self.answers.fraction(self._predicted(mean))
            lines.append(
                rf"- The line passes through the means: $a + b\bar{{x}} = {height} = \bar{{y}}$ ✓"
            )
        return "Check", ["", "\n".join(lines)]


def _steps_by_logarithms(pairs: Pairs, fit: Fit) -> list[Step]:
    logged, substitution, letters = _SUBSTITUTIONS[fit.model]
    x, y, a, b = letters
    columns = {"x": pairs.x, "y": pairs.y}
    original = {name: values.tolist() for name, values in columns.items() if name not in letters}
    straight = Pairs(*(np.log(v) if name in original else v for name, v in columns.items()))
    if np.ptp(straight.x) == 0:
        raise DataError("The x values are so close that their logarithms are equal: fit a line.")
    sheet = _Sheet(straight, range(2), letters)
    opening = f"Taking logarithms gives ${logged}$. " if logged else ""
    opening += f"Put {substitution}, and the curve becomes the line ${y} = {a} + {b}{x}$."
    steps = [
        ("Make it straight", [opening]),
        sheet.table(original),
        sheet.equations(),
        sheet.solved(),
    ]
    undone = [
        rf"{name.lower()} = \exp({name}) = \exp({sheet.answers.latex(value)}) "
        rf"\approx {sheet.answers.exponential(value)}"
        for name, value in zip((a, b), sheet.coefficients, strict=True)
        if name.isupper()
    ]
    if undone:
        steps.append(("Undo the logarithms", ["", *_display(*undone)]))
    return [*steps, _answer(fit), _curve_residuals(fit)]


def _curve_residuals(fit: Fit) -> Step:
    digits = _digits_to_tell_apart(fit)
    # A perfect fit leaves only the rounding of its logarithms, which is no residual.
    e = np.where(np.abs(fit.residuals) < 1e-13 * np.abs(fit.y), 0, fit.residuals).tolist()

    def row(index: int) -> list[str]:
        cells = [(fit.x[index], 15), (fit.y[index], 15), (fit.fitted[index], digits)]
        return [format_number(*cell) for cell in [*cells, (e[index], 4), (e[index] * e[index], 4)]]

    totals = ["", "", "", "", format_number(sum(value * value for value in e))]
    paragraphs = [
        r"Each is $e = y - \hat{y}$, in the original units.",
        _table(["x", "y", r"\hat{y}", "e", "e^2"], row, len(e), totals),
    ]
    if fit.linearized:
        paragraphs.append(
            r"This method makes $\Sigma (\ln y - \ln \hat{y})^2$ smallest, not $\Sigma e^2$, so "
            "a direct fit usually gives a slightly different curve. Logarithms to base 10 "
            "lead to the same $a$ and $b$ as natural ones."
        )
    return "Find the residuals", paragraphs


def _answer(fit: Fit) -> Step:
    """The fit's own equation, so that the working and print(fit) always agree."""
    latex = re.sub(r"\^(\([^)]*\)|\S+)", r"^{\1}", fit.equation)
    latex = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻ˣ]+", lambda m: f"^{{{m[0].translate(_FROM_SUPERSCRIPTS)}}}", latex)
    commands = {"ŷ": r"\hat{y}", "−": "-", "×": r" \times ", "·": r" \times "}
    for plain, command in (commands | {"ln": r"\ln", "exp": r"\exp"}).items():
        latex = latex.replace(plain, command)
    return "State the answer", ["", *_display(latex)]


def _digits_to_tell_apart(fit: Fit) -> int:
    """Enough figures of ŷ for y − ŷ to be seen in them."""
    scatter = float(np.abs(fit.residuals).max() or np.ptp(fit.y))
    size = float(np.abs(fit.y).max())
    return min(15, max(5, 4 + int(math.log10(size / scatter)))) if scatter > 1e-13 * size else 10


def _display(*formulas: str) -> Iterable[str]:
    return (f"$${formula}$$" for formula in formulas)


def _table(
    headers: list[str], row: Callable[[int], list[str]], count: int, totals: list[str]
) -> str:
    shown = range(count) if count <= _MOST_ROWS else [*range(8), None, *range(count - 3, count)]
    lines = [
        ["Row", *(f"${header}$" for header in headers)],
        ["--:"] * (len(headers) + 1),
        *(["⋮"] * (len(headers) + 1) if i is None else [str(i + 1), *row(i)] for i in shown),
        [f"**{cell}**" if cell else "" for cell in ["Sum", *totals]],
    ]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
