"""The mistakes that hints, feedback and the class report call by name."""

from dataclasses import dataclass

from .topics import cite


@dataclass(frozen=True)
class Mistake:
    """`name` completes "It looks as if you ...". `topic` is one of TOPICS, or names a lesson."""

    name: str
    topic: str = ""
    advice: str = ""

    def describe(self) -> str:
        return f"It looks as if you {self.name}. {self.advice}".strip()

    def explain(self) -> str:
        return (
            f"{self.describe()} See {lesson}." if (lesson := cite(self.topic)) else self.describe()
        )


# The table and its sums
ADDED_X_AND_Y = Mistake("added x and y", "table of sums", "xy means x times y.")
DOUBLED_X = Mistake("doubled x instead of squaring it", "table of sums", "x² means x times x.")
SQUARE_OF_SUM = Mistake(
    "used (Σx)² for Σx²",
    "table of sums",
    "For Σx², square each x first and then add the squares.",
)
SUM_OF_SQUARES = Mistake(
    "used Σx² for (Σx)²",
    "line formulas",
    "For (Σx)², add the x values first and then square the total.",
)
PRODUCT_OF_SUMS = Mistake(
    "used Σx·Σy for Σxy", "table of sums", "For Σxy, multiply each x by its own y and then add."
)
SUM_FOR_MEAN = Mistake("used a sum for a mean", "line formulas", "A mean is the sum divided by n.")

# The line
X_Y_SWAPPED = Mistake(
    "swapped x and y",
    "slope and intercept",
    "x is what you know, and y is what you want to predict.",
)
A_B_SWAPPED = Mistake(
    "swapped a and b",
    "slope and intercept",
    "In ŷ = a + bx, a is the intercept and b is the slope.",
)
THROUGH_ORIGIN = Mistake(
    "forced the line through the origin",
    "line formulas",
    "Σxy/Σx² is the slope only of a line that has no intercept.",
)
END_POINTS_JOINED = Mistake(
    "joined the first and last points", "residuals", "Least squares uses every point."
)
RATIO_OF_SUMS = Mistake(
    "used Σy/Σx for the slope", "line formulas", "The slope is (nΣxy − ΣxΣy)/(nΣx² − (Σx)²)."
)
N_LEFT_OUT = Mistake(
    "left n out of the formula",
    "line formulas",
    "n, the number of points, multiplies Σxy and Σx².",
)
INTERCEPT_SIGN = Mistake(
    "used ȳ + b·x̄ for the intercept",
    "line formulas",
    "The intercept is ȳ minus b·x̄. Take care if b is negative.",
)
SLOPE_SIGN = Mistake(
    "gave the slope the wrong sign",
    "line formulas",
    "Its numerator is nΣxy minus ΣxΣy, in that order.",
)
ROUNDED_EARLY = Mistake(
    "rounded too early",
    "rounding",
    "Keep every digit while you work, and round only the final answer.",
)
TOO_FEW_DIGITS = Mistake("kept too few digits", "rounding", "You are close: give more of them.")
POWER_OF_TEN = Mistake(
    "were out by a power of ten", "", "Check the decimal point, and the unit that was asked for."
)

# Using the line
INTERCEPT_LEFT_OUT = Mistake("left out the intercept", "prediction", "A prediction is a + bx.")
RESIDUAL_SIGN = Mistake(
    "reversed the residual's sign",
    "what a residual is",
    "A residual is observed minus predicted, y − ŷ.",
)
FITTED_FOR_RESIDUAL = Mistake(
    "gave the fitted value for the residual",
    "what a residual is",
    "Subtract it from the observed y.",
)

# Curves
ORDER_REVERSED = Mistake(
    "listed the coefficients in reverse",
    "polynomials",
    "We write a + bx + cx², but numpy.polyfit puts the highest power first.",
)
LOG_NOT_UNDONE = Mistake(
    "gave ln a for a", "fitting by logarithms", "The line's intercept is ln a; undo it with exp."
)
LOG_BASES_MIXED = Mistake(
    "mixed two kinds of logarithm", "fitting by logarithms", "exp undoes ln, but not log₁₀."
)
ONLY_Y_LOGGED = Mistake(
    "fitted an exponential instead of a power law",
    "fitting by logarithms",
    "A power law is straight only after you take logarithms of both x and y.",
)
FITTED_DIRECTLY = Mistake(
    "fitted the curve directly instead of by logarithms",
    "fitting by logarithms",
    "That is a valid method, but not the one that this problem asks for.",
)

# Error bars
ERROR_BARS_IGNORED = Mistake(
    "ignored the error bars", "weights", "A reading with a small σ must count for more."
)
SIGMA_NOT_SQUARED = Mistake("divided by σ instead of σ²", "weights", "Each weight is 1/σ².")
INTERCEPT_FITTED = Mistake(
    "fitted an intercept that the model does not have",
    "no intercept",
    "This model passes through the origin.",
)
ERROR_RESCALED = Mistake(
    "rescaled the standard error by the scatter",
    "weights",
    "With known σ it comes from the error bars alone (in curve_fit, absolute_sigma=True).",
)
VARIANCE_FOR_ERROR = Mistake(
    "gave the variance for the standard error", "weights", "Take the square root."
)
NOT_SQUARED = Mistake(
    "added the residuals without squaring them",
    "weights",
    "Square each (y − ŷ)/σ before you add.",
)
REDUCED_CHI_SQUARED = Mistake(
    "gave the reduced χ² for χ²",
    "goodness of fit",
    "χ² is the plain sum. Do not divide it by the degrees of freedom.",
)
DEGREES_MISCOUNTED = Mistake(
    "miscounted the degrees of freedom",
    "goodness of fit",
    "Count the readings, then subtract one for each parameter that was fitted.",
)
WRONG_TAIL = Mistake(
    "used the wrong tail for the p-value",
    "goodness of fit",
    "p is the chance of a χ² this large or larger.",
)
P_MISREAD = Mistake(
    "misread the p-value",
    "goodness of fit",
    "p is the chance of this much scatter or more, if the model and the error bars are right.",
)

# Intervals and calibration
TWO_FOR_T = Mistake(
    "used 2, or the normal curve's 1.96, for t",
    "intervals",
    "A standard error found from the scatter of a few points needs Student's t, which is larger.",
)
N_FOR_DEGREES = Mistake(
    "used n for n − 2",
    "intervals",
    "Fitting a and b uses up two degrees of freedom, both in s² = S/(n − 2) and in t.",
)
ONE_DEGREE_TOO_MANY = Mistake(
    "used n − 1 for n − 2", "intervals", "A mean uses up one degree of freedom; a line, two."
)
SCATTER_FOR_ERROR = Mistake(
    "gave the scatter s for the standard error", "intervals", "Divide s by √Sxx."
)
T_LEFT_OUT = Mistake(
    "went only one standard error each way", "intervals", "Multiply the standard error by t."
)
ONE_TAILED_T = Mistake(
    "took t from the one-tailed column",
    "intervals",
    "An interval can miss on either side, so each tail gets half of the chance of a miss.",
)
ENDS_SWAPPED = Mistake("swapped the two ends", "intervals", "The low end is the smaller one.")
READ_FORWARDS = Mistake(
    "put the reading in as x", "calibration", "The reading is a y: solve y = a + bx for x."
)
INTERCEPT_NOT_TAKEN_OFF = Mistake(
    "did not subtract the intercept",
    "calibration",
    "Subtract a from the reading, then divide by b.",
)
BRACKETS_LEFT_OUT = Mistake(
    "left out the brackets round y − a", "calibration", "Python divides before it subtracts."
)
READING_TAKEN_AS_EXACT = Mistake(
    "took the new reading to be exact",
    "calibration",
    "It scatters as the others did, and that adds to the uncertainty of the line.",
)

# Correlation
R_SQUARED_FOR_R = Mistake(
    "gave r² for r", "pearson's r", "r is the square root of r², and has the sign of the slope."
)
SQUARE_OF_Y_SUM = Mistake(
    "used (Σy)² for Σy²", "pearson's r", "For Σy², square each y first and then add the squares."
)
DOUBLED_Y = Mistake("doubled y instead of squaring it", "pearson's r", "y² means y times y.")
ROOT_LEFT_OUT = Mistake(
    "left out the square root", "pearson's r", "The whole denominator of r is under a root."
)
ROOT_WITHOUT_BRACKETS = Mistake(
    "left out the brackets under the square root",
    "pearson's r",
    "In u * v**0.5, Python takes the root of v alone. Write (u * v)**0.5.",
)
SLOPE_FOR_R = Mistake(
    "gave the slope for r",
    "pearson's r",
    "They have the same numerator, but r's denominator has y too.",
)
SIGN_OF_R_LOST = Mistake(
    "gave r the wrong sign", "pearson's r", "r is negative when y falls as x rises."
)
VALUES_FOR_RANKS = Mistake(
    "used the values instead of their ranks",
    "spearman's rho",
    "First replace each value by its place in its own list.",
)
RANKED_OPPOSITE_WAYS = Mistake(
    "ranked the two lists in opposite directions",
    "spearman's rho",
    "Count from the same end in both lists, or ρ changes its sign.",
)
ORDER_FOR_RANKS = Mistake(
    "put the ranks in order",
    "spearman's rho",
    "Each rank stays in the place of its value, so that the pairs stay together.",
)
TIES_NOT_AVERAGED = Mistake(
    "did not average the tied ranks",
    "tied ranks",
    "Equal values each get the mean of the places that they fill.",
)
TIED_GROUP_MISSED = Mistake(
    "missed a group of tied values", "tied ranks", "Every group counts, in both lists."
)
TWELVE_LEFT_OUT = Mistake(
    "did not divide by twelve", "tied ranks", "Each group adds a twelfth of its m³ − m."
)
CORRECTION_LEFT_OUT = Mistake(
    "left out the correction for ties", "tied ranks", "Add T to Σd² before you multiply."
)
EXACT_RHO = Mistake(
    "gave the exact ρ, which is Pearson's r of the ranks",
    "tied ranks",
    "That is also valid, but this box asks for the shortcut with T, as examinations do.",
)
D_NOT_SQUARED = Mistake(
    "did not square d", "rank differences", "d is one rank minus the other, and d² is d times d."
)
NOT_TAKEN_FROM_ONE = Mistake(
    "left out the 1 in front", "rank differences", "The shortcut subtracts its fraction from 1."
)
