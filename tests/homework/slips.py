"""Lines that, added to a solved homework's answer cell, make one mistake each."""

from typing import NamedTuple


class Slip(NamedTuple):
    test: str
    lines: str
    mistake: str

    @property
    def edits(self):
        return {f"{self.test}_answer": self.lines}

    @property
    def problem(self):
        return self.test.split("_")[0]


def _function(body):
    return (
        f"def least_squares_line(x, y, fit=least_squares_line):\n    a, b = fit(x, y)\n    {body}"
    )


def _chi_squared(term):
    rows = "zip(y, fitted, sigma)"
    return f"def chi_squared(y, fitted, sigma):\n    return sum({term} for v, f, s in {rows})"


# The mistakes of the syllabus, in the order that it lists them.
LISTED = [
    Slip("p1_line", "b1 = 160 / 200; a1 = 6 - b1 * 7", "swapped x and y"),
    Slip("p1_line", "b1 = 242 / 220; a1 = 0", "forced the line through the origin"),
    Slip("p1_line", "b1 = 6 / 8; a1 = 3 - 2 * b1", "joined the first and last points"),
    Slip("p2_line", "b2 = 345 / 21; a2 = 0", "used Σy/Σx for the slope"),
    Slip("p1_sums", "sum_x2 = 30**2", "used (Σx)² for Σx²"),
    Slip("p6_line", "a6 = 50 / 6 + b6 * 5", "used ȳ + b·x̄ for the intercept"),
    Slip("p2_line", "a2, b2 = b2, a2", "swapped a and b"),
    Slip("p1_residual", "residual1 = 7 - 5", "reversed the residual's sign"),
    Slip("p8_line", "a8 = my_sum_y / 5 - round(b8, 1) * my_sum_x / 5", "rounded too early"),
]

_WEIGHTED = "current, voltage, sigma=sigma"
SLIPS = {
    "hw1": [
        *LISTED,
        Slip("p1_sums", "sum_xy = 30 * 35", "used Σx·Σy for Σxy"),
        Slip("p1_line", "b1 = 160 / 3600; a1 = 7 - 6 * b1", "used (Σx)² for Σx²"),
        Slip("p1_line", "a1 = 35 - 0.8 * 30", "used a sum for a mean"),
        Slip("p1_prediction", "prediction1 = 0.8 * 7", "left out the intercept"),
        Slip("p1_residual", "residual1 = 7", "gave the fitted value for the residual"),
        Slip("p2_slope", "choice2 = 'a'", "took a slope to show cause"),
        Slip("p3_costs", "fixed_cost, cost_per_stool = 2.5, 10", "swapped a and b"),
        Slip("p3_meaning", "choice3 = 'C'", "took extrapolation to be safe"),
        Slip("p4", "x_mean, y_mean = 30, 35", "used a sum for a mean"),
        Slip("p6_denominator", "denominator6 = 900 - 150", "used Σx² for (Σx)²"),
        Slip("p6_meaning", "choice6 = 'A'", "took a zero denominator for a zero slope"),
        Slip("p6_line", "a6 = 8.3 + 5", "kept too few digits"),
        Slip("p8_sums", "my_sum_x2 = my_sum_x**2", "used (Σx)² for Σx²"),
        Slip("p9", _function("return b, a"), "swapped a and b"),
        Slip("p9", _function("return fit(y, x)"), "swapped x and y"),
        Slip(
            "p9",
            _function("return (sum(y) - round(b, 2) * sum(x)) / len(x), round(b, 2)"),
            "rounded too early",
        ),
    ],
    "hw2": [
        Slip(
            "p1_resistance",
            "fit1 = fit_line(current, voltage, through_origin=True)\n"
            "resistance, resistance_error = fit1.b, fit1.stderr[0]",
            "ignored the error bars",
        ),
        Slip(
            "p1_resistance",
            f"fit1 = fit_line({_WEIGHTED})\nresistance, resistance_error = fit1.b, fit1.stderr[1]",
            "fitted an intercept that the model does not have",
        ),
        Slip(
            "p1_resistance",
            "resistance_error *= (fit1.chi_squared / 7) ** 0.5",
            "rescaled the standard error by the scatter",
        ),
        Slip("p1_resistance", "resistance_error **= 2", "gave the variance for the standard error"),
        Slip("p1_meaning", "choice1 = 'C'", "took the standard error for a hard limit"),
        Slip("p2_chi_squared", "chi2 /= dof", "gave the reduced χ² for χ²"),
        Slip("p2_chi_squared", "dof = 6", "miscounted the degrees of freedom"),
        Slip("p2_p_value", "p_value = 1 - p_value", "used the wrong tail for the p-value"),
        Slip("p2_verdict", "verdict = 'A' if verdict != 'A' else 'C'", "misread the p-value"),
        Slip("p3_parabola", "a3, c3 = c3, a3", "listed the coefficients in reverse"),
        Slip(
            "p3_parabola",
            "a3, b3, c3 = fit_polynomial(current, voltage, 2).params",
            "ignored the error bars",
        ),
        Slip("p4_power_law", "import math; a4 = math.log(a4)", "gave ln a for a"),
        Slip(
            "p4_power_law",
            "a4, b4 = fit_curve(current, power, 'power').params",
            "fitted the curve directly instead of by logarithms",
        ),
        Slip(
            "p4_power_law",
            "a4, b4 = fit_curve(current, power, 'exponential', linearize=True).params",
            "fitted an exponential instead of a power law",
        ),
        Slip("p5", _chi_squared("(v - f) ** 2 / s"), "divided by σ instead of σ²"),
        Slip("p5", _chi_squared("(v - f) / s"), "added the residuals without squaring them"),
    ],
}

_RHO = "import numpy; rho = numpy.corrcoef({})[0, 1]"
_IN_TURN = "[sorted(range(6), key=marks.__getitem__).index(i) + 1 for i in range(6)]"
_ENDS = "low, high = slope - {0} * slope_error, slope + {0} * slope_error"
SLIPS["hw3"] = [
    Slip("p1_sums", "sum_y2 = sum_y**2", "used (Σy)² for Σy²"),
    Slip("p1_sums", "sum_x2 = sum_x**2", "used (Σx)² for Σx²"),
    Slip("p1_r", "r = round(r**2, 2)", "gave r² for r"),
    Slip(
        "p1_r",
        "r = top / ((6 * sum_x2 - sum_x**2) * (6 * sum_y**2 - sum_y**2)) ** 0.5",
        "used (Σy)² for Σy²",
    ),
    Slip("p1_r", "r = round(-r, 2)", "gave r the wrong sign"),
    Slip("p1_r", "r = round(top / (6 * sum_x2 - sum_x**2), 2)", "gave the slope for r"),
    Slip("p1_units", "choice1 = 'B'", "took r for the slope"),
    Slip(
        "p2_ranks",
        "hour_ranks, mark_ranks = hours, marks",
        "used the values instead of their ranks",
    ),
    Slip("p2_ranks", f"mark_ranks = {_IN_TURN}", "did not average the tied ranks"),
    Slip(
        "p2_ranks",
        "mark_ranks = [sorted(marks).index(y) + 1 for y in marks]",
        "did not average the tied ranks",
    ),
    Slip(
        "p2_ranks",
        "mark_ranks = [7 - rank for rank in mark_ranks]",
        "ranked the two lists in opposite directions",
    ),
    Slip(
        "p2_ranks",
        "hour_ranks = [7 - rank for rank in hour_ranks]",
        "ranked the two lists in opposite directions",
    ),
    Slip(
        "p2_rho",
        _RHO.format("hours, marks") + ".round(2)",
        "used the values instead of their ranks",
    ),
    Slip("p2_rho", _RHO.format(f"hour_ranks, {_IN_TURN}"), "did not average the tied ranks"),
    Slip("p2_rho", "rho = round(-rho, 2)", "ranked the two lists in opposite directions"),
    Slip("p3_slope", "slope_error = round((fit.sse / 5 / 40) ** 0.5, 3)", "used n for n − 2"),
    Slip(
        "p3_slope",
        "slope_error = (fit.sse / 3) ** 0.5",
        "gave the scatter s for the standard error",
    ),
    Slip("p3_interval", _ENDS.format(2), "used 2, or the normal curve's 1.96, for t"),
    Slip("p3_interval", _ENDS.format(2.571), "used n for n − 2"),
    Slip("p3_interval", _ENDS.format(2.776), "used n − 1 for n − 2"),
    Slip("p3_interval", _ENDS.format(1), "went only one standard error each way"),
    Slip("p4_nitrate", "well_nitrate = fit.predict(well_reading)", "put the reading in as x"),
    Slip("p4_nitrate", "well_nitrate = well_reading / fit.b", "did not subtract the intercept"),
    Slip(
        "p4_error",
        "well_error = fit.solve_for_x(well_reading, readings=None).std_dev",
        "took the new reading to be exact",
    ),
    Slip("p5", "def pearson_r(x, y, r=pearson_r):\n    return r(x, y) ** 2", "gave r² for r"),
]
