r"""# Homework 1: the least squares line

This homework goes with [Lecture 24](../notebooks/01_least_squares_line.ipynb). Allow about
90 minutes, and have paper, a pencil and a calculator beside you. Only Problem 9 needs Python.

**Two decimal places** are enough in an answer. Round only at the end.

You will need these formulas for the line $\hat y = a + bx$ fitted to $n$ points:

$$b = \frac{n\sum xy - \sum x \sum y}{n\sum x^2 - \left(\sum x\right)^2}$$

$$a = \bar y - b\,\bar x$$
"""

from lsq_widgets.homework import (
    Choice,
    Mistake,
    Numbers,
    Question,
    Written,
    mistakes,
    own_points,
    standard,
)

# The columns of a table of sums, for the worked steps on a paper test's key.
COLUMNS = {
    "xy": lambda x, y: [u * v for u, v in zip(x, y, strict=True)],
    "x2": lambda x: [u**2 for u in x],
}
SLOPE_AND_INTERCEPT = {"b": "the slope b", "a": "the intercept a"}

p1 = Question(
    "Here are five points.\n\n{table}",
    title="fit a line by hand",
    numbers={"x": [2, 4, 6, 8, 10], "y": [3, 7, 5, 11, 9], "at": 7, "point": 6},
    table={"x": "$x$", "y": "$y$"},
    parts=[
        standard.sums(
            "On paper, make a table with the columns $x$, $y$, $xy$ and $x^2$, as in the "
            "lecture's first worked example. Add up each column.",
            id="p1_sums",
            marks=2,
            title="the four sums",
            topic="table of sums",
            numbers=COLUMNS,
            working="The xy column is {xy}, and the x² column is {x2}. So Σx = {sum_x}, Σy = "
            "{sum_y}, Σxy = {sum_xy} and Σx² = {sum_x2}.",
        ),
        standard.line(
            "Put your sums into the formulas. Find the slope first, because the intercept "
            "needs it.",
            id="p1_line",
            marks=2,
            title="the line",
            topic="line formulas",
            working="b = (5 × {sum_xy} − {sum_x} × {sum_y}) / (5 × {sum_x2} − {sum_x}²) = {b}. "
            "Then a = ȳ − b·x̄ = {sum_y}/5 − ({b}) × {sum_x}/5 = {a}.",
            labels=SLOPE_AND_INTERCEPT,
            b="b1",
            a="a1",
            solution="""
                b1 = (5 * 242 - 30 * 35) / (5 * 220 - 30**2)
                a1 = 35 / 5 - b1 * 30 / 5
            """,
        ),
        standard.prediction(
            "What does your line predict for $y$ at $x = {at}$?",
            id="p1_prediction",
            title="a prediction",
            topic="prediction",
            working="ŷ = a + bx = {a} + ({b}) × {at} = {prediction}.",
            prediction="prediction1",
            solution="prediction1 = a1 + b1 * 7",
        ),
        standard.residual(
            "What is the residual of the point $({point}, 5)$? Before you calculate, decide "
            "whether the point lies above your line or below it.",
            id="p1_residual",
            title="a residual",
            topic="residuals",
            working="The line gives ŷ = {a} + {b} × 6 = 7. The residual is y − ŷ = 5 − 7 = "
            "{residual}, so the point lies below the line.",
            residual="residual1",
            solution="residual1 = 5 - (a1 + b1 * 6)",
        ),
    ],
)

p2 = Question(
    "Six students noted how long they studied for a test. (The figures are made up.)\n\n{table}",
    title="study hours and test scores",
    numbers={"x": [1, 2, 3, 4, 5, 6], "y": [45, 50, 55, 60, 65, 70]},
    table={"x": "Hours, $x$", "y": "Score, $y$"},
    given="""
        hours = [1, 2, 3, 4, 5, 6]
        scores = [45, 50, 55, 60, 65, 70]
    """,
    parts=[
        standard.line(
            "Fit the line that predicts the score from the hours. Look at the table first: can "
            "you guess the slope before you work it out?",
            id="p2_line",
            marks=2,
            title="the line",
            topic="line formulas",
            working="Σx = 21, Σy = 345, Σxy = 1295 and Σx² = 91. b = (6 × 1295 − 21 × 345) / (6"
            " × 91 − 21²) = 525 / 105 = {b}. Then a = 57.5 − {b} × 3.5 = {a}.",
            labels=SLOPE_AND_INTERCEPT,
            b="b2",
            a="a2",
            solution="""
                b2 = (6 * 1295 - sum(hours) * sum(scores)) / (6 * 91 - sum(hours) ** 2)
                a2 = sum(scores) / 6 - b2 * sum(hours) / 6
            """,
        ),
        Choice(
            "choice2",
            "What does the slope $b$ tell you?",
            id="p2_slope",
            title="what the slope means",
            topic="slope and intercept",
            options=[
                "Studying one more hour will cause any student's score to rise by b marks.",
                "A student who does not study at all is predicted to score b marks.",
                "Each further hour of study goes with b more marks in the predicted score.",
                "Each further mark in the score goes with b more hours of predicted study.",
            ],
            right="C",
            mistakes={
                "A": Mistake(
                    "took a slope to show cause",
                    "slope and cause",
                    "Students who study longer may differ in other ways too.",
                ),
                "B": Mistake(
                    "read the slope as the intercept",
                    "slope and intercept",
                    "The prediction at x = 0 is a, not b.",
                ),
                "D": Mistake(
                    "read the slope as x per unit of y",
                    "slope and intercept",
                    "b is the change in predicted y for one more unit of x.",
                ),
            },
        ),
    ],
)

IN_RUPEES = Mistake(
    "gave rupees instead of hundreds of rupees",
    "slope and intercept",
    "Both costs were asked for in the unit of y.",
)

p3 = Question(
    r"""
    A workshop makes between 10 and 60 stools a week. It fits its weekly cost $y$, in hundreds of
    rupees, to the number of stools $x$, and finds

    $$\hat y = 10 + 2.5x.$$
    """,
    title="read a fitted line",
    parts=[
        Numbers(
            {"cost_per_stool": "the cost per stool", "fixed_cost": "the fixed cost"},
            "According to this line, how much does each further stool add to the cost? And what "
            "is the fixed cost, the part that does not depend on how many stools are made? Give "
            "both in hundreds of rupees, the unit of $y$.",
            id="p3_costs",
            marks=2,
            title="the two costs",
            topic="slope and intercept",
            hidden=True,
            right=(2.5, 10),
            mistakes={mistakes.A_B_SWAPPED: (10, 2.5), IN_RUPEES: (250, 1000)},
            why="What one more unit of x adds to ŷ is the slope. "
            "The part of ŷ that does not change with x is the intercept.",
            working="Each further stool adds the slope, 2.5. The fixed cost is the intercept, 10.",
        ),
        Choice(
            "choice3",
            "Which of these statements is correct?",
            id="p3_meaning",
            title="what the line can say",
            topic="slope and intercept",
            options=[
                "Making twice as many stools in a week doubles the predicted cost.",
                "The fixed cost is an extrapolation, since no week had zero stools.",
                "The line is as safe for 500 stools a week as it is for 50 stools.",
                "Every week in which 20 stools were made cost exactly the same.",
            ],
            right="B",
            mistakes={
                "A": Mistake(
                    "took a line with an intercept to be proportional",
                    "slope and intercept",
                    "The fixed cost does not double when x does.",
                ),
                "C": Mistake(
                    "took extrapolation to be safe",
                    "prediction",
                    "The line was fitted only to weeks with 10 to 60 stools.",
                ),
                "D": Mistake(
                    "took a prediction for an observed value",
                    "residuals",
                    "Real weeks scatter above and below the line.",
                ),
            },
        ),
    ],
)

p4 = Question(
    r"The lecture claims that the least squares line passes through $(\bar x, \bar y)$.",
    title="the point of means",
    continues=p1,
    parts=[
        standard.through_means(
            r"""
            Test that on Problem 1. Copy in the $a$ and $b$ that you found, work out the two means,
            and find the height of your line at $\bar x$.

            A slip in Problem 1 costs you nothing more here.
            """,
            id="p4",
            marks=2,
            topic="line formulas",
            working="x̄ = 30/5 = {x_mean} and ȳ = 35/5 = {y_mean}. The line's height at x̄ is "
            "{a} + {b} × {x_mean} = {height}, which is ȳ.",
            labels={"copied_a": "the intercept a", "copied_b": "the slope b"},
            copied_a="a4",
            copied_b="b4",
            solution="""
                a4 = 2.2
                b4 = 0.8
                x_mean = 30 / 5
                y_mean = 35 / 5
                height = a4 + b4 * x_mean
            """,
        )
    ],
)

p5 = Question(
    r"We could choose the line with the smallest $\sum |e|$ instead of the smallest $\sum e^2$.",
    title="why squares?",
    parts=[
        Written(
            "Give **two mathematical advantages** of squares over absolute values, and say in a "
            "sentence why each one helps. Each advantage earns 1 mark for its name, and 1 for "
            "the reason.",
            id="p5",
            marks=4,
            topic="why squares",
            solution=r"""
                1. $e^2$ is differentiable everywhere, but $|e|$ has a corner at $e = 0$. So we can
                   find the minimum of $\sum e^2$ by setting its derivatives to zero.
                2. Those derivatives are linear in $a$ and $b$. So, given two different $x$ values,
                   there is one solution, and a formula for it. The line with the least $\sum |e|$
                   must be searched for, and need not be unique.
            """,
            rubric="""
Credit any two of these.

| Named (1 mark) | Explained (1 mark) |
|---|---|
| Differentiable, or smooth | Calculus finds the minimum; the absolute value has a corner at 0 |
| Linear normal equations, or a closed form | $a$ and $b$ come from a formula, with no search |
| One solution | S is a bowl; the least-absolute line need not be unique |
| Gauss–Markov (BLUE) | Least variance among linear unbiased estimators, under its conditions |

"Large errors weigh more" earns 1 mark in all: it is true, but cuts both ways.
"Squares stop the signs cancelling" earns none, since absolute values do so too.
""",
        )
    ],
)

p6 = Question(
    r"""
    A set of notes says: "Find $a$ and $b$ when"

    $n = {n}$, $\sum x = {sum_x}$, $\sum y = {sum_y}$, $\sum xy = {sum_xy}$ and
    $\sum x^2 = {sum_x2}$.
    """,
    title="when you have only the sums",
    numbers={"n": 6, "sum_x": 30, "sum_y": 50, "sum_xy": 200, "sum_x2": 150},
    parts=[
        standard.denominator(
            r"Begin with the denominator of the slope, $n\sum x^2 - \left(\sum x\right)^2$.",
            id="p6_denominator",
            title="the denominator",
            topic="line formulas",
            working="6 × 150 − 30² = 900 − 900 = {denominator}.",
            denominator="denominator6",
            solution="denominator6 = 6 * 150 - 30**2",
        ),
        Choice(
            "choice6",
            r"What does that show? It helps to know that the denominator equals "
            r"$n\sum (x - \bar x)^2$. Ask what the six $x$ values must be, and then what "
            r"$\sum xy$ must be.",
            id="p6_meaning",
            marks=2,
            title="what the denominator shows",
            topic="normal equations",
            working="A denominator of 0 means that every x is 5. Then Σxy must be 5 × Σy = 250,"
            " but the notes say 200.",
            options=[
                "The slope is zero, so the least squares line is the horizontal line at ȳ.",
                "The six points lie exactly on one sloping line, so every residual is zero.",
                "The formula fails, but solving the normal equations still gives a and b.",
                "No six points can have all of these sums, so there is no line to be found.",
            ],
            right="D",
            mistakes={
                "A": Mistake(
                    "took a zero denominator for a zero slope",
                    "line formulas",
                    "A zero slope needs a zero on top of the fraction.",
                ),
                "B": Mistake(
                    "took a zero denominator for a perfect fit",
                    "line formulas",
                    "The denominator has no y in it: it measures only the spread of x.",
                ),
                "C": Mistake(
                    "expected the normal equations to succeed where their formula fails",
                    "normal equations",
                    "The formula is their solution. Here they contradict each other.",
                ),
            },
        ),
        standard.line_from_sums(
            r"Now take $\sum x^2 = 200$, with $n$ and the other sums as before. Find the line.",
            id="p6_line",
            marks=2,
            title="the line from sums",
            topic="line formulas",
            working="b = (6 × 200 − 30 × 50) / (6 × 200 − 30²) = −300 / 300 = {b}. Then a = "
            "50/6 − ({b}) × 30/6 = {a:.2f}.",
            numbers={"sum_x2": 200},
            labels=SLOPE_AND_INTERCEPT,
            b="b6",
            a="a6",
            solution="""
                b6 = (6 * 200 - 30 * 50) / (6 * 200 - 30**2)
                a6 = 50 / 6 - b6 * 30 / 6
            """,
        ),
    ],
)

p7 = Question(
    "Problem 4 tested one set of data.",
    title="a proof",
    bonus=True,
    parts=[
        Written(
            r"""
            Prove that the least squares line $\hat y = a + bx$ passes through $(\bar x, \bar y)$
            for **every** set of data that has such a line.

            Plain typing is fine: `xbar` and `ybar` will do for $\bar x$ and $\bar y$. You can earn
            full marks for the homework without this problem.
            """,
            id="p7",
            marks=2,
            topic="line formulas",
            solution=r"""
                Divide the first normal equation, $\sum y = na + b\sum x$, by $n$ to get
                $a = \bar y - b\bar x$. At $x = \bar x$ the line's height is then

                $$a + b\bar x = (\bar y - b\bar x) + b\bar x = \bar y,$$

                so $(\bar x, \bar y)$ lies on the line.
            """,
            rubric=r"""
                - 1 mark: starts from $a = \bar y - b\bar x$, or from the first normal equation.
                - 1 mark: substitutes $x = \bar x$ (or divides that equation by $n$), reaches
                  $\bar y$, and draws the conclusion.

                A numerical example alone, or an argument that assumes the result, earns none.
            """,
        )
    ],
)

p8 = Question(
    """
    These five points are your own. Your friends have other points, so you can compare methods,
    but not answers.

    {table}

    In part (c) you will predict $y$ at $x = {at}$.
    """,
    title="your own numbers",
    draw=lambda roll_number: own_points(roll_number, "hw1")._asdict(),
    table={"x": "$x$", "y": "$y$"},
    given="""
        from lsq_widgets.homework import own_points

        my_x, my_y, my_new_x = own_points(ROLL_NUMBER, "hw1")
    """,
    parts=[
        standard.sums(
            "Make your table on paper, and find the four sums.",
            id="p8_sums",
            title="your sums",
            topic="table of sums",
            numbers=COLUMNS,
            working="The xy column is {xy}, and the x² column is {x2}. So Σx = {sum_x}, Σy = "
            "{sum_y}, Σxy = {sum_xy} and Σx² = {sum_x2}.",
            sum_x="my_sum_x",
            sum_y="my_sum_y",
            sum_xy="my_sum_xy",
            sum_x2="my_sum_x2",
            solution="""
                my_sum_x = sum(my_x)
                my_sum_y = sum(my_y)
                my_sum_xy = sum(my_x[i] * my_y[i] for i in range(5))
                my_sum_x2 = sum(my_x[i] ** 2 for i in range(5))
            """,
        ),
        standard.line(
            "Find your line.",
            id="p8_line",
            marks=2,
            title="your line",
            topic="line formulas",
            working="b = (5 × {sum_xy} − {sum_x} × {sum_y}) / (5 × {sum_x2} − {sum_x}²) = {b}. "
            "Then a = ȳ − b·x̄ = {sum_y}/5 − ({b}) × {sum_x}/5 = {a}.",
            labels=SLOPE_AND_INTERCEPT,
            b="b8",
            a="a8",
            solution="""
                b8 = (5 * my_sum_xy - my_sum_x * my_sum_y) / (5 * my_sum_x2 - my_sum_x**2)
                a8 = my_sum_y / 5 - b8 * my_sum_x / 5
            """,
        ),
        standard.prediction(
            "Predict $y$ at the $x$ that is given under your points.",
            id="p8_prediction",
            title="your prediction",
            topic="prediction",
            working="ŷ = a + bx = {a} + ({b}) × {at} = {prediction}.",
            prediction="prediction8",
            solution="prediction8 = a8 + b8 * my_new_x",
        ),
    ],
)

p9 = Question(
    "By now you have done the same steps several times.",
    title="teach Python the formula",
    parts=[
        standard.line_function(
            """
            Write them once more, as a function that fits **any** two lists `x` and `y`. Use the
            formulas, not a ready-made fit, and do not round.

            The first lines are done for you: replace each `...` below them. In the line for
            `total_x2`, `x[i]` is one value of `x`, and `for i in range(n)` goes through all of
            them. Python writes × as `*`, and 5² as `5**2`. Keep the four spaces at the start of
            each line.

            The check tries your function on the lecture's first worked example. After you hand in,
            it is also tried on data that you have not seen, with other numbers of points.
            """,
            id="p9",
            marks=3,
            title="the fit as a function",
            topic="line formulas",
            function="least_squares_line",
            tries=[([1, 2, 3, 4, 5], [2, 4, 5, 4, 5])],
            unseen=[
                ([3, 8, 1, 8, 5, 13, 6], [19, 7, 22, 11, 12, 2, 17]),
                ([-2.5, -0.5, 1.25, 4.0], [-7.1, 0.4, 2.9, 13.6]),
                ([2018, 2019, 2021, 2024], [31, 36, 38, 47]),
                ([4, 7], [1, 9]),
            ],
            starter="""
                def least_squares_line(x, y):
                    n = len(x)
                    total_x = sum(x)
                    total_x2 = sum(x[i] ** 2 for i in range(n))
                    total_y = ...
                    total_xy = ...
                    b = ...
                    a = ...
                    return a, b
            """,
            solution="""
                def least_squares_line(x, y):
                    n = len(x)
                    total_x = sum(x)
                    total_x2 = sum(x[i] ** 2 for i in range(n))
                    total_y = sum(y)
                    total_xy = sum(x[i] * y[i] for i in range(n))
                    b = (n * total_xy - total_x * total_y) / (n * total_x2 - total_x**2)
                    a = total_y / n - b * total_x / n
                    return a, b
            """,
        )
    ],
)
