"""Revision problems

Use a calculator. Keep all of its digits until the last step. Then give your answer to three
significant figures or more. All the data are made up.
"""

# 08_revision.ipynb deals these questions for practice, and `lsq paper revision` prints them.
# Each draw starts from raw data, or from figures that raw data can have, so no sum is impossible.
# Each `keep` leaves out numbers on which a usual mistake would look like the right answer.
# The file imports no SciPy, which is a large download on a phone.

from itertools import combinations
from math import sqrt

from lsq_widgets.homework import (
    Choice,
    Mistake,
    Number,
    Numbers,
    Question,
    Table,
    Tolerance,
    Written,
)

# Student's t for 95%, by degrees of freedom
T_CRIT = {6: 2.447, 7: 2.365, 8: 2.306, 9: 2.262, 10: 2.228, 11: 2.201}
T_TABLE = {"df_column": "df", "t_column": r"$t_\text{crit}$ for 95%"}
T_COLUMNS = {"df_column": list(T_CRIT), "t_column": list(T_CRIT.values())}
# The values of χ² at which p is 0.95 and 0.05, by degrees of freedom
CHI2_LIMITS = {3: (0.352, 7.815), 4: (0.711, 9.488), 5: (1.145, 11.070)}

FORGOT_THE_ROOT = Mistake("forgot the square root", advice="Take the root as the last step.")
ADDED_B_X = Mistake("added bx̄ to ȳ", advice="The intercept is a = ȳ − bx̄.")
SDS_UPSIDE_DOWN = Mistake(
    "divided the standard deviations the wrong way round",
    advice="Put the standard deviation of the quantity that you predict in the numerator.",
)
LEFT_OUT_R = Mistake("left out r", advice="Multiply the ratio of the standard deviations by r.")
USED_THE_OTHER_LINE = Mistake(
    "used the line of y on x backwards", advice="To predict x, use the line of x on y."
)
FORGOT_ONE_MINUS = Mistake("forgot to subtract from 1", advice="ρ is 1 minus the fraction.")
FORGOT_THE_SIX = Mistake("left out the 6", advice="The numerator is 6Σd².")
N_MINUS_ONE = Mistake("used n − 1", advice="A line has two parameters, so use n − 2.")


def apart(*values, gap=0.06):
    return all(abs(one - other) > gap for one, other in combinations(values, 2))


def five_sums(x, y):
    return {
        "n": len(x),
        "sum_x": sum(x),
        "sum_y": sum(y),
        "sum_xy": sum(u * v for u, v in zip(x, y, strict=True)),
        "sum_x2": sum(u * u for u in x),
        "sum_y2": sum(v * v for v in y),
    }


def spread(n, sum_u, sum_v, sum_uv):
    """The pattern nΣuv − ΣuΣv, which is in the formulas for b and r."""
    return n * sum_uv - sum_u * sum_v


def r_from(n, sum_x, sum_y, sum_xy, sum_x2, sum_y2):
    under_the_root = spread(n, sum_x, sum_x, sum_x2) * spread(n, sum_y, sum_y, sum_y2)
    return spread(n, sum_x, sum_y, sum_xy) / sqrt(under_the_root) if under_the_root else 0


def deviations(values):
    return [value - sum(values) / len(values) for value in values]


def s_of(x, y):
    return round(sum(u * v for u, v in zip(deviations(x), deviations(y), strict=True)), 10)


def near_a_line(dice, x, a, b, noise):
    return [round(a + b * value + noise * dice.bell()) for value in x]


def whole_residuals(dice, n, largest):
    """Residuals that a least squares line can have at x = 1 to n: Σe = 0 and Σxe = 0."""
    rest = [dice.between(-largest, largest) for _ in range(n - 2)]
    second = -sum(steps * e for steps, e in enumerate(rest, 2))
    return [-second - sum(rest), second, *rest]


def sum_d2(ranks, others):
    return sum((one - other) ** 2 for one, other in zip(ranks, others, strict=True))


def shortcut(total, n):
    return 1 - 6 * total / (n * (n * n - 1))


def as_sum(values):
    return " + ".join(f"({value:g})" if value < 0 else f"{value:g}" for value in values)


def squared_differences(ranks, others):
    return as_sum((one - other) ** 2 for one, other in zip(ranks, others, strict=True))


# Regression lines


def draw_marks(dice):
    x = sorted(dice.sample(range(4, 19), 5))
    y = near_a_line(dice, x, dice.between(3, 7), 0.7, 2)
    # Whole means keep the arithmetic short.
    x[-1] += -sum(x) % 5
    y[2] -= sum(y) % 5
    return {"x": x, "y": y}


def marks_are_clear(x, y):
    if not (0.6 < r_from(**five_sums(x, y)) < 0.93 and max(x + y) <= 20 and min(y) > 0):
        return False
    b_yx, b_xy = s_of(x, y) / s_of(x, x), s_of(x, y) / s_of(y, y)
    return apart(b_yx, b_xy, 1 / b_yx, 1 / b_xy) and sum(x) != sum(y)


both_lines = Question(
    "Five students have these marks out of 20, in theory ($x$) and in practical work ($y$).",
    title="Both regression equations",
    draw=draw_marks,
    keep=marks_are_clear,
    table={"x": "$x$", "y": "$y$"},
    parts=[
        Numbers(
            {"x_mean": "x̄", "y_mean": "ȳ"},
            "Find the two means.",
            right=lambda x, y: (sum(x) / 5, sum(y) / 5),
            mistakes={"gave the sum, and not the mean": lambda x, y: (sum(x), sum(y))},
            numbers={"sum_x": lambda x: sum(x), "sum_y": lambda y: sum(y)},
            working=r"Divide each sum by 5: $\bar x = {sum_x}/5$ and $\bar y = {sum_y}/5$.",
        ),
        Numbers(
            {"sxx": "Sxx", "syy": "Syy", "sxy": "Sxy"},
            "Find $S_{xx}$, $S_{yy}$ and $S_{xy}$.",
            marks=3,
            right=lambda x, y: (s_of(x, x), s_of(y, y), s_of(x, y)),
            mistakes={
                "did not subtract the means first": lambda x, y: [
                    five_sums(x, y)[name] for name in ("sum_x2", "sum_y2", "sum_xy")
                ]
            },
            why="Subtract the mean from each value. Then square or multiply, and add.",
            numbers={
                "dx": lambda x: deviations(x),
                "dy": lambda y: deviations(y),
                "products": lambda x, y: as_sum(
                    u * v + 0 for u, v in zip(deviations(x), deviations(y), strict=True)
                ),
            },
            working=r"""
                Subtract the mean from each value. Check that each new list adds up to 0.

                - $x - \bar x$: {dx}
                - $y - \bar y$: {dy}

                For $S_{xx}$, square the numbers in the first list and add them. For $S_{yy}$, use
                the second list. For $S_{xy}$, multiply the two lists in pairs: {products}.
                """,
        ),
        Numbers(
            {"b_yx": "slope", "a_yx": "intercept"},
            "Find the regression equation of $y$ on $x$.",
            marks=2,
            right=lambda sxx, sxy, x_mean, y_mean: (sxy / sxx, y_mean - sxy / sxx * x_mean),
            mistakes={
                "divided by Syy": lambda syy, sxy, x_mean, y_mean: (
                    sxy / syy,
                    y_mean - sxy / syy * x_mean,
                ),
                ADDED_B_X: lambda sxx, sxy, x_mean, y_mean: (
                    sxy / sxx,
                    y_mean + sxy / sxx * x_mean,
                ),
            },
            working=r"""
                This line predicts $y$ from $x$, so divide by $S_{xx}$. The slope is
                $b_{yx} = {sxy}/{sxx}$.

                The line passes through the means, so its intercept is
                ${y_mean} - {b_yx:.5g} \times {x_mean}$. The equation is

                $$\hat y = {a_yx:.4g} + {b_yx:.4g}x$$
                """,
        ),
        Numbers(
            {"b_xy": "slope", "a_xy": "intercept"},
            "Find the regression equation of $x$ on $y$.",
            marks=2,
            right=lambda syy, sxy, x_mean, y_mean: (sxy / syy, x_mean - sxy / syy * y_mean),
            mistakes={
                USED_THE_OTHER_LINE: lambda sxx, sxy, x_mean, y_mean: (
                    sxx / sxy,
                    x_mean - sxx / sxy * y_mean,
                ),
                "did not swap the two means": lambda syy, sxy, x_mean, y_mean: (
                    sxy / syy,
                    y_mean - sxy / syy * x_mean,
                ),
            },
            working=r"""
                Do the same again, with $x$ and $y$ swapped. The slope is $b_{xy} = {sxy}/{syy}$.
                The intercept is ${x_mean} - {b_xy:.5g} \times {y_mean}$. The equation is

                $$\hat x = {a_xy:.4g} + {b_xy:.4g}y$$

                This is a different line. You cannot get it by solving the first equation for $x$.
                """,
        ),
    ],
)


def draw_equations(dice):
    x_mean, y_mean = dice.sample(range(4, 21), 2)
    p1, q1, p2, q2 = (dice.between(2, 9) for _ in range(4))
    sign, k = dice.choice(("+", 1), ("-", -1))
    c1, c2 = p1 * x_mean + k * q1 * y_mean, p2 * x_mean + k * q2 * y_mean
    return {"p1": p1, "q1": q1, "c1": c1, "p2": p2, "q2": q2, "c2": c2, "sign": sign}


def equations_are_clear(p1, q1, p2, q2):
    low, high = sorted([p1 / q1, p2 / q2])
    return 0.2 < low / high < 0.8 and apart(low, 1 / high, 1 / low, high)


def crossing(p1, q1, c1, p2, q2, c2, sign):
    x = (c1 * q2 - c2 * q1) / (p1 * q2 - p2 * q1)
    return x, (c1 - p1 * x) / q1 * (1 if sign == "+" else -1)


def coefficients(p1, q1, p2, q2, sign):
    """Of the two lines, that of y on x is the less steep."""
    low, high = sorted([p1 / q1, p2 / q2])
    return (-low, -1 / high) if sign == "+" else (low, 1 / high)


two_equations = Question(
    """
    These are the two regression lines of some data. You are not told which is which.

    Line 1: ${p1}x {sign} {q1}y = {c1}$

    Line 2: ${p2}x {sign} {q2}y = {c2}$
    """,
    title="The means and r from two equations",
    draw=draw_equations,
    keep=equations_are_clear,
    parts=[
        Numbers(
            {"x_mean": "x̄", "y_mean": "ȳ"},
            "Find the two means.",
            marks=2,
            right=crossing,
            mistakes={
                "swapped x̄ and ȳ": lambda p1, q1, c1, p2, q2, c2, sign: crossing(
                    p1, q1, c1, p2, q2, c2, sign
                )[::-1]
            },
            why="Both lines pass through the means. Solve the two equations together.",
            numbers={
                "left": lambda p1, q1, p2, q2: p1 * q2 - p2 * q1,
                "total": lambda c1, q1, c2, q2: c1 * q2 - c2 * q1,
            },
            working=r"""
                Both lines pass through $(\bar x, \bar y)$, so find the point where they cross.

                Multiply line 1 by {q2}, and line 2 by {q1}. Subtract the second from the first,
                and $y$ disappears: ${left}x = {total}$. So $x = {x_mean}$.

                Put this $x$ into line 1, to get $y = {y_mean}$. Check both numbers in line 2.
                """,
        ),
        Numbers(
            {"b_yx": "y on x", "b_xy": "x on y"},
            "Find the two regression coefficients, $b_{yx}$ and $b_{xy}$.",
            marks=2,
            right=coefficients,
            mistakes={
                Mistake(
                    "chose the wrong line for y on x",
                    advice="The product of the two coefficients cannot be more than 1.",
                ): lambda p1, q1, p2, q2, sign: [
                    1 / b for b in coefficients(p1, q1, p2, q2, sign)[::-1]
                ],
                "lost a sign when you moved a term": lambda p1, q1, p2, q2, sign: [
                    -b for b in coefficients(p1, q1, p2, q2, sign)
                ],
            },
            why="Solve one line for y, and the other line for x.",
            numbers={
                "first": lambda p1, sign: -p1 if sign == "+" else p1,
                "second": lambda q2, sign: -q2 if sign == "+" else q2,
                "product": lambda p1, q1, p2, q2: p1 * q2 / (q1 * p2),
                "decision": lambda p1, q1, p2, q2: (
                    "This is less than 1, so the guess is right."
                    if p1 * q2 < q1 * p2
                    else "This is more than 1, so the guess is wrong. Solve line 2 for y and "
                    "line 1 for x instead. In each fraction, the top and the bottom change places."
                ),
            },
            working=r"""
                Guess that line 1 is $y$ on $x$. Solve it for $y$: the slope is
                ${first}/{q1}$. Then line 2 is $x$ on $y$. Solve it for $x$: the slope is
                ${second}/{p2}$.

                Now test the guess. The product of the slopes is $r^2$, so it cannot be more
                than 1. Here it is {product:.3g}. {decision}
                """,
        ),
        Number(
            "r",
            "Find $r$.",
            right=lambda b_yx, b_xy: sqrt(b_yx * b_xy) * (1 if b_yx > 0 else -1),
            mistakes={
                FORGOT_THE_ROOT: lambda b_yx, b_xy: b_yx * b_xy,
                Mistake(
                    "gave r the wrong sign", advice="r has the same sign as the coefficients."
                ): lambda b_yx, b_xy: sqrt(b_yx * b_xy) * (-1 if b_yx > 0 else 1),
            },
            working=r"""
                $r^2 = ({b_yx:.4g}) \times ({b_xy:.4g})$. Take the square root. A calculator always
                gives the positive root, so you must choose the sign: $r$ has the same sign as the
                two coefficients.
                """,
        ),
    ],
)

line_from_summary = Question(
    r"""
    For a group of farms, $x$ is the rainfall in cm, and $y$ is the wheat harvest in bags per
    hectare. The correlation is $r = {r}$.

    | | $x$ | $y$ |
    |:--|--:|--:|
    | Mean | {x_mean} | {y_mean} |
    | Standard deviation | {s_x} | {s_y} |
    """,
    title="A line from means, standard deviations and r",
    draw=lambda dice: {
        "x_mean": (mean := dice.between(40, 60)),
        "y_mean": dice.between(55, 80),
        "s_x": dice.choice(5, 8, 10),
        "s_y": dice.between(4, 12),
        "r": dice.between(10, 17) / 20,
        "at": mean + dice.choice(-1, 1) * dice.between(3, 9),
    },
    keep=lambda r, s_x, s_y: apart(r * s_y / s_x, r * s_x / s_y, s_y / s_x),
    parts=[
        Number(
            "b",
            "Find the slope $b$ of the line of $y$ on $x$.",
            right=lambda r, s_x, s_y: r * s_y / s_x,
            mistakes={
                SDS_UPSIDE_DOWN: lambda r, s_x, s_y: r * s_x / s_y,
                LEFT_OUT_R: lambda s_x, s_y: s_y / s_x,
            },
            working=r"""
                A slope is in units of $y$ for each unit of $x$. So $s_y$ is the numerator:

                $$b = r\,\frac{s_y}{s_x} = {r} \times \frac{{s_y}}{{s_x}}$$
                """,
        ),
        Number(
            "a",
            "Find its intercept $a$.",
            right=lambda b, x_mean, y_mean: round(y_mean - b * x_mean, 10),
            mistakes={ADDED_B_X: lambda b, x_mean, y_mean: y_mean + b * x_mean},
            working=r"""
                The line passes through the means, so $a = \bar y - b\bar x$. This is
                ${y_mean} - {b} \times {x_mean}$.
                """,
        ),
        Number(
            "harvest",
            "Predict the harvest for {at} cm of rain.",
            label="ŷ",
            unit="bags per hectare",
            right=lambda a, b, at: a + b * at,
            mistakes={"swapped a and b": lambda a, b, at: b + a * at},
            why="Put the rainfall into ŷ = a + bx.",
            working=r"""
                $\hat y = {a} + {b} \times {at}$. Check your answer: $r$ is positive. So for more
                rain than {x_mean} cm, the line must predict more than {y_mean} bags. For less rain,
                it must predict fewer.
                """,
        ),
    ],
)

predict_x = Question(
    """
    For some hill towns, $x$ is the height above the sea. It has mean {x_mean} m and standard
    deviation {s_x} m. The temperature $y$ has mean {y_mean} °C and standard deviation {s_y} °C. The
    correlation is $r = {r}$. Another town in these hills has a temperature of {at} °C.
    """,
    title="Choosing the right line",
    draw=lambda dice: {
        "x_mean": 100 * dice.between(12, 18),
        "s_x": dice.choice(240, 300, 360),
        "y_mean": (mean := dice.between(15, 20)),
        "s_y": dice.choice(2, 2.5, 3),
        "r": -dice.between(13, 18) / 20,
        "at": mean + dice.choice(-3, -2, 2, 3),
    },
    parts=[
        Choice(
            "line",
            "Which line should you use to estimate that town's height?",
            label="Choice",
            options=["The line of $y$ on $x$.", "The line of $x$ on $y$.", "Either line."],
            right="B",
            mistakes={
                "A": "chose the line that predicts the temperature",
                "C": Mistake(
                    "thought that the two lines are the same",
                    advice="They are the same only when r is 1 or −1.",
                ),
            },
            working="We know $y$, and want $x$. The line of $x$ on $y$ predicts $x$ from $y$.",
        ),
        Number(
            "slope",
            "Find the regression coefficient of that line.",
            unit="m per °C",
            right=lambda r, s_x, s_y: r * s_x / s_y,
            mistakes={
                SDS_UPSIDE_DOWN: lambda r, s_x, s_y: r * s_y / s_x,
                USED_THE_OTHER_LINE: lambda r, s_x, s_y: s_x / (r * s_y),
                LEFT_OUT_R: lambda s_x, s_y: s_x / s_y,
            },
            working=r"""
                We predict $x$, so $s_x$ is the numerator:

                $$b_{xy} = r\,\frac{s_x}{s_y} = {r} \times \frac{{s_x}}{{s_y}}$$
                """,
        ),
        Number(
            "height",
            "Estimate the height of the town.",
            marks=2,
            unit="m",
            right=lambda slope, x_mean, y_mean, at: x_mean + slope * (at - y_mean),
            mistakes={
                "did not subtract ȳ": lambda slope, x_mean, at: x_mean + slope * at,
                "lost a minus sign": lambda slope, x_mean, y_mean, at: (
                    x_mean - slope * (at - y_mean)
                ),
            },
            working=r"""
                Start at the mean height, and add the change $b_{xy}(y - \bar y)$:

                $$\hat x = {x_mean} + ({slope})({at} - {y_mean})$$

                Check your answer: a colder town should be higher, and a warmer town lower.
                """,
        ),
    ],
)


def draw_deliveries(dice):
    x = [dice.between(1, 12) for _ in range(dice.choice(8, 10))]
    y = near_a_line(dice, x, dice.between(8, 14), dice.decimal(2, 3.5), 3)
    return {**five_sums(x, y), "at": x[0], "seen": y[0]}


def deliveries_are_clear(n, sum_x, sum_y, sum_xy, sum_x2, at, seen):
    if spread(n, sum_x, sum_x, sum_x2) < 5 * n * n:
        return False
    b = spread(n, sum_x, sum_y, sum_xy) / spread(n, sum_x, sum_x, sum_x2)
    a = (sum_y - b * sum_x) / n
    return a > 4 and abs(seen - a - b * at) > 1


line_from_sums = Question(
    r"""
    A shop records the distance $x$ (km) and the time $y$ (minutes) of {n} deliveries.

    $\sum x = {sum_x}$, $\sum y = {sum_y}$, $\sum xy = {sum_xy}$, $\sum x^2 = {sum_x2}$
    """,
    title="A line from sums, and a residual",
    draw=draw_deliveries,
    keep=deliveries_are_clear,
    parts=[
        Number(
            "b",
            r"Find the slope of the least squares line $\hat y = a + bx$.",
            marks=2,
            right=lambda n, sum_x, sum_y, sum_xy, sum_x2: (
                spread(n, sum_x, sum_y, sum_xy) / spread(n, sum_x, sum_x, sum_x2)
            ),
            mistakes={
                "used Σxy/Σx², which is for a line with no intercept": lambda sum_xy, sum_x2: (
                    sum_xy / sum_x2
                )
            },
            why="Find nΣxy − ΣxΣy, and divide it by nΣx² − (Σx)².",
            working=r"""
                $$b = \frac{n\sum xy - \sum x\sum y}{n\sum x^2 - (\sum x)^2}$$

                - Numerator: ${n} \times {sum_xy} - {sum_x} \times {sum_y}$
                - Denominator: ${n} \times {sum_x2} - {sum_x}^2$

                The slope is the predicted extra time, in minutes, for each extra km.
                """,
        ),
        Number(
            "a",
            "Find its intercept.",
            right=lambda b, n, sum_x, sum_y: (sum_y - b * sum_x) / n,
            mistakes={
                ADDED_B_X: lambda b, n, sum_x, sum_y: (sum_y + b * sum_x) / n,
                "used sums in place of means": lambda b, sum_x, sum_y: sum_y - b * sum_x,
            },
            numbers={"x_mean": lambda n, sum_x: sum_x / n, "y_mean": lambda n, sum_y: sum_y / n},
            working=r"""
                Divide the sums by {n} to get the means. Then $a = \bar y - b\bar x$, which is
                ${y_mean} - {b} \times {x_mean}$.
                """,
        ),
        Number(
            "residual",
            "One delivery of {at} km took {seen} minutes. Find its residual.",
            marks=2,
            unit="minutes",
            right=lambda a, b, at, seen: seen - (a + b * at),
            within=Tolerance(absolute=0.05),
            mistakes={
                Mistake(
                    "subtracted the wrong way round", advice="A residual is observed − predicted."
                ): lambda a, b, at, seen: a + b * at - seen,
                "gave the prediction": lambda a, b, at: a + b * at,
            },
            working=r"""
                A residual is the observed time minus the predicted time:

                $$e = {seen} - ({a:.5g} + {b:.5g} \times {at})$$

                A positive residual means that the delivery was slower than the line predicts. A
                negative residual means that it was faster.
                """,
        ),
    ],
)


# Correlation


def draw_phones(dice):
    x = [dice.between(1, 6) for _ in range(dice.choice(8, 10, 12))]
    return five_sums(x, near_a_line(dice, x, 16, -dice.decimal(0.6, 1.4), 2))


def phones_are_clear(n, sum_x, sum_y, sum_xy, sum_x2, sum_y2):
    r = r_from(n, sum_x, sum_y, sum_xy, sum_x2, sum_y2)
    return -0.93 < r < -0.35 and apart(r, -0.7, gap=0.03)


r_from_sums = Question(
    r"""
    For {n} phones, $x$ is the age of the battery in years, and $y$ is the number of hours for which
    it lasts.

    $\sum x = {sum_x}$, $\sum y = {sum_y}$, $\sum xy = {sum_xy}$,
    $\sum x^2 = {sum_x2}$, $\sum y^2 = {sum_y2}$
    """,
    title="r from given sums",
    draw=draw_phones,
    keep=phones_are_clear,
    parts=[
        Numbers(
            {"top": "nΣxy − ΣxΣy", "of_x": "nΣx² − (Σx)²", "of_y": "nΣy² − (Σy)²"},
            "Find the three parts of the formula for $r$.",
            marks=3,
            right=lambda n, sum_x, sum_y, sum_xy, sum_x2, sum_y2: (
                spread(n, sum_x, sum_y, sum_xy),
                spread(n, sum_x, sum_x, sum_x2),
                spread(n, sum_y, sum_y, sum_y2),
            ),
            mistakes={
                "forgot to multiply by n": lambda sum_x, sum_y, sum_xy, sum_x2, sum_y2: (
                    sum_xy - sum_x * sum_y,
                    sum_x2 - sum_x**2,
                    sum_y2 - sum_y**2,
                )
            },
            working=r"""
                - ${n} \times {sum_xy} - {sum_x} \times {sum_y}$
                - ${n} \times {sum_x2} - {sum_x}^2$
                - ${n} \times {sum_y2} - {sum_y}^2$

                The first number gives the sign of $r$. The other two can never be negative.
                """,
        ),
        Number(
            "r",
            "Find $r$.",
            right=lambda top, of_x, of_y: top / sqrt(of_x * of_y),
            mistakes={
                FORGOT_THE_ROOT: lambda top, of_x, of_y: top / (of_x * of_y),
                "lost the minus sign": lambda top, of_x, of_y: -top / sqrt(of_x * of_y),
            },
            working=r"""
                $$r = \frac{{top}}{\sqrt{{of_x} \times {of_y}}}$$

                Check that your answer is between −1 and 1.
                """,
        ),
        Choice(
            "strength",
            "Describe the correlation. Call it strong if its size is above 0.7.",
            label="Choice",
            options=["Strong and negative.", "Moderate and negative.", "Weak, as $r$ is below 0."],
            right=lambda r: "A" if r < -0.7 else "B",
            mistakes={"C": "thought that a negative r is always weak"},
            why="Compare r, without its sign, with 0.3 and 0.7.",
            working="""
                The sign gives only the direction: older batteries tend to last a shorter time. For
                the strength, ignore the sign. From 0.3 to 0.7 is moderate, and above 0.7 is strong.
                """,
        ),
    ],
)


def draw_miscopied(dice):
    x = [dice.between(3, 12) for _ in range(dice.choice(10, 12, 15))]
    y = near_a_line(dice, x, 4, 0.9, 2)
    bad_x, bad_y = dice.between(3, 12), dice.between(5, 16)
    pairs = {"good_x": x[0], "good_y": y[0], "bad_x": bad_x, "bad_y": bad_y}
    copied = five_sums([bad_x, *x[1:]], [bad_y, *y[1:]])
    return {**copied, **pairs, "true_r": r_from(**five_sums(x, y)), "copied_r": r_from(**copied)}


def changed_sums(sums, remove=None, add=None):
    """Σx, Σy, Σxy, Σx² and Σy², with one pair taken out and another put in."""
    out, into = ([x, y, x * y, x * x, y * y] for x, y in (remove or (0, 0), add or (0, 0)))
    return [total - old + new for total, old, new in zip(sums, out, into, strict=True)]


miscopied_pair = Question(
    r"""
    A student found these sums for {n} plants, with age $x$ (weeks) and height $y$ (cm).

    $\sum x = {sum_x}$, $\sum y = {sum_y}$, $\sum xy = {sum_xy}$,
    $\sum x^2 = {sum_x2}$, $\sum y^2 = {sum_y2}$

    Later she saw that she had copied one pair as ({bad_x}, {bad_y}). The correct pair is
    ({good_x}, {good_y}).
    """,
    title="A pair that was copied wrongly",
    draw=draw_miscopied,
    keep=lambda good_x, good_y, bad_x, bad_y, true_r, copied_r: (
        apart(good_x, bad_x)
        and apart(good_y, bad_y)
        and apart(good_x * good_y, bad_x * bad_y)
        and apart(true_r, copied_r)
        and 0.5 < true_r < 0.95
    ),
    parts=[
        Numbers(
            {"new_x": "Σx", "new_y": "Σy", "new_xy": "Σxy", "new_x2": "Σx²", "new_y2": "Σy²"},
            "Find the correct sums.",
            marks=5,
            right=lambda sum_x, sum_y, sum_xy, sum_x2, sum_y2, good_x, good_y, bad_x, bad_y: (
                changed_sums(
                    [sum_x, sum_y, sum_xy, sum_x2, sum_y2], (bad_x, bad_y), (good_x, good_y)
                )
            ),
            mistakes={
                "added the correct pair, but left the wrong pair in": (
                    lambda sum_x, sum_y, sum_xy, sum_x2, sum_y2, good_x, good_y: changed_sums(
                        [sum_x, sum_y, sum_xy, sum_x2, sum_y2], add=(good_x, good_y)
                    )
                ),
                "took out the wrong pair, but did not add the correct pair": (
                    lambda sum_x, sum_y, sum_xy, sum_x2, sum_y2, bad_x, bad_y: changed_sums(
                        [sum_x, sum_y, sum_xy, sum_x2, sum_y2], remove=(bad_x, bad_y)
                    )
                ),
            },
            why="In Σxy, subtract the wrong xy and add the correct xy. Do this for each sum.",
            working=r"""
                In each sum, subtract the wrong pair's term. Then add the correct pair's term. The
                number of pairs is still {n}.

                - $\sum x = {sum_x} - {bad_x} + {good_x}$
                - $\sum y = {sum_y} - {bad_y} + {good_y}$
                - $\sum xy = {sum_xy} - {bad_x} \times {bad_y} + {good_x} \times {good_y}$
                - $\sum x^2 = {sum_x2} - {bad_x}^2 + {good_x}^2$
                - $\sum y^2 = {sum_y2} - {bad_y}^2 + {good_y}^2$
                """,
        ),
        Number(
            "r",
            "Find the correct $r$.",
            marks=2,
            right=lambda n, new_x, new_y, new_xy, new_x2, new_y2: r_from(
                n, new_x, new_y, new_xy, new_x2, new_y2
            ),
            mistakes={"used the old sums": lambda copied_r: copied_r},
            why="Put the new sums into the formula for r. The number of pairs has not changed.",
            working=r"""
                Use the new sums in the usual formula.

                - Numerator: ${n} \times {new_xy} - {new_x} \times {new_y}$
                - For $x$: ${n} \times {new_x2} - {new_x}^2$
                - For $y$: ${n} \times {new_y2} - {new_y}^2$

                Multiply the last two results, and take the square root. Divide the numerator by
                it. The old sums gave {copied_r:.2f}, so one wrong pair can matter.
                """,
        ),
    ],
)


def draw_covariance(dice):
    s_x, s_y = dice.between(3, 7), dice.between(8, 15)
    covariance = round(dice.decimal(0.45, 0.88, 2) * s_x * s_y)
    return {"var_x": s_x**2, "var_y": s_y**2, "covariance": covariance}


from_covariance = Question(
    """
    Over one summer, $x$ is the highest temperature of the day (°C), and $y$ is the electricity
    that a hostel uses (kWh). The variance of $x$ is {var_x}, the variance of $y$ is {var_y}, and
    their covariance is {covariance}.
    """,
    title="r from the covariance",
    draw=draw_covariance,
    parts=[
        Number(
            "r",
            "Find $r$.",
            marks=2,
            right=lambda covariance, var_x, var_y: covariance / sqrt(var_x * var_y),
            mistakes={
                Mistake(
                    "divided by the variances", advice="Take their square roots first."
                ): lambda covariance, var_x, var_y: covariance / (var_x * var_y)
            },
            numbers={"s_x": lambda var_x: sqrt(var_x), "s_y": lambda var_y: sqrt(var_y)},
            working=r"""
                A standard deviation is the square root of a variance. So $s_x = {s_x}$ and
                $s_y = {s_y}$. Divide the covariance by both:

                $$r = \frac{{covariance}}{{s_x} \times {s_y}}$$
                """,
        ),
        Number(
            "unexplained",
            "What percentage of the variation in $y$ does the regression line **not** explain?",
            label="Not explained",
            marks=2,
            unit="%",
            right=lambda r: 100 * (1 - r * r),
            within=Tolerance(absolute=0.5),
            mistakes={
                "used r in place of r²": lambda r: 100 * (1 - r),
                "gave the part that the line does explain": lambda r: 100 * r * r,
            },
            working=r"""
                The line explains the fraction $r^2$, the coefficient of determination. The rest is
                $1 - {r:.4g}^2$. Multiply this by 100 to get a percentage.
                """,
        ),
    ],
    keep=lambda covariance, var_x, var_y: apart(
        1 - (r := covariance / sqrt(var_x * var_y)), 1 - r * r, r * r, gap=0.03
    ),
)


def draw_judges(dice):
    def ranking():
        scores = [place + 1.7 * dice.bell() for place in quality]
        return [rank + 1 for rank in map(sorted(range(7), key=scores.__getitem__).index, range(7))]

    quality = dice.sample(range(7), 7)
    return {"p": ranking(), "q": ranking(), "r": ranking()}


def judges_totals(p, q, r):
    return sum_d2(p, q), sum_d2(p, r), sum_d2(q, r)


three_judges = Question(
    "Three judges, P, Q and R, rank seven singers. Each judge gives rank 1 to the best singer.",
    title="Three judges",
    draw=draw_judges,
    keep=lambda p, q, r: apart(0, 2, 4, 28, 56, *judges_totals(p, q, r)),
    numbers={"singer": [1, 2, 3, 4, 5, 6, 7]},
    table={"singer": "Singer", "p": "P", "q": "Q", "r": "R"},
    parts=[
        Numbers(
            {"d_pq": "P and Q", "d_pr": "P and R", "d_qr": "Q and R"},
            r"Find $\sum d^2$ for each pair of judges.",
            marks=3,
            right=judges_totals,
            mistakes={
                "added the differences without squaring them": lambda p, q, r: [
                    sum(abs(u - v) for u, v in zip(one, other, strict=True))
                    for one, other in combinations([p, q, r], 2)
                ]
            },
            why="For each singer, subtract one rank from the other, and square. Then add.",
            numbers={
                "pq": lambda p, q: squared_differences(p, q),
                "pr": lambda p, r: squared_differences(p, r),
                "qr": lambda q, r: squared_differences(q, r),
            },
            working="""
                The numbers are ranks already. Take two judges at a time. For each singer, square
                the difference between the two ranks. Then add.

                - P and Q: {pq}
                - P and R: {pr}
                - Q and R: {qr}
                """,
        ),
        Numbers(
            {"rho_pq": "P and Q", "rho_pr": "P and R", "rho_qr": "Q and R"},
            r"Find Spearman's $\rho$ for each pair.",
            marks=3,
            right=lambda d_pq, d_pr, d_qr: [shortcut(d, 7) for d in (d_pq, d_pr, d_qr)],
            mistakes={
                FORGOT_ONE_MINUS: lambda d_pq, d_pr, d_qr: [d / 56 for d in (d_pq, d_pr, d_qr)],
                FORGOT_THE_SIX: lambda d_pq, d_pr, d_qr: [1 - d / 336 for d in (d_pq, d_pr, d_qr)],
            },
            why="n is the number of singers, and not the number of judges.",
            working=r"""
                There are no ties, so the shortcut is exact. $n$ is the number of singers, so
                $n(n^2 - 1) = 7 \times 48 = 336$. For P and Q,

                $$\rho = 1 - \frac{6 \times {d_pq}}{336}$$

                For the other two pairs, use {d_pr} and {d_qr} in place of {d_pq}.
                """,
        ),
        Choice(
            "closest",
            "Which two judges agree most?",
            label="Choice",
            options=["P and Q.", "P and R.", "Q and R."],
            right=lambda rho_pq, rho_pr, rho_qr: max(
                zip([rho_pq, rho_pr, rho_qr], "ABC", strict=True)
            )[1],
            why="Look for the ρ that is closest to +1.",
            working=r"""
                Choose the pair whose $\rho$ is closest to +1. This pair also has the smallest
                $\sum d^2$. A negative $\rho$ would mean that two judges tend to disagree.
                """,
        ),
    ],
)


def draw_ties(dice):
    x = dice.sample(range(4, 20), 6)
    y = near_a_line(dice, x, 2, 0.35, 1.3)
    return {"x": [*x, x[dice.between(0, 4)]], "y": [*y, dice.choice(*y)]}


def ranks_of(values, tied=0.5):
    """Equal values share the mean of their places. With tied=0, they all get the first place."""
    return [1 + sorted(values).index(v) + tied * (values.count(v) - 1) for v in values]


def ties_in(x, y):
    return [each.count(v) for each in (x, y) for v in sorted(set(each)) if each.count(v) > 1]


tied_ranks = Question(
    "Seven workers have these years of experience ($x$) and scores out of 10 for skill ($y$).",
    title="Ranks with ties",
    draw=draw_ties,
    keep=lambda x, y: (
        1 <= min(y) <= max(y) <= 10
        and max(ties_in(x, y)) == 3
        and 6 < sum_d2(ranks_of(x), ranks_of(y)) < 22
    ),
    table={"x": "$x$", "y": "$y$"},
    parts=[
        Table(
            {"x_ranks": "Rank of x", "y_ranks": "Rank of y"},
            "Rank each list. Give rank 1 to the smallest value.",
            marks=2,
            right=lambda x, y: (ranks_of(x), ranks_of(y)),
            mistakes={
                Mistake(
                    "gave tied values the lowest of their places",
                    advice="Use the mean of their places.",
                ): lambda x, y: (ranks_of(x, tied=0), ranks_of(y, tied=0)),
            },
            why="Rank 1 is the smallest. Equal values share the mean of their places.",
            numbers={"x_order": lambda x: sorted(x), "y_order": lambda y: sorted(y)},
            working="""
                First write each list in order.

                - $x$: {x_order}
                - $y$: {y_order}

                Equal values share the mean of their places. For example, places 2 and 3 both get
                rank 2.5. Check that each list of ranks adds up to 28.
                """,
        ),
        Number(
            "total",
            r"Find $\sum d^2$.",
            label="Σd²",
            right=lambda x_ranks, y_ranks: sum_d2(x_ranks, y_ranks),
            mistakes={"used the values in place of their ranks": lambda x, y: sum_d2(x, y)},
            numbers={"squares": lambda x, y: squared_differences(ranks_of(x), ranks_of(y))},
            working="Square the difference between each worker's two ranks, and add: {squares}.",
        ),
        Number(
            "correction",
            "Find $T$, the total correction for ties.",
            label="T",
            right=lambda x, y: sum(m**3 - m for m in ties_in(x, y)) / 12,
            mistakes={
                "did not divide by 12": lambda x, y: sum(m**3 - m for m in ties_in(x, y)),
                "counted the ties in y only": lambda y: sum(m**3 - m for m in ties_in([], y)) / 12,
            },
            why="Each group of m equal values, in x or in y, adds (m³ − m)/12.",
            numbers={"sizes": ties_in},
            working="""
                Look in both lists for groups of equal values. Their sizes $m$ are {sizes}. Each
                group adds $(m^3 - m)/12$. This is 0.5 for a group of 2, and 2 for a group of 3.
                """,
        ),
        Number(
            "rho",
            r"Find $\rho$ by the shortcut, with this correction.",
            label="ρ",
            right=lambda total, correction: shortcut(total + correction, 7),
            mistakes={
                "left out T": lambda total: shortcut(total, 7),
                "subtracted T": lambda total, correction: shortcut(total - correction, 7),
            },
            working=r"""
                $$\rho \approx 1 - \frac{6({total} + {correction})}{7 \times 48}$$

                This is the method that examinations ask for. With ties it is an approximation.
                """,
        ),
    ],
)


def draw_wrong_difference(dice):
    n = dice.between(8, 10)
    ranks, others = range(1, n + 1), dice.sample(range(1, n + 1), n)
    good, bad = abs(others[0] - 1), dice.between(1, n - 2)
    total = sum_d2(ranks, others) - good**2 + bad**2
    return {"n": n, "good": good, "bad": bad, "reported": round(shortcut(total, n), 3)}


wrong_difference = Question(
    r"""
    A student ranks {n} teams in two seasons, with no ties. He gets $\rho = {reported:.3f}$. Then he
    sees that he used $d = {bad}$ for one team, but the correct difference is {good}.
    """,
    title="A wrong difference of ranks",
    draw=draw_wrong_difference,
    keep=lambda good, bad, reported: good > 0 and abs(good - bad) > 1 and 0.25 < reported < 0.8,
    parts=[
        Number(
            "old_total",
            r"Find the $\sum d^2$ that he used. It is a whole number.",
            label="Old Σd²",
            marks=2,
            right=lambda n, reported: round((1 - reported) * n * (n * n - 1) / 6),
            within=Tolerance(absolute=0.1),
            mistakes={FORGOT_THE_SIX: lambda n, reported: (1 - reported) * n * (n * n - 1)},
            why="Put ρ and n into the shortcut, and solve for Σd².",
            numbers={"bottom": lambda n: n * (n * n - 1)},
            working=r"""
                Solve the shortcut for $\sum d^2$. Here $n(n^2 - 1) = {bottom}$, so

                $$\sum d^2 = \frac{(1 - {reported:.3f}) \times {bottom}}{6}$$

                His $\rho$ was rounded, so take the nearest whole number.
                """,
        ),
        Number(
            "new_total",
            r"Find the correct $\sum d^2$.",
            label="New Σd²",
            right=lambda old_total, good, bad: old_total - bad**2 + good**2,
            mistakes={
                "did not square the two differences": lambda old_total, good, bad: (
                    old_total - bad + good
                ),
                "added the wrong d² and subtracted the correct one": lambda old_total, good, bad: (
                    old_total + bad**2 - good**2
                ),
            },
            working="Take out the wrong square, and put in the correct one: "
            "${old_total} - {bad}^2 + {good}^2$.",
        ),
        Number(
            "rho",
            r"Find the correct $\rho$.",
            label="ρ",
            right=lambda new_total, n: shortcut(new_total, n),
            mistakes={FORGOT_THE_SIX: lambda new_total, n: shortcut(new_total / 6, n)},
            numbers={"bottom": lambda n: n * (n * n - 1)},
            working=r"""
                $$\rho = 1 - \frac{6 \times {new_total}}{{bottom}}$$

                Check your answer: a larger $\sum d^2$ always gives a smaller $\rho$.
                """,
        ),
    ],
)


# Tests and intervals


def t_of(r, df):
    return r * sqrt(df / (1 - r * r))


t_test = Question(
    """
    In a random sample of {n} adults, daily exercise and pulse (heartbeats per minute, at rest) have
    $r = {r:.2f}$. Test at the 5% level whether the population has a correlation, positive or
    negative. Assume that the residuals have a bell-shaped (normal) distribution.
    """,
    title="A t test for r",
    draw=lambda dice: {"n": dice.between(8, 11), "r": -dice.decimal(0.42, 0.88, 2)},
    keep=lambda n, r: apart(-t_of(r, n - 2), T_CRIT[n - 2], gap=0.1),
    numbers=T_COLUMNS,
    table=T_TABLE,
    parts=[
        Choice(
            "hypothesis",
            "What is the null hypothesis?",
            label="Choice",
            options=[
                "The sample has no correlation.",
                "The population has a correlation.",
                "The population has no correlation.",
            ],
            right="C",
            mistakes={
                "A": Mistake("chose a claim about the sample", advice="We know its r already."),
                "B": "chose the opposite of the null hypothesis",
            },
            working="""
                We know the sample's $r$ already, so the test is about the population. The null
                hypothesis says that the two quantities are not linked by a straight-line trend.
                """,
        ),
        Number(
            "t",
            "Find the test statistic $t$.",
            marks=2,
            right=lambda n, r: t_of(r, n - 2),
            mistakes={
                "used n in place of n − 2": lambda n, r: t_of(r, n),
                N_MINUS_ONE: lambda n, r: t_of(r, n - 1),
                Mistake("lost the minus sign", advice="t has the same sign as r."): lambda n, r: (
                    -t_of(r, n - 2)
                ),
            },
            working=r"""
                $$t = r\sqrt{\frac{n - 2}{1 - r^2}}$$

                $$t = {r}\sqrt{\frac{{n} - 2}{1 - ({r})^2}}$$
                """,
        ),
        Number(
            "critical",
            "Find the critical value in the table.",
            label="Critical value",
            right=lambda n: T_CRIT[n - 2],
            within=Tolerance(figures=3),
            mistakes={"used df = n": lambda n: T_CRIT[n], N_MINUS_ONE: lambda n: T_CRIT[n - 1]},
            numbers={"df": lambda n: n - 2},
            working="There are {n} − 2 = {df} degrees of freedom (df).",
        ),
        Choice(
            "verdict",
            "What do you conclude?",
            label="Choice",
            options=[
                "Reject the null hypothesis. The correlation is statistically significant.",
                "Do not reject it. The sample does not give enough evidence of a correlation.",
                "The test proves that the population has no correlation.",
            ],
            right=lambda t, critical: "A" if abs(t) > critical else "B",
            mistakes={"C": "thought that a test can prove the null hypothesis"},
            why="Compare t, without its sign, with the critical value.",
            numbers={
                "size": lambda n, r: -t_of(r, n - 2),
                "decision": lambda n, r: (
                    "The size of t is larger, so p < 0.05. This is evidence that adults who "
                    "exercise more tend to have a lower pulse. It does not show the cause."
                    if -t_of(r, n - 2) > T_CRIT[n - 2]
                    else "The size of t is smaller, so p > 0.05. The population may have a "
                    "correlation, but this sample is not enough to show it."
                ),
            },
            working="Ignore the sign of $t$, and compare {size:.3g} with {critical}. {decision}",
        ),
    ],
)


def draw_fertiliser(dice):
    n = dice.between(8, 11)
    return {
        "n": n,
        "b": dice.decimal(0.3, 1.6, 2),
        "sse": (n - 2) * dice.between(5, 20) + dice.between(0, 5),
        "sxx": 10 * dice.between(6, 16),
    }


def interval_is_clear(n, b, sse, sxx):
    return apart(b, T_CRIT[n - 2] * sqrt(sse / (n - 2) / sxx), gap=0.1)


slope_interval = Question(
    """
    A line is fitted to the fertiliser $x$ (kg) and the crop $y$ (kg) of {n} small fields. Its slope
    is $b = {b:.2f}$. The sum of squared residuals is $S = {sse}$, and $S_{xx} = {sxx}$.
    """,
    title="A confidence interval for a slope",
    draw=draw_fertiliser,
    keep=interval_is_clear,
    numbers=T_COLUMNS,
    table=T_TABLE,
    parts=[
        Number(
            "s",
            "Find $s$, the estimate of the typical size of the noise.",
            unit="kg",
            right=lambda sse, n: sqrt(sse / (n - 2)),
            mistakes={
                FORGOT_THE_ROOT: lambda sse, n: sse / (n - 2),
                "divided by n in place of n − 2": lambda sse, n: sqrt(sse / n),
                N_MINUS_ONE: lambda sse, n: sqrt(sse / (n - 1)),
            },
            working=r"""
                The line has two parameters, so divide by $n - 2$:

                $$s = \sqrt{\frac{S}{n - 2}} = \sqrt{\frac{{sse}}{{n} - 2}}$$
                """,
        ),
        Number(
            "error",
            "Find the standard error of the slope.",
            label="se(b)",
            right=lambda s, sxx: s / sqrt(sxx),
            mistakes={
                "divided by Sxx, and not by its square root": lambda s, sxx: s / sxx,
                "divided by √n, as for a mean": lambda s, n: s / sqrt(n),
            },
            working=r"$$\text{se}(b) = \frac{s}{\sqrt{S_{xx}}} = \frac{{s:.4g}}{\sqrt{{sxx}}}$$",
        ),
        Numbers(
            {"low": "lower end", "high": "upper end"},
            "Find the 95% confidence interval for the slope.",
            marks=2,
            right=lambda b, n, error: (b - T_CRIT[n - 2] * error, b + T_CRIT[n - 2] * error),
            within=Tolerance(absolute=0.01),
            mistakes={
                "left out the critical value": lambda b, error: (b - error, b + error),
                Mistake(
                    "used 1.96 as the critical value", advice="With few points, use the t table."
                ): lambda b, error: (b - 1.96 * error, b + 1.96 * error),
            },
            why="Use b ± critical value × se(b), with n − 2 degrees of freedom.",
            numbers={"df": lambda n: n - 2, "critical": lambda n: T_CRIT[n - 2]},
            working=r"""
                For {df} degrees of freedom, the table gives {critical}. So the interval is

                $${b} \pm {critical} \times {error:.4g}$$
                """,
        ),
        Choice(
            "significant",
            "Is the slope statistically significant at the 5% level?",
            label="Choice",
            options=["Yes.", "No."],
            right=lambda low: "A" if low > 0 else "B",
            why="Does your interval contain 0?",
            working="""
                The interval holds the likely values of the true slope. If 0 is outside it, the
                slope is significant. If 0 is inside it, the true line may be flat. Our interval is
                from {low:.2f} to {high:.2f}.
                """,
        ),
    ],
)


def draw_spring(dice):
    n, start, step = dice.between(5, 6), dice.between(80, 150), dice.between(15, 30)
    largest, sigma = dice.choice((1, 0.5), (2, 0.2), (4, 0.2), (6, 0.2))
    fitted = [start + step * load for load in range(1, n + 1)]
    residuals = whole_residuals(dice, n, largest)
    return {
        "load": list(range(1, n + 1)),
        "y": [(value + e) / 10 for value, e in zip(fitted, residuals, strict=True)],
        "fitted": [value / 10 for value in fitted],
        "sigma": sigma,
    }


def residuals_of(y, fitted):
    return [round(seen - value, 1) for seen, value in zip(y, fitted, strict=True)]


def chi_squared(y, fitted, sigma):
    return round(sum((e / sigma) ** 2 for e in residuals_of(y, fitted)), 10)


def spring_is_clear(y, fitted, sigma):
    chi2, (low, high) = chi_squared(y, fitted, sigma), CHI2_LIMITS[len(y) - 2]
    return 0.2 < chi2 < 30 and not (0.9 * low < chi2 < 2.5 * low or 0.9 < chi2 / high < 1.1)


chi_squared_verdict = Question(
    r"""
    A student measures the length $y$ (cm) of a spring under several loads. Each length has an error
    bar of $\sigma = {sigma}$ cm. The table also gives $\hat y$, the length that her least squares
    line $a + bx$ predicts.
    """,
    title="A χ² test of a line",
    draw=draw_spring,
    keep=spring_is_clear,
    table={"load": "Load (N)", "y": "$y$ (cm)", "fitted": r"$\hat y$ (cm)"},
    parts=[
        Number(
            "chi2",
            r"Find $\chi^2$.",
            label="χ²",
            marks=2,
            right=chi_squared,
            mistakes={
                "did not divide by σ": lambda y, fitted: chi_squared(y, fitted, 1),
                Mistake(
                    "divided the squares by σ", advice="Divide by σ first, and then square."
                ): lambda y, fitted, sigma: chi_squared(y, fitted, 1) / sigma,
            },
            numbers={
                "residuals": residuals_of,
                "in_bars": lambda y, fitted, sigma: [e / sigma for e in residuals_of(y, fitted)],
            },
            working=r"""
                - Find each residual, $y - \hat y$: {residuals}.
                - Divide each residual by its error bar, {sigma}: {in_bars}.
                - Square these numbers, and add them.
                """,
        ),
        Number(
            "dof",
            r"Find the degrees of freedom, $\nu$.",
            label="ν",
            right=lambda y: len(y) - 2,
            mistakes={
                "gave the number of points": lambda y: len(y),
                N_MINUS_ONE: lambda y: len(y) - 1,
            },
            numbers={"n": lambda y: len(y)},
            working=r"There are {n} points and 2 parameters, $a$ and $b$. So $\nu = {n} - 2$.",
        ),
        Choice(
            "verdict",
            "What do you conclude? Use these critical values.\n\n"
            "| $\\nu$ | $p = 0.95$ | $p = 0.05$ |\n|--:|--:|--:|\n"
            + "\n".join(
                f"| {dof} | {low:.3f} | {high:.3f} |" for dof, (low, high) in CHI2_LIMITS.items()
            ),
            label="Choice",
            options=[
                r"$\chi^2$ is too small. The error bars may be too large.",
                r"$\chi^2$ is ordinary. The line may be right.",
                r"$\chi^2$ is too large. The line is wrong, or the error bars are too small.",
            ],
            right=lambda chi2, y: "ABC"[sum(chi2 > limit for limit in CHI2_LIMITS[len(y) - 2])],
            why="An ordinary χ² lies between the two numbers in your row of the table.",
            numbers={
                "low": lambda y: CHI2_LIMITS[len(y) - 2][0],
                "high": lambda y: CHI2_LIMITS[len(y) - 2][1],
            },
            working=r"""
                Use the row for $\nu = {dof}$. If the line and the error bars are right, $\chi^2$ is
                between {low} and {high} in 9 experiments out of 10. A value below {low} is too
                small, and a value above {high} is too large. Ours is {chi2}.
                """,
        ),
    ],
)


def p_value(t, df):
    """Two-sided, for an even df, for which Student's t distribution is a short sum."""
    cos2, term, total = df / (df + t * t), 1, 0
    for k in range(2, df + 1, 2):
        total += term
        term *= cos2 * (k - 1) / k
    return 1 - sqrt(1 - cos2) * total


def draw_regression_table(dice):
    n, se_b = 2 * dice.between(8, 15), dice.decimal(0.4, 0.8, 2)
    a, b = dice.decimal(68, 82), -dice.decimal(0.5, 2.4, 2)
    # se(a) is se(b) times the root of the mean of x².
    se_a = round(se_b * dice.decimal(6, 8), 2)
    p = p_value(b / se_b, n - 2)
    printed = {"a": a, "se_a": se_a, "t_a": a / se_a, "b": b, "se_b": se_b, "p": p}
    return {"n": n, **printed, "r2": b * b / (b * b + (n - 2) * se_b**2), "at": dice.between(3, 9)}


regression_table = Question(
    """
    For {n} students, $x$ is the number of days absent, and $y$ is the mark. A program fits a line,
    and prints $R^2 = {r2:.3f}$ and this table. *Est.* is the estimate, and *se* is its standard
    error.

    | | Est. | se | $t$ | $p$ |
    |:--|--:|--:|--:|--:|
    | Intercept | {a:.1f} | {se_a:.2f} | {t_a:.1f} | 0.000 |
    | Days | {b:.2f} | {se_b:.2f} | ? | {p:.3f} |
    """,
    title="Reading a regression table",
    draw=draw_regression_table,
    keep=lambda p, b, se_b: 0.001 < p < 0.2 and not 0.04 < p < 0.06,
    parts=[
        Number(
            "mark",
            "Predict the mark of a student who is absent for {at} days.",
            label="ŷ",
            right=lambda a, b, at: a + b * at,
            mistakes={
                "swapped the intercept and the slope": lambda a, b, at: b + a * at,
                "lost the slope's minus sign": lambda a, b, at: a - b * at,
            },
            working=r"""
                The estimates give the line. The slope is in the row *Days*.
                So $\hat y = {a} + ({b}) \times {at}$.
                """,
        ),
        Number(
            "t",
            "Find the missing $t$.",
            right=lambda b, se_b: b / se_b,
            mistakes={
                "divided the standard error by the estimate": lambda b, se_b: se_b / b,
                "lost the minus sign": lambda b, se_b: -b / se_b,
            },
            working="""
                Divide the estimate by its standard error: $t = {b}/{se_b}$. This says how many
                standard errors the slope is from 0.
                """,
        ),
        Number(
            "r",
            "Find the correlation $r$.",
            right=lambda r2: -sqrt(round(r2, 3)),
            mistakes={
                FORGOT_THE_ROOT: lambda r2: round(r2, 3),
                Mistake(
                    "gave r the wrong sign", advice="r has the same sign as the slope."
                ): lambda r2: sqrt(round(r2, 3)),
            },
            working=r"$R^2$ is $r^2$. The slope is negative, so $r = -\sqrt{{r2:.3f}}$.",
        ),
        Choice(
            "significant",
            "Is the slope statistically significant at the 5% level?",
            label="Choice",
            options=["Yes.", "No."],
            right=lambda p: "A" if p < 0.05 else "B",
            why="Use the p-value in the slope's row. It is significant if p is below 0.05.",
            working="""
                Use the slope's row, where $p = {p:.3f}$. The slope is significant only if this is
                below 0.05. The intercept's $p$ tells us nothing about the slope.
                """,
        ),
    ],
)


# Short proofs and interpretations


def draw_lost_residuals(dice):
    first, second, *rest = whole_residuals(dice, 5, 6)
    return {"e3": rest[0], "e4": rest[1], "e5": rest[2], "lost": [first, second]}


lost_residuals = Question(
    r"""
    A least squares line $\hat y = a + bx$ is fitted to five points, at $x$ = 1, 2, 3, 4, 5. The
    residuals at $x$ = 3, 4, 5 are ${e3}$, ${e4}$ and ${e5}$. The first two residuals are lost.
    """,
    title="What the residuals must obey",
    draw=draw_lost_residuals,
    keep=lambda lost, e3, e4, e5: (
        apart(0, *lost, sum(lost)) and max(map(abs, lost)) < 10 and e3 * e4 * e5 != 0
    ),
    parts=[
        Written(
            r"Start from the two normal equations. Prove that $\sum e = 0$ and $\sum xe = 0$.",
            marks=3,
            rubric="1 for e = y − a − bx; 1 for each sum, linked to its normal equation.",
            working=r"""
                A residual is $e = y - a - bx$. Add this over all $n$ points:

                $$\sum e = \sum y - (na + b\sum x)$$

                The first normal equation says that $\sum y = na + b\sum x$. So $\sum e = 0$.

                Now multiply each residual by its $x$, and add:

                $$\sum xe = \sum xy - (a\sum x + b\sum x^2)$$

                The second normal equation says that $\sum xy = a\sum x + b\sum x^2$. So
                $\sum xe = 0$.
                """,
        ),
        Numbers(
            {"e1": "e₁", "e2": "e₂"},
            "Use these two sums to find the lost residuals: $e_1$ at $x = 1$, $e_2$ at $x = 2$.",
            marks=2,
            right=lambda e3, e4, e5: (e3 + 2 * e4 + 3 * e5, -2 * e3 - 3 * e4 - 4 * e5),
            mistakes={
                "lost a sign when you moved the known residuals": lambda lost: [-e for e in lost],
                "swapped the two residuals": lambda lost: lost[::-1],
            },
            why="Write Σe = 0 and Σxe = 0 with your numbers. Solve the two equations together.",
            numbers={
                "plain": lambda e3, e4, e5: e3 + e4 + e5,
                "weighted": lambda e3, e4, e5: 3 * e3 + 4 * e4 + 5 * e5,
            },
            working=r"""
                For the three known points, the residuals add up to ${plain}$, and the products
                $xe$ add up to ${weighted}$. So

                $$e_1 + e_2 + ({plain}) = 0$$

                $$e_1 + 2e_2 + ({weighted}) = 0$$

                Subtract the first equation from the second, to find $e_2$. Then the first gives
                $e_1$. You can find any two residuals from the others in this way. That is why a
                line has $n - 2$ degrees of freedom.
                """,
        ),
    ],
)

coded_data = Question(
    r"""
    To make her numbers smaller, a student uses

    $$u = \frac{x - {x_0}}{{h}}, \quad v = \frac{y - {y_0}}{{k}}$$

    For $u$ and $v$, the correlation is {r_uv}. The line of $v$ on $u$ has slope {b_vu}.
    """,
    title="A change of origin and scale",
    draw=lambda dice: {
        "x_0": 50 * dice.between(2, 9),
        "y_0": 100 * dice.between(3, 9),
        "h": dice.choice(2, 5, 10),
        "k": dice.choice(4, 20, 25, 50),
        "r_uv": dice.decimal(0.55, 0.95, 2),
        "b_vu": dice.decimal(0.6, 1.8),
    },
    keep=lambda h, k, b_vu: k > h and b_vu != 1,
    parts=[
        Written(
            "Prove that $x$ and $y$ have the same correlation as $u$ and $v$.",
            marks=3,
            rubric="1 for the deviations; 1 for the three sums S; 1 for cancelling the scales.",
            working=r"""
                We have $x = {x_0} + {h}u$, so $\bar x = {x_0} + {h}\bar u$. Subtract, and the
                {x_0} disappears: $x - \bar x = {h}(u - \bar u)$. In the same way,
                $y - \bar y = {k}(v - \bar v)$.

                So $S_{xx} = {h}^2 S_{uu}$, $S_{yy} = {k}^2 S_{vv}$ and
                $S_{xy} = {h} \times {k}\,S_{uv}$. Put these into the formula for $r$:

                $$r = \frac{{h} \times {k}\,S_{uv}}{{h} \times {k}\sqrt{S_{uu}S_{vv}}}$$

                The numbers cancel. What is left is the correlation of $u$ and $v$.
                """,
        ),
        Number(
            "b",
            "Find the slope of the line of $y$ on $x$.",
            marks=2,
            right=lambda b_vu, h, k: b_vu * k / h,
            mistakes={
                Mistake(
                    "kept the same slope", advice="Unlike r, a slope has units."
                ): lambda b_vu: b_vu,
                "divided the two scales the wrong way round": lambda b_vu, h, k: b_vu * h / k,
            },
            working=r"""
                Unlike $r$, a slope has units, so it changes. When $u$ rises by 1, $x$ rises by {h}.
                Then $v$ rises by {b_vu}, so $y$ rises by ${k} \times {b_vu}$. Divide the rise in
                $y$ by the rise in $x$:

                $$b = \frac{{k} \times {b_vu}}{{h}}$$
                """,
        ),
    ],
)


def draw_reports(dice):
    def pair(low, high):
        first = dice.between(11, 19) / 10
        return first, round(dice.decimal(low, high, 2) / first, 1)

    sign = dice.choice(1, -1)
    possible, too_large, mixed = pair(0.35, 0.75), pair(1.2, 1.8), pair(0.35, 0.75)
    reports = [[sign * b for b in possible], [sign * b for b in too_large], [mixed[0], -mixed[1]]]
    b_yx, b_xy = zip(*dice.sample(reports, 3), strict=True)
    return {"b_yx": list(b_yx), "b_xy": list(b_xy)}


def products_of(b_yx, b_xy):
    return [one * other for one, other in zip(b_yx, b_xy, strict=True)]


def possible_report(b_yx, b_xy):
    return next(place for place, r2 in enumerate(products_of(b_yx, b_xy)) if 0 < r2 <= 1)


def ratio_of_spreads(b_yx, b_xy):
    place = possible_report(b_yx, b_xy)
    return sqrt(b_yx[place] / b_xy[place])


possible_coefficients = Question(
    "Three students report their two regression coefficients. Only one report can be right.",
    title="Which report is possible?",
    draw=draw_reports,
    numbers={"student": [1, 2, 3]},
    table={"student": "Student", "b_yx": "$b_{yx}$", "b_xy": "$b_{xy}$"},
    parts=[
        Written(
            r"Prove that $b_{yx}\,b_{xy} = r^2$.",
            marks=2,
            rubric="1 for the formulas of both coefficients; 1 for recognising r² in the product.",
            working=r"""
                Write the formula for each coefficient, and multiply:

                $$\frac{S_{xy}}{S_{xx}} \times \frac{S_{xy}}{S_{yy}}
                = \frac{S_{xy}^2}{S_{xx}S_{yy}}$$

                The right side is the square of $r = S_{xy}/\sqrt{S_{xx}S_{yy}}$.
                """,
        ),
        Choice(
            "possible",
            "Whose report can be right?",
            label="Choice",
            options=["Student 1.", "Student 2.", "Student 3."],
            right=lambda b_yx, b_xy: "ABC"[possible_report(b_yx, b_xy)],
            why="Multiply each student's two numbers. The result is r², so it must be from 0 to 1.",
            numbers={"products": products_of},
            working="""
                The three products are {products}. Each should be $r^2$. A square cannot be
                negative, and $r^2$ cannot be more than 1. Only one product passes both tests.
                """,
        ),
        Number(
            "ratio",
            "For that report, find $s_y/s_x$.",
            label="Ratio",
            marks=2,
            right=ratio_of_spreads,
            mistakes={
                FORGOT_THE_ROOT: lambda b_yx, b_xy: ratio_of_spreads(b_yx, b_xy) ** 2,
                "found sx/sy": lambda b_yx, b_xy: 1 / ratio_of_spreads(b_yx, b_xy),
            },
            why="Write each coefficient with r, sx and sy. Then divide one by the other.",
            numbers={
                "top": lambda b_yx, b_xy: b_yx[possible_report(b_yx, b_xy)],
                "bottom": lambda b_yx, b_xy: b_xy[possible_report(b_yx, b_xy)],
            },
            working=r"""
                We know that $b_{yx} = r\,s_y/s_x$ and $b_{xy} = r\,s_x/s_y$. Divide the first by
                the second, and $r$ cancels. This leaves $(s_y/s_x)^2$, so

                $$\frac{s_y}{s_x} = \sqrt{\frac{{top}}{{bottom}}}$$
                """,
        ),
    ],
)

second_match = Question(
    """
    Some archers shoot arrows at a target, in two matches. In each match, the scores have mean
    {mean} and standard deviation {sd}. The correlation between the matches is $r = {r}$. The coach
    praises the archers who scored {first} in the first match. Most of them score less in the
    second. The coach says: "Praise makes people worse."
    """,
    title="Does praise make people worse?",
    draw=lambda dice: {
        "mean": (mean := 10 * dice.between(22, 28)),
        "sd": (sd := dice.choice(12, 16, 20)),
        "r": dice.choice(0.4, 0.45, 0.55, 0.6, 0.65, 0.7, 0.75),
        "first": mean + round(sd * dice.choice(1.5, 1.75, 2)),
    },
    parts=[
        Number(
            "second",
            "Use the regression line to predict the praised archers' mean in the second match.",
            label="ŷ",
            marks=2,
            right=lambda mean, r, first: mean + r * (first - mean),
            mistakes={
                "predicted the same score again": lambda first: first,
                Mistake(
                    "multiplied the whole score by r",
                    advice="Multiply only its distance from the mean.",
                ): lambda r, first: r * first,
            },
            working=r"""
                The two standard deviations are equal, so the slope is just $r$. Start at the mean,
                and add $r$ times the distance from the mean:

                $$\hat y = {mean} + {r}({first} - {mean})$$
                """,
        ),
        Written(
            "Do these scores show that the coach is right? How could he test his idea?",
            marks=3,
            rubric="1 for regression towards the mean; 1 for the part that luck plays; "
            "1 for an experiment that gives praise at random.",
            working="""
                No. This is **regression towards the mean**. A very high score usually needs both
                skill and good luck. The skill stays for the second match, but the luck does not.
                So we expect lower scores even with no praise.

                He could do an experiment: praise half of the best archers, chosen at random. Then
                compare the two halves in the second match.
                """,
        ),
    ],
)

clinics = Question(
    r"""
    In a survey of towns, $x$ is the number of doctors, and $y$ is the number of people who are ill
    in one week. The towns have from {fewest} to {most} doctors. The least squares line is
    $\hat y = {a} + {b}x$, with $r = {r}$.
    """,
    title="What a line does not tell you",
    draw=lambda dice: {
        "fewest": dice.between(3, 8),
        "most": dice.between(40, 60),
        "a": 5 * dice.between(8, 18),
        "b": dice.between(22, 38),
        "r": dice.decimal(0.8, 0.93, 2),
        "more": dice.between(4, 12),
        "far": 50 * dice.between(8, 16),
    },
    parts=[
        Number(
            "difference",
            "One town has {more} more doctors than another. How many more ill people does the line "
            "predict for the town with more doctors?",
            label="Difference",
            right=lambda b, more: b * more,
            mistakes={
                Mistake(
                    "added the intercept", advice="It is in both predictions, so it cancels."
                ): lambda a, b, more: a + b * more,
                "used r in place of the slope": lambda r, more: r * more,
            },
            working=r"""
                The slope is the predicted difference in $y$ for one more unit of $x$. So the answer
                is ${b} \times {more}$. The intercept is in both predictions, so it cancels.
                """,
        ),
        Written(
            'A newspaper says: "Doctors make people ill." Give a better explanation.',
            marks=2,
            rubric="1 for saying that correlation does not prove a cause; 1 for a confounder such "
            "as the size of the town, or for illness attracting doctors.",
            working="""
                A correlation does not prove a cause. The size of the town is a **confounder**: a
                larger town has more doctors, and it also has more ill people. It is fairer to
                compare doctors per 1,000 people with ill people per 1,000 people.
                """,
        ),
        Written(
            "Should you use this line for a city with {far} doctors? Give a reason.",
            rubric="1 for no, because it is far outside the range of the data.",
            working="""
                No. The data stop at {most} doctors, so this is **extrapolation**. We do not know
                that the line stays straight so far away. A large $r$ does not change this.
                """,
        ),
    ],
)
