"""Pearson's r from the table of sums, and Spearman's ρ from the table of ranks."""

from collections import Counter
from fractions import Fraction

from ...data import Pairs
from ...fitting import Correlation, format_number, ranks
from ...fitting.notation import short_of_one
from .markup import MOST_ROWS, displayed, in_math, over, step, table
from .sheet import Sheet
from .writer import Writer

_RANKS = Writer(5, 30)


def pearson_steps(pairs: Pairs, found: Correlation) -> list[str]:
    sheet = Sheet(pairs, y_squared=True)
    formula = r"\frac{n\,\Sigma xy - \Sigma x\,\Sigma y}{\surd(D_x D_y)}"
    lines, values = _three_parts(sheet, "x", "y")
    opening = "The first two are the numerator and the denominator of the slope $b$:"
    return [
        sheet.table(),
        step("Write the formula", "", displayed(f"r = {formula}")),
        step("Work out its three parts", opening, displayed(*lines)),
        step("Put them together", "", displayed(f"r = {_ratio(sheet.sums, values, found)}")),
        step("Say what it means", _pearson_meaning(found.r)),
    ]


def _three_parts(sheet: Sheet, x: str, y: str) -> tuple[list[str], list[Fraction]]:
    """The numerator of r and the two numbers under its root, with the columns named `x` and `y`."""
    lines, values = [], []
    for name, u, v in [
        (rf"n\,\Sigma {x}{y} - \Sigma {x}\,\Sigma {y}", "x", "y"),
        (rf"D_x = n\,\Sigma {x}^2 - (\Sigma {x})^2", "x", "x"),
        (rf"D_y = n\,\Sigma {y}^2 - (\Sigma {y})^2", "y", "y"),
    ]:
        values.append(sheet.spread(u, v))
        lines.append(f"{name} = {sheet.written_spread(u, v)} {sheet.sums.equals(values[-1])}")
    return lines, values


def spearman_steps(pairs: Pairs, found: Correlation) -> list[str]:
    n, ranked = len(pairs), (ranks(pairs.x), ranks(pairs.y))
    sheet = Sheet(Pairs(*ranked), y_squared=True)
    d_squares = sheet.total("xx") - 2 * sheet.total("xy") + sheet.total("yy")

    def row(index: int) -> list[str]:
        u, v = (each[index] for each in ranked)
        cells = (pairs.x[index], pairs.y[index], u, v, u - v, (u - v) ** 2)
        return [format_number(cell, 15) for cell in cells]

    def shortcut(squares: Fraction) -> str:
        ratio = over(rf"6 \times {_RANKS.latex(squares)}", rf"{n} \times ({n}^2 - 1)")
        return f"1 - {ratio} {Writer(4, 6).equals(1 - 6 * squares / (n**3 - n))}"

    ties = [m for each in ranked for m in Counter(sorted(each)).values() if m > 1]
    opening = (
        f"There are $n = {n}$ pairs. Rank 1 is the smallest in both lists, and $d = R_x - R_y$."
    )
    if ties:
        opening += " Tied values share the mean of their ranks."
    if n > MOST_ROWS:
        opening += " Only some rows are shown, but the sums include them all."
    totals = ["", "", *[str(n * (n + 1) // 2)] * 2, "0", _RANKS.text(d_squares)]
    headers = ["x", "y", "R_x", "R_y", "d", "d^2"]
    ranking = step("Rank the values", opening, table(headers, row, n, totals))
    general = r"1 - \frac{6\,\Sigma d^2}{n(n^2 - 1)}"
    meaning = step("Say what it means", _spearman_meaning(found.r))
    if not ties:
        lines = displayed(rf"\rho = {general}", rf"\rho = {shortcut(d_squares)}")
        return [ranking, step("Use the shortcut", "With no ties, it is exact:", lines), meaning]

    parts, values = _three_parts(sheet, "R_x", "R_y")
    exact = displayed(*parts, rf"\rho = {_ratio(sheet.sums, values, found)}")
    correction = Fraction(sum(m**3 - m for m in ties), 12)
    added = " + ".join(over(f"{m}^3 - {m}", 12) for m in ties) + " = " if len(ties) <= 6 else ""
    corrected = displayed(
        f"T = {added}{_RANKS.latex(correction)}",
        r"1 - \frac{6\,(\Sigma d^2 + T)}{n(n^2 - 1)} = " + shortcut(d_squares + correction),
    )
    return [
        ranking,
        step("Find ρ", "It is Pearson's $r$ of the ranks, which is exact even with ties:", exact),
        step(
            "Compare the shortcut",
            "With ties, it is only an approximation:",
            displayed(f"{general} = {shortcut(d_squares)}"),
        ),
        step(
            "Compare the textbook's correction",
            r"Many examinations ask you to add $(m^3 - m)/12$ to $\Sigma d^2$ for each group of "
            "$m$ tied values. That is an approximation too:",
            corrected,
        ),
        meaning,
    ]


def _ratio(writer: Writer, values: list[Fraction], found: Correlation) -> str:
    top, left, right = values
    # A browser with no mathematics font leaves the sign of \sqrt out altogether.
    root = rf"\surd({writer.factor(left)} \times {writer.factor(right)})"
    sign = "=" if round(found.r, 4) == found.r else r"\approx"
    return f"{over(writer.latex(top), root)} {sign} {in_math(short_of_one(found.r))}"


def _pearson_meaning(r: float) -> str:
    if r == 0:
        return "There is no linear trend. That does not make $x$ and $y$ unrelated: plot them."
    return (
        f"$y$ tends to {'rise' if r > 0 else 'fall'} as $x$ rises. The least squares line accounts "
        rf"for a share $r^2 \approx {in_math(short_of_one(r * r))}$ of the variation in $y$. "
        "That does not show that one causes the other."
    )


def _spearman_meaning(rho: float) -> str:
    if rho == 0:
        return "$y$ has no tendency to rise or to fall with $x$, though they may still be related."
    how = "always goes" if abs(rho) == 1 else "tends to go"
    return f"A higher $x$ {how} with a {'higher' if rho > 0 else 'lower'} $y$, in these data."
