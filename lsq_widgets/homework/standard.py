"""Ready-made parts for the topics of the lessons, each with its named mistakes.

Call one to get a copy for a question: `standard.line("Fit a line.", marks=2, a="a1", b="b1")`.
The arguments of each `right` are the numbers that the question must have.
"""

from .parts import Function, Numbers, Table
from .ready_made import CORRELATIONS, FITS
from .subjects import correlation, lab, result
from .subjects import line as straight

_SUMS = {"sum_x": "Σx", "sum_y": "Σy", "sum_xy": "Σxy", "sum_x2": "Σx²"}
_LINE = {"a": "a", "b": "b"}
_SLOPE = {"slope": result.SLOPE, "error": result.ERROR}

# The straight line, as it is worked by hand
sums = Numbers(_SUMS, right=straight.line_sums, together=True, called="your sums")
five_sums = sums(labels={"sum_y2": "Σy²"}, right=straight.sums)
line = Numbers(
    _LINE,
    right=straight.line,
    follows=straight.line_of_their_sums,
    together=True,
    called="your line",
)
line_from_sums = Numbers(_LINE, right=straight.line_of_totals, together=True)
denominator = Numbers({"denominator": "the denominator"}, right=straight.denominator)
prediction = Numbers(
    {"prediction": "the prediction"}, right=straight.prediction, follows=straight.their_prediction
)
residual = Numbers(
    {"residual": "the residual"}, right=straight.residual, follows=straight.residual_from
)
through_means = Numbers(
    {"copied_a": "a", "copied_b": "b", "x_mean": "x̄", "y_mean": "ȳ", "height": "ŷ at x̄"},
    right=straight.through_means,
    follows=straight.through_their_means,
    together=True,
    always_follows=True,
)
line_function = Function("function", right=straight.line, refused=FITS)

# Weighted fits, χ² and curves
slope_through_origin = Numbers(_SLOPE, right=lab.slope_through_origin, called="your fit")
chi_squared = Numbers(
    {"chi2": "χ²", "dof": lab.DOF},
    right=lab.chi_squared_through_origin,
    follows=lab.chi_squared_of_their_slope,
    called="your χ² and degrees of freedom",
)
p_value = Numbers(
    {"p_value": "the p-value"},
    right=lab.p_value_through_origin,
    follows=lab.p_value,
    called="your p-value",
)
parabola = Numbers(_LINE | {"c": "c"}, right=lab.parabola, together=True)
power_law = Numbers(_LINE, right=lab.power_law_by_logs, together=True)
chi_squared_function = Function("function", right=lab.chi_squared)

# A line's standard error, its interval, and a calibration
slope_and_error = Numbers(_SLOPE, right=result.slope_and_error, called="your slope or its error")
interval = Numbers(
    {"low": "the low end", "high": "the high end"},
    right=result.interval,
    follows=result.interval_about,
    together=True,
)
calibration = Numbers({"unknown": "x"}, right=result.calibration, follows=result.calibration_by)
calibration_error = Numbers({"unknown_error": result.ERROR}, right=result.calibration_error)

# Pearson's r, ranks and Spearman's ρ
pearson = Numbers("r", right=correlation.pearson, follows=correlation.pearson_of_their_sums)
ranks = Table(
    {"x_ranks": "the ranks of x", "y_ranks": "the ranks of y"},
    right=correlation.ranks,
    together=True,
    called="your ranks",
)
spearman = Numbers({"rho": "ρ"}, right=correlation.spearman, follows=correlation.rho_of_ranks)
pearson_function = Function("function", right=correlation.pearson, refused=FITS | CORRELATIONS)
