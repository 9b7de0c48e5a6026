"""# Homework 2: your resistor

You get your own measurements of a resistor, and you decide whether it obeys Ohm's law. This
homework goes with [Notebook 2](../notebooks/02_measuring_a_resistor.ipynb),
[Notebook 3](../notebooks/03_beyond_the_line.ipynb) and
[Notebook 4](../notebooks/04_uncertainty_and_chi_squared.ipynb). Allow about an hour.

This time, let the computer do the arithmetic. Where you see code, replace each `...` with a piece
of Python. If you type a number instead, give **three significant figures**.
"""

from lsq_widgets.homework import (
    Choice,
    Mistake,
    Question,
    Written,
    mistakes,
    own_measurements,
    standard,
)


def readings(roll_number):
    current, voltage, sigma, _ = own_measurements(roll_number, "hw2")
    return {"x": current, "y": voltage, "sigma": sigma}


data = Question(
    r"""
    Here are eight simulated readings: the current $I$, the voltage $V$, and each voltage's error
    bar $\sigma$. The last three were taken on the meter's coarser range, so they are less certain.
    Not every student's resistor behaves the same way.

    {table}

    Python has them as `current`, `voltage` and `sigma`. Here are your tools. In place of `x` and
    `y`, write two of these names. For example, to fit $V$ against $I$, write `current, voltage`.

    | To do this | Write |
    |---|---|
    | Fit $a + bx$ | `fit = fit_line(x, y)` |
    | Fit a polynomial | `fit = fit_polynomial(x, y, degree)` |
    | Fit $ax^b$ | `fit = fit_curve(x, y, "power")` |
    | Use error bars | add `sigma=sigma` inside the brackets |
    | Fit a line with no intercept | add `through_origin=True` |
    | Fit a curve by logarithms | add `linearize=True` |
    | Read the parameters | `fit.a`, `fit.b`, `fit.c`; a line with no intercept has only `fit.b` |
    | Read their standard errors | `fit.stderr[0]` for the first, `fit.stderr[1]` for the second |
    | Judge the fit | `fit.chi_squared`, `fit.dof`, `fit.p_value` |
    | See a value | `print(fit.b)`, on a line of its own |
    """,
    title="Your measurements",
    draw=readings,
    table={"x": "$I$ (A)", "y": "$V$ (V)", "sigma": r"$\sigma$ (V)"},
    given="""
        import numpy as np

        from lsq_widgets.homework import own_measurements

        current, voltage, sigma, power = np.array(own_measurements(ROLL_NUMBER, "hw2"), dtype=float)
    """,
    cell_ids={"data_data": "data", "data_more": "tools_text"},
    parts=[],
)

p1 = Question(
    "Ohm's law says $V = IR$: a straight line with no intercept, whose slope is the "
    "resistance $R$.",
    title="the resistance",
    continues=data,
    parts=[
        standard.slope_through_origin(
            "Fit that model, using the error bars. Give $R$ and its standard error, in ohms.",
            id="p1_resistance",
            marks=3,
            title="R and its standard error",
            topic="weights",
            working="Give each reading the weight w = 1/σ². Then R = ΣwIV / ΣwI² = {slope:.4g} "
            "Ω, and its standard error is 1 / √(ΣwI²) = {error:.3g} Ω.",
            slope="resistance",
            error="resistance_error",
            starter="""
                from lsq_widgets import fit_line

                fit1 = ...  # the fit of V = IR
                resistance = ...
                resistance_error = ...
            """,
            solution="""
                fit1 = fit_line(current, voltage, sigma=sigma, through_origin=True)
                resistance = fit1.b
                resistance_error = fit1.stderr[0]
            """,
        ),
        Choice(
            "choice1",
            "Suppose that the model and the error bars are right. What does the standard error "
            "tell you?",
            id="p1_meaning",
            title="what a standard error means",
            topic="standard errors",
            options=[
                "How far the fitted R would typically move if you repeated the experiment.",
                "How far a single voltage reading typically lies from the line that you fitted.",
                "The greatest distance that there can be between your R and the true one.",
                "How well Ohm's law describes this resistor: the smaller it is, the better.",
            ],
            right="A",
            mistakes={
                "B": Mistake(
                    "took the standard error for the scatter of the readings",
                    "standard errors",
                    "It is in ohms, not volts, and more readings would make it smaller.",
                ),
                "C": Mistake(
                    "took the standard error for a hard limit",
                    "standard errors",
                    "About one experiment in three misses by more than that.",
                ),
                "D": Mistake(
                    "took the standard error for a test of the model",
                    "goodness of fit",
                    "A wrong model can have a small standard error. χ² judges the model.",
                ),
            },
        ),
    ],
)

p2 = Question(
    r"""
    A fit always gives some value of $R$, even when the model is wrong. To judge the model, compare
    the residuals with the error bars:

    $$\chi^2 = \sum \left(\frac{y - \hat y}{\sigma}\right)^2.$$
    """,
    title="does Ohm's law hold?",
    continues=p1,
    parts=[
        standard.chi_squared(
            r"Fit $V = IR$ with the error bars once more, and give $\chi^2$ and its degrees of "
            "freedom.",
            id="p2_chi_squared",
            marks=3,
            title="χ² and its degrees of freedom",
            topic="goodness of fit",
            working="χ² = Σ((V − RI)/σ)² = {chi2:.3g}, with R = {slope:.4g} Ω. Eight readings, "
            "less one fitted parameter, leave {dof} degrees of freedom.",
            starter="""
                from lsq_widgets import fit_line

                fit2 = ...  # the fit of V = IR
                chi2 = ...
                dof = ...
            """,
            solution="""
                fit2 = fit_line(current, voltage, sigma=sigma, through_origin=True)
                chi2 = fit2.chi_squared
                dof = fit2.dof
            """,
        ),
        standard.p_value(
            r"Compare $\chi^2$ with the degrees of freedom, and guess: will the p-value be near 0, "
            "near 1, or in between? Then find it. (Python writes 0.00003 as `3e-05`.)",
            id="p2_p_value",
            title="the p-value",
            topic="goodness of fit",
            working="With {dof} degrees of freedom, the chance of a χ² of {chi2:.3g} or more is"
            " {p_value:.2g}.",
            starter="p_value = ...",
            solution="p_value = fit2.p_value",
        ),
        Choice(
            "verdict",
            "Call a p-value surprising if it is below 0.05 or above 0.95. What is the verdict on "
            "**your** measurements?",
            id="p2_verdict",
            marks=2,
            title="the verdict",
            topic="goodness of fit",
            options=[
                "The scatter is about what the error bars predict. There is no reason here to "
                "doubt Ohm's law.",
                "The scatter is too small for the error bars. They were probably overestimated.",
                "The scatter is too large for the error bars. Ohm's law fails here, or the bars "
                "are too small.",
            ],
            right=lambda p_value: "C" if p_value < 0.05 else "B" if p_value > 0.95 else "A",
            mistakes=dict.fromkeys("ABC", mistakes.P_MISREAD),
            solution='verdict = "C" if p_value < 0.05 else "B" if p_value > 0.95 else "A"',
        ),
    ],
)

p3 = Question(
    "If a resistor warms up, its plot of $V$ against $I$ bends away from a straight line. A "
    "parabola can follow a gentle bend.",
    title="a parabola",
    continues=data,
    parts=[
        standard.parabola(
            "Fit $V = a + bI + cI^2$, using the error bars.",
            id="p3_parabola",
            marks=3,
            title="the parabola",
            topic="polynomials",
            working="Solve the three normal equations, with the weights 1/σ²: a = {a:.3g}, b = "
            "{b:.3g} and c = {c:.3g}.",
            a="a3",
            b="b3",
            c="c3",
            starter="""
                from lsq_widgets import fit_polynomial

                fit3 = ...  # the fit of the parabola
                a3 = ...
                b3 = ...
                c3 = ...
            """,
            solution="""
                fit3 = fit_polynomial(current, voltage, 2, sigma=sigma)
                a3, b3, c3 = fit3.params
            """,
        ),
        Choice(
            "choice3",
            r"Print the parabola's $\chi^2$: it is smaller than the line's. What can you conclude "
            "from that fact alone?",
            id="p3_meaning",
            title="a smaller χ²",
            topic="drop in chi-squared",
            options=[
                "The resistor must really be warming up as the current rises.",
                "The parabola will predict the voltage at 10 A better than the line.",
                "A polynomial of still higher degree would be a still better model.",
                "Very little, since extra terms can never make χ² any larger.",
            ],
            right="D",
            mistakes={
                "A": Mistake(
                    "took a closer fit to prove a physical cause",
                    "drop in chi-squared",
                    "Noise alone lowers χ² by about 1 for each extra term: the size of the drop "
                    "matters.",
                ),
                "B": Mistake(
                    "took extrapolation to be safe",
                    "polynomials",
                    "χ² says nothing of currents beyond those that were measured.",
                ),
                "C": Mistake(
                    "took a higher degree to be always better",
                    "drop in chi-squared",
                    "Each extra term lowers χ² a little, even if it only follows the noise.",
                ),
            },
        ),
    ],
)

p4 = Question(
    "The resistor turns $P = VI$ watts into heat. If Ohm's law holds, then $P = RI^2$. Python has "
    "your eight values of $P$ as `power`.",
    title="a power law",
    continues=data,
    parts=[
        standard.power_law(
            "Fit $P = aI^b$ **by logarithms, without error bars**. First predict what $a$ and $b$ "
            "should roughly be.",
            id="p4_power_law",
            marks=3,
            title="the power law",
            topic="fitting by logarithms",
            working="ln P = ln a + b ln I is a straight line. Its slope is b = {b:.3g}, near 2."
            " Its intercept is ln a, which gives a = {a:.3g}, near R.",
            numbers={"y": lambda x, y: [i * v for i, v in zip(x, y, strict=True)]},
            a="a4",
            b="b4",
            starter="""
                from lsq_widgets import fit_curve

                fit4 = ...  # the fit of the power law
                a4 = ...
                b4 = ...
            """,
            solution="""
                fit4 = fit_curve(current, power, "power", linearize=True)
                a4, b4 = fit4.params
            """,
        ),
        Choice(
            "choice4",
            "Fitting the same curve directly, without logarithms, gives a different $a$ and $b$. "
            "Why?",
            id="p4_meaning",
            title="why the two fits differ",
            topic="fitting by logarithms",
            options=[
                "The logarithms are rounded, and their small errors add up in the sums.",
                "One fit minimises squared residuals in ln P, and the other those in P.",
                "The direct fit searches step by step, so it stops short of the answer.",
                "The result depends on whether the logarithms are to base e or base 10.",
            ],
            right="B",
            mistakes={
                "A": Mistake(
                    "put the effect of taking logarithms down to rounding",
                    "fitting by logarithms",
                    "The two fits would differ even in exact arithmetic.",
                ),
                "C": Mistake(
                    "took the direct fit for an approximation to the fit by logarithms",
                    "fitting by logarithms",
                    "Each fit reaches its own minimum, but of a different sum.",
                ),
                "D": Mistake(
                    "took the base of the logarithm to change the fit",
                    "fitting by logarithms",
                    "Every base gives the same a and b.",
                ),
            },
        ),
    ],
)

p5 = Question(
    title="write χ² yourself",
    parts=[
        standard.chi_squared_function(
            r"""
            Write a function that works out $\chi^2$ from three lists: the observed values `y`, the
            fitted values `fitted`, and the error bars `sigma`.

            The loop visits one reading at a time. Inside it, `y[i]`, `fitted[i]` and `sigma[i]` are
            that reading's three numbers. Keep the spaces at the start of each line. After you hand
            in, your function is also tried on data that you have not seen.
            """,
            id="p5",
            marks=3,
            title="χ² as a function",
            topic="weights",
            function="chi_squared",
            tries=[([2.4, 3.7, 6.9, 7.0], [2, 4, 6, 8], [0.2, 0.2, 0.5, 0.5])],
            unseen=[
                ([11, 19, 34, 38, 53, 57], [10, 20, 30, 40, 50, 60], [2, 3, 3, 4, 5, 8]),
                ([-0.031, 0.004, 0.052], [-0.02, 0, 0.02], [0.004, 0.01, 0.02]),
            ],
            starter="""
                def chi_squared(y, fitted, sigma):
                    total = 0
                    for i in range(len(y)):
                        term = ...  # what this reading adds to χ²
                        total = total + term
                    return total
            """,
            solution="""
                def chi_squared(y, fitted, sigma):
                    total = 0
                    for i in range(len(y)):
                        term = ((y[i] - fitted[i]) / sigma[i]) ** 2
                        total = total + term
                    return total
            """,
        )
    ],
)

p6 = Question(
    r"""
    Your friend measures another resistor, with $\sigma = 0.2$ V for every reading, and fits
    $V = IR$. Here are the residuals. (These readings are made up.)

    ![The ten residuals with error bars. The tables below give their values.](hw2-residuals.png)

    | $I$ (A) | 0.5 | 1.0 | 1.5 | 2.0 | 2.5 |
    |---|---|---|---|---|---|
    | Residual (V) | −0.6 | −0.6 | −1.2 | −1.0 | −1.3 |

    | $I$ (A) | 3.0 | 3.5 | 4.0 | 4.5 | 5.0 |
    |---|---|---|---|---|---|
    | Residual (V) | −0.7 | −0.6 | 0.3 | 0.5 | 1.7 |
    """,
    title="read a residual plot",
    parts=[
        Written(
            """
            Your friend says: "$R^2$ is 0.99, so Ohm's law holds, and these residuals are just
            noise." Reply in four or five sentences. Each of these points earns 1 mark:

            1. What shape do the residuals make?
            2. How does their size compare with the error bars?
            3. Is your friend right about $R^2$ and Ohm's law?
            4. What might be happening in the resistor, and what would you try next?
            """,
            id="p6",
            marks=4,
            title="reading a residual plot",
            topic="residual plots",
            solution="""
                The residuals make a curve: they dip below zero for small and middling currents,
                then climb well above it, whereas noise would fall on either side with no pattern.
                Most lie several error bars from zero, far more than the meter can explain. So
                $V = IR$ does not describe this resistor; $R^2$ is high only because $V$ rises
                strongly with $I$, and a gently bent curve can have a high $R^2$ too. The
                resistance seems to grow with the current, perhaps because the resistor warms up.
                I would fit a parabola and look at its residuals, or measure again with smaller
                currents.
            """,
            rubric="""
                1 mark each:

                1. **Shape:** a systematic curve (a U, or negative and then positive), not random
                   scatter.
                2. **Size:** many residuals are several times σ, or χ² is far above its 9 degrees
                   of freedom.
                3. **Verdict:** the model fails, and a high $R^2$ does not show that a model is
                   right.
                4. **Next step:** resistance rising with current (warming), with a sensible test: a
                   curved model, smaller currents, or cooling between readings.

                Dropping the last points as outliers earns nothing for point 4.
            """,
        )
    ],
)

own_plot = Question(
    "This part carries no marks. Run the next cell to see your readings and their residuals. Does "
    "the picture agree with your verdict in Problem 2?",
    title="And your own resistor?",
    given="""
        from lsq_widgets import fit_line, plot_fit

        my_fit = fit_line(current, voltage, sigma=sigma, through_origin=True)
        plot_fit(my_fit, x_label="Current I (A)", y_label="Voltage V (V)")
    """,
    cell_ids={"own_plot_data": "own_plot"},
    parts=[],
)
