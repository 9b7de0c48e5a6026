"""Writing the normal equations and solving them by hand."""

from fractions import Fraction

from ...fitting.notation import written_sum
from .markup import displayed, in_math, over, step
from .sheet import Sheet


def normal_equations(sheet: Sheet) -> str:
    general, particular = [], []
    for number, u in enumerate(sheet.terms, 1):
        terms = [
            rf"{letter}\,{sheet.sum_name(u + v)}" if u + v else f"n{letter}"
            for v, letter in zip(sheet.terms, sheet.unknowns, strict=True)
        ]
        general.append(f"{sheet.sum_name(u + 'y')} = {' + '.join(terms)}")
        sums = [sheet.total(u + v) for v in sheet.terms]
        tag = number if len(sheet.terms) == 3 else None
        particular.append(_equation(sheet, sheet.total(u + "y"), sums, sheet.unknowns, tag))
    heading = "Write the normal equations" if len(general) > 1 else "Write the normal equation"
    bridge = "With the sums from the table:"
    return step(heading, "", displayed(*general), bridge, displayed(*particular))


def solved(sheet: Sheet) -> str:
    return [_solved_origin, _solved_line, _solved_parabola][len(sheet.terms) - 1](sheet)


def _equation(
    sheet: Sheet, left: Fraction, right: list[Fraction], letters: str, tag: int | None = None
) -> str:
    terms = written_sum(zip(map(sheet.sums.text, right), letters, strict=True))
    equation = in_math(f"{sheet.sums.text(left)} = {terms}")
    return equation + (rf" \qquad ({tag})" if tag else "")


def _last_coefficient(sheet: Sheet, above: Fraction, below: Fraction) -> str:
    value = sheet.coefficients[-1]
    ratio = over(sheet.sums.latex(above) if value else 0, sheet.sums.latex(below))
    return f"{ratio} {sheet.answers.result(value, after=ratio)}"


def _solved_origin(sheet: Sheet) -> str:
    slope = _last_coefficient(sheet, sheet.total("xy"), sheet.total("xx"))
    formula = r"\frac{\Sigma xy}{\Sigma x^2}"
    return step("Solve for the slope", "", displayed(f"b = {formula} = {slope}"))


def _solved_line(sheet: Sheet) -> str:
    n, x, y, a_name, b_name = sheet.n, sheet.x, sheet.y, sheet.unknowns[0], sheet.unknowns[1]
    a, b = sheet.coefficients
    sx, sy, fraction = sheet.total("x"), sheet.total("y"), sheet.answers.fraction
    formula = over(
        rf"n\,\Sigma {x}{y} - \Sigma {x}\,\Sigma {y}", rf"n\,\Sigma {x}^2 - (\Sigma {x})^2"
    )
    filled_in = over(sheet.written_spread("x", "y"), sheet.written_spread("x", "x"))
    slope = displayed(
        f"{b_name} = {formula}",
        f"{b_name} = {filled_in}",
        f"{b_name} = {_last_coefficient(sheet, sheet.spread('x', 'y'), sheet.spread('x', 'x'))}",
    )
    x_mean, y_mean = (
        rf"\bar{{{letter}}} = {over(sheet.sums.latex(total), n)} {sheet.answers.equals(total / n)}"
        for letter, total in [(x, sx), (y, sy)]
    )
    intercept = displayed(
        rf"{x_mean}, \qquad {y_mean}",
        rf"{a_name} = \bar{{{y}}} - {b_name}\bar{{{x}}}",
        rf"{a_name} = {fraction(sy / n, leading=True)} - "
        rf"{fraction(b)} \times {fraction(sx / n)} {sheet.answers.result(a)}",
    )
    bridge = f"Then the intercept, from the means and the unrounded ${b_name}$:"
    opening = f"Eliminating ${a_name}$ gives the slope:"
    return step("Solve them", opening, slope, bridge, intercept)


def _solved_parabola(sheet: Sheet) -> str:
    n, total, (a, b, c) = sheet.n, sheet.total, sheet.coefficients
    latex, f = sheet.sums.latex, sheet.sums.factor
    fraction, result = sheet.answers.fraction, sheet.answers.result
    sx, sxx, sy = f(total("x")), f(total("xx")), latex(total("y"))
    # The left side and the multiples of b and c, in equations (4) and (5).
    (r4, b4, c4), (r5, b5, c5) = (
        [sheet.spread(u, v) for v in ("y", "x", "xx")] for u in ("x", "xx")
    )
    making_5, c_term = rf"${n} \times (3) - {sxx} \times (1)$", rf"{sxx} \times {fraction(c)}"
    if total("x") == total("xxx") == 0:  # as it usually is in an examination
        for_b = over(latex(total("xy")), sxx)
        return step(
            "Solve them",
            "Two sums are zero, so (2) gives $b$ at once:",
            displayed(f"b = {for_b} {result(b, after=for_b)}"),
            f"To eliminate $a$, take {making_5}:",
            displayed(_equation(sheet, r5, [c5], "c"), f"c = {_last_coefficient(sheet, r5, c5)}"),
            "Put the unrounded $c$ into (1):",
            displayed(f"a = {over(f'{sy} - {c_term}', n)} {result(a)}"),
        )
    for_b = over(rf"{latex(r4)} - {f(c4)} \times {fraction(c)}", latex(b4))
    for_a = over(rf"{sy} - {sx} \times {fraction(b)} - {c_term}", n)
    return step(
        "Solve them",
        rf"To eliminate $a$, take ${n} \times (2) - {sx} \times (1)$ and {making_5}:",
        displayed(_equation(sheet, r4, [b4, c4], "bc", 4), _equation(sheet, r5, [b5, c5], "bc", 5)),
        rf"To eliminate $b$, take ${f(b4)} \times (5) - {f(b5)} \times (4)$:",
        displayed(f"c = {_last_coefficient(sheet, b4 * r5 - b5 * r4, b4 * c5 - b5 * c4)}"),
        "Put the unrounded $c$ into (4), and then both into (1):",
        displayed(f"b = {for_b} {result(b)}", f"a = {for_a} {result(a)}"),
    )
