"""# Homework 3: correlation and a result

First you measure how closely two things go together. Then you turn a fitted line into a result
that you could put in a lab report. This homework goes with
[Notebook 5](../notebooks/05_from_a_fit_to_a_result.ipynb),
[Lecture 26](../notebooks/06_pearsons_correlation.ipynb) and
[Lecture 27](../notebooks/07_spearmans_rank_correlation.ipynb). Allow about 90 minutes, and have
paper, a pencil and a calculator beside you.

Give r and ρ to **two decimal places**. In Problems 3 and 4, give a standard error to **two
significant figures**, and any other number to **three**. Round only at the end.
"""

from statistics import linear_regression

from lsq_widgets.homework import (
    Choice,
    Mistake,
    Question,
    Written,
    own_calibration,
    own_scores,
    standard,
)

p1 = Question(
    """
    Six students say how many hours a day they spend on their phones. Then they take a test, marked
    out of 20. (The figures are made up.)

    {table}

    Sketch the six points on paper, and write down a guess for $r$. Is it positive or negative?
    Nearer to 0, or to ±1?
    """,
    title="Pearson's r by hand",
    draw=lambda roll_number: own_scores(roll_number, "hw3")._asdict(),
    table={"x": "Hours, $x$", "y": "Mark, $y$"},
    given="""
        from lsq_widgets.homework import own_scores

        hours, marks = own_scores(ROLL_NUMBER, "hw3")
    """,
    cell_ids={"p1_more": "p1_guess_text"},
    parts=[
        standard.five_sums(
            "Make a table with the columns $x$, $y$, $xy$, $x^2$ and $y^2$. Add up each column.",
            id="p1_sums",
            marks=2,
            title="the five sums",
            topic="pearson's r",
            numbers={"xy": lambda x, y: [u * v for u, v in zip(x, y, strict=True)]},
            working="The xy column is {xy}. The five sums are Σx = {sum_x}, Σy = {sum_y}, Σxy ="
            " {sum_xy}, Σx² = {sum_x2} and Σy² = {sum_y2}.",
            solution="""
                sum_x = sum(hours)
                sum_y = sum(marks)
                sum_xy = sum(hours[i] * marks[i] for i in range(6))
                sum_x2 = sum(hours[i] ** 2 for i in range(6))
                sum_y2 = sum(marks[i] ** 2 for i in range(6))
            """,
        ),
        standard.pearson(
            r"""
            Put your sums into the formula. How close was your guess?

            $$r = \frac{n\sum xy - \sum x \sum y}
            {\sqrt{n\sum x^2 - \left(\sum x\right)^2}\,\sqrt{n\sum y^2 - \left(\sum y\right)^2}}$$
            """,
            id="p1_r",
            marks=2,
            title="Pearson's r",
            topic="pearson's r",
            working="r = (6 × {sum_xy} − {sum_x} × {sum_y}) / √((6 × {sum_x2} − {sum_x}²) × (6 "
            "× {sum_y2} − {sum_y}²)) = {r:.3f}.",
            solution="""
                top = 6 * sum_xy - sum_x * sum_y
                r = top / ((6 * sum_x2 - sum_x**2) * (6 * sum_y2 - sum_y**2)) ** 0.5
            """,
        ),
        Choice(
            "choice1",
            "A friend writes the same six times in minutes instead of hours. What is your "
            "friend's $r$?",
            id="p1_units",
            title="other units",
            topic="what r measures",
            options=[
                "Sixty times yours, since every x is sixty times as large.",
                "A sixtieth of yours, since the line is a sixtieth as steep.",
                "The same as yours, since the points keep their pattern.",
                "Nearer to 0 than yours, since the points are more spread out.",
            ],
            right="C",
            mistakes={
                "A": Mistake(
                    "took r to carry the unit of x",
                    "what r measures",
                    "The top and the bottom of r both grow sixty times.",
                ),
                "B": Mistake(
                    "took r for the slope",
                    "what r measures",
                    "The slope has units, and changes with them. r has none.",
                ),
                "D": Mistake(
                    "took a stretched axis for a looser pattern",
                    "what r measures",
                    "r compares the scatter about the line with the whole spread.",
                ),
            },
        ),
    ],
)

p2 = Question(
    "Keep the same six students, but now use only the order of their values. Two students have "
    "the same mark, so those two share the mean of their two places.",
    title="Spearman's ρ, with a tie",
    continues=p1,
    parts=[
        standard.ranks(
            "Rank the hours, and then the marks, with 1 for the smallest. Leave the students in "
            "their order: the values 30, 10, 20 have the ranks 3, 1, 2. Entry 1 is for the "
            "first student in your table.",
            id="p2_ranks",
            marks=2,
            title="the ranks",
            topic="tied ranks",
            working="The hours {x} have the ranks {x_ranks}. The marks {y} have the ranks "
            "{y_ranks}: the two equal marks share the mean of their places.",
            labels={"x_ranks": "the ranks of the hours", "y_ranks": "the ranks of the marks"},
            x_ranks="hour_ranks",
            y_ranks="mark_ranks",
            solution="""
                hour_ranks = [sorted(hours).index(x) + 1 for x in hours]
                mark_ranks = [sorted(marks).index(y) + (marks.count(y) + 1) / 2 for y in marks]
            """,
        ),
        standard.spearman(
            r"""
            Find $\rho$. It is Pearson's $r$ once more, with the ranks as $x$ and $y$.

            The shortcut from $\sum d^2$ is only approximate when there is a tie, but it earns the
            marks too, with or without the correction $T$.
            """,
            id="p2_rho",
            marks=2,
            title="Spearman's ρ",
            topic="spearman's rho",
            working="Both lists of ranks, u and v, have the mean 3.5. ρ = Σ(u − 3.5)(v − 3.5) /"
            " √(17.5 × 17) = {rho:.3f}. The shortcut gives nearly the same.",
            solution="""
                u = [rank - 3.5 for rank in hour_ranks]
                v = [rank - 3.5 for rank in mark_ranks]
                spreads = sum(p**2 for p in u) * sum(q**2 for q in v)
                rho = sum(u[i] * v[i] for i in range(6)) / spreads**0.5
            """,
        ),
        Choice(
            "choice2",
            "Somebody types an extra 0 after the largest number of hours, making it ten times too "
            "large. What happens?",
            id="p2_outlier",
            title="one wild value",
            topic="r or rho",
            options=[
                "r changes, but ρ stays just as it was.",
                "ρ changes, but r stays just as it was.",
                "Both change, since both use that student's hours.",
                "Neither changes, since neither has any units.",
            ],
            right="A",
            mistakes={
                "B": Mistake(
                    "mixed up r and ρ",
                    "r or rho",
                    "r is worked out from the values, and ρ from their ranks.",
                ),
                "C": Mistake(
                    "took ρ to depend on the size of a value",
                    "r or rho",
                    "The largest value is still the largest, so no rank moves.",
                ),
                "D": Mistake(
                    "took one wrong value for a change of unit",
                    "what r measures",
                    "A change of unit scales every value. Here one point moves away from the rest.",
                ),
            },
        ),
    ],
)


def calibration(roll_number):
    x, y, reading = own_calibration(roll_number, "hw3")
    b, a = linear_regression(x, y)
    sse = sum((v - a - b * u) ** 2 for u, v in zip(x, y, strict=True))
    return {"x": x, "y": y, "reading": reading, "fit_a": a, "fit_b": b, "sse": sse}


p3 = Question(
    r"""
    You want to measure the nitrate in a well. Your meter reads in millivolts, so you first try it
    on five solutions whose concentrations you know. (The readings are simulated.)

    {table}

    The least squares line $\hat y = a + bx$ has $a = {fit_a:.3f}$ and $b = {fit_b:.4f}$. Its sum of
    squared residuals is $S = {sse:.4f}$. The well water reads {reading} mV.

    In Python, these four numbers are `fit.a`, `fit.b`, `fit.sse` and `well_reading`.
    """,
    title="a slope and its interval",
    draw=calibration,
    table={"x": "$x$ (mg/L)", "y": "$y$ (mV)"},
    given="""
        import numpy as np

        from lsq_widgets import fit_line
        from lsq_widgets.homework import own_calibration

        nitrate, millivolts, well_reading = own_calibration(ROLL_NUMBER, "hw3")
        nitrate, millivolts = np.array([nitrate, millivolts], dtype=float)
        fit = fit_line(nitrate, millivolts)
    """,
    cell_ids={"p3_more": "p3_fit_text"},
    parts=[
        standard.slope_and_error(
            r"""
            There are no error bars, so the scatter must tell you how sure the slope is. Give the
            slope and its standard error.

            $$s^2 = \frac{S}{n - 2} \qquad \text{se}(b) = \frac{s}{\sqrt{\sum (x - \bar x)^2}}$$
            """,
            id="p3_slope",
            marks=2,
            title="the slope and its standard error",
            topic="intervals",
            working="The slope is b = {slope:.4g}. s² = S/(n − 2) = {sse:.4f}/3, and Σ(x − x̄)²"
            " = 40. So se(b) = √({sse:.4f}/3/40) = {error:.3g}.",
            unit="mV per mg/L",
            slope="slope",
            error="slope_error",
            solution="""
                slope = fit.b
                slope_error = (fit.sse / (5 - 2) / 40) ** 0.5
            """,
        ),
        standard.interval(
            r"""
            Give the two ends of the 95% interval for the slope,
            $b \pm t_\text{crit} \cdot \text{se}(b)$. First decide which row of this table is yours.

            | Degrees of freedom | Critical value for 95% |
            |---|---|
            | 2 | 4.303 |
            | 3 | 3.182 |
            | 4 | 2.776 |
            | 5 | 2.571 |
            | very many | 1.960 |
            """,
            id="p3_interval",
            marks=2,
            title="the 95% interval",
            topic="intervals",
            working="Five readings leave 3 degrees of freedom, so the critical value is 3.182. "
            "{slope:.4g} ± 3.182 × {error:.3g} runs from {low:.3g} to {high:.3g}.",
            unit="mV per mg/L",
            solution="""
                low = slope - 3.182 * slope_error
                high = slope + 3.182 * slope_error
            """,
        ),
        Choice(
            "choice3",
            "Two hundred students each take their own five readings with your meter, and each "
            "finds a 95% interval. What should you expect?",
            id="p3_meaning",
            title="what 95% means",
            topic="intervals",
            options=[
                "About 190 of them get exactly the same interval as you.",
                "All 200 intervals hold the true slope, unless someone blunders.",
                "About 95% of all their readings lie inside your interval.",
                "About 190 of the intervals hold the true slope, and 10 miss it.",
            ],
            right="D",
            mistakes={
                "A": Mistake(
                    "took the interval to be the same in every experiment",
                    "intervals",
                    "New readings move both its middle and its width.",
                ),
                "B": Mistake(
                    "took the interval for a hard limit",
                    "intervals",
                    "One in twenty misses, with no blunder at all.",
                ),
                "C": Mistake(
                    "took the interval to describe the readings",
                    "intervals",
                    "It is an interval for the slope, in mV per mg/L.",
                ),
            },
        ),
    ],
)

p4 = Question(
    "Now the well. Its reading is under your table in Problem 3. Look at that table first: "
    "between which two concentrations should the answer lie?",
    title="read the line backwards",
    continues=p3,
    parts=[
        standard.calibration(
            "Solve $y = a + bx$ for $x$. How much nitrate is in the well?",
            id="p4_nitrate",
            marks=2,
            title="the concentration",
            topic="calibration",
            working="x = (y − a)/b = ({reading} − ({fit_a:.3f})) / {fit_b:.4f} = {unknown:.3g} "
            "mg/L.",
            unit="mg/L",
            labels={"unknown": "the concentration"},
            unknown="well_nitrate",
            solution="well_nitrate = (well_reading - fit.a) / fit.b",
        ),
        standard.calibration_error(
            """
            A result needs its ±. The line is uncertain, and so is the well's one reading.

            In Python, `fit.solve_for_x(y)` allows for both. Write it in place of the three dots,
            with `well_reading` for `y`. Add `.std_dev` after the brackets to get the standard
            error alone.
            """,
            id="p4_error",
            title="its standard error",
            topic="calibration",
            working="se(x) = (s/b) × √(1 + 1/n + (x − x̄)² / Σ(x − x̄)²) = (√({sse:.4f}/3) / "
            "{fit_b:.4f}) × √(1.2 + ({unknown:.3g} − 6)²/40) = {unknown_error:.3g} "
            "mg/L.",
            unit="mg/L",
            unknown_error="well_error",
            starter="well_error = ...  # in mg/L",
            solution="well_error = fit.solve_for_x(well_reading).std_dev",
        ),
    ],
)

p5 = Question(
    title="teach Python r",
    parts=[
        standard.pearson_function(
            """
            Turn your steps from Problem 1 into a function that works for **any** two lists. Use
            the formula, not a ready-made correlation or fit, and do not round.

            The code for `spread_x` is done for you. Replace each `...` with similar code, and keep
            the four spaces at the start of each line. Python writes √7 as `7**0.5`. After you hand
            in, your function is also tried on data that you have not seen.
            """,
            id="p5",
            marks=3,
            title="r as a function",
            topic="pearson's r",
            function="pearson_r",
            tries=[([1, 2, 3, 4, 5], [4, 8, 10, 8, 10])],
            unseen=[
                ([3, 8, 1, 8, 5, 13, 6], [19, 7, 14, 11, 22, 2, 17]),
                ([-2.5, -0.5, 1.25, 4.0], [-0.7, 0.9, -0.2, 0.6]),
                ([2018, 2019, 2024], [31, 44, 47]),
            ],
            starter="""
                def pearson_r(x, y):
                    n = len(x)
                    spread_x = n * sum(x[i] ** 2 for i in range(n)) - sum(x) ** 2
                    spread_y = ...  # nΣy² − (Σy)²
                    top = ...  # nΣxy − ΣxΣy
                    bottom = ...  # of the formula for r
                    return top / bottom
            """,
            solution="""
                def pearson_r(x, y):
                    n = len(x)
                    spread_x = n * sum(x[i] ** 2 for i in range(n)) - sum(x) ** 2
                    spread_y = n * sum(y[i] ** 2 for i in range(n)) - sum(y) ** 2
                    top = n * sum(x[i] * y[i] for i in range(n)) - sum(x) * sum(y)
                    bottom = (spread_x * spread_y) ** 0.5
                    return top / bottom
            """,
        )
    ],
)

p6 = Question(
    """
    Here is a made-up news item.

    > **Phones wreck marks.** In a survey of 2,000 students, hours on the phone and exam marks had
    > $r = -0.45$, with $p < 0.0001$. "With a p-value so small, the cause is proved," said the
    > principal. "Ban the phones, and marks will rise."
    """,
    title="judge a headline",
    parts=[
        Written(
            """
            Reply to the principal in four or five sentences. Each of these points earns 1 mark:

            1. What does $r = -0.45$ say about these students?
            2. Which explanation is the small p-value evidence against? What does it not show?
            3. What else could explain this correlation?
            4. What study could show whether a ban would work?
            """,
            id="p6",
            marks=4,
            title="judging a causal claim",
            topic="correlation and cause",
            solution="""
                Students who spend longer on their phones tend to get lower marks, but only loosely:
                $r^2$ is about 0.2, so a line leaves most of the variation in marks unexplained. The
                small p-value says that chance alone would hardly ever give such a correlation among
                2,000 students, but it says nothing about why the two go together. Students who have
                lost interest in the course may both study less and scroll more, or poor marks may
                drive students to their phones. To find out, I would choose half of the classes by
                lot for a ban, and compare their marks with those of the other half.
            """,
            rubric="""
                1 mark each:

                1. **The correlation:** more hours go with lower marks, and only as a tendency
                   (moderate, or with much scatter).
                2. **The p-value:** chance is an unlikely explanation, but that does not show a
                   cause.
                3. **Another explanation:** a named third factor that could affect both, or the
                   cause running the other way.
                4. **The study:** an experiment in which chance decides who gets the ban, with a
                   group to compare.

                "Correlation is not causation" alone earns nothing for point 3, and a larger survey
                nothing for point 4.
            """,
        )
    ],
)
