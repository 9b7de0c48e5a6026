"""The mistakes that hints, feedback and the class report call by name."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Mistake:
    """`name` completes "It looks as if you ..."; `lesson` says where to read about it."""

    name: str
    lesson: str
    advice: str = ""

    def describe(self) -> str:
        return f"It looks as if you {self.name}. {self.advice}".strip()

    def explain(self) -> str:
        return f"{self.describe()} See {self.lesson}."


_PRINCIPLE = "Lecture 24, section 3"
_MEANING = "Lecture 24, section 4"
_FORMULAS = "Lecture 24, section 6"
_EXAMPLE = "Lecture 24, section 7"

# The table and its sums
ADDED_X_AND_Y = Mistake("added x and y", _EXAMPLE, "xy means x times y.")
DOUBLED_X = Mistake("doubled x instead of squaring it", _EXAMPLE, "x² means x times x.")
SQUARE_OF_SUM = Mistake(
    "used (Σx)² for Σx²", _EXAMPLE, "For Σx², square each x first and then add the squares."
)
SUM_OF_SQUARES = Mistake(
    "used Σx² for (Σx)²", _FORMULAS, "For (Σx)², add the x values first and then square the total."
)
PRODUCT_OF_SUMS = Mistake(
    "used Σx·Σy for Σxy", _EXAMPLE, "For Σxy, multiply each x by its own y and then add."
)
SUM_FOR_MEAN = Mistake("used a sum for a mean", _FORMULAS, "A mean is the sum divided by n.")

# The line
X_Y_SWAPPED = Mistake(
    "swapped x and y", _MEANING, "x is what you know, and y is what you want to predict."
)
A_B_SWAPPED = Mistake(
    "swapped a and b", _MEANING, "In ŷ = a + bx, a is the intercept and b is the slope."
)
THROUGH_ORIGIN = Mistake(
    "forced the line through the origin",
    _FORMULAS,
    "Σxy/Σx² is the slope only of a line that has no intercept.",
)
END_POINTS_JOINED = Mistake(
    "joined the first and last points", _PRINCIPLE, "Least squares gives every point a say."
)
RATIO_OF_SUMS = Mistake(
    "used Σy/Σx for the slope", _FORMULAS, "The slope is (nΣxy − ΣxΣy)/(nΣx² − (Σx)²)."
)
N_LEFT_OUT = Mistake(
    "left n out of the formula", _FORMULAS, "n, the number of points, multiplies Σxy and Σx²."
)
INTERCEPT_SIGN = Mistake(
    "used ȳ + b·x̄ for the intercept", _FORMULAS, "The intercept is ȳ minus b·x̄; mind b's own sign."
)
ROUNDED_EARLY = Mistake(
    "rounded too early",
    "Lecture 24, section 8",
    "Keep every digit while you work, and round only the final answer.",
)
TOO_FEW_DIGITS = Mistake(
    "kept too few digits", "Lecture 24, section 8", "You are close: give more of them."
)

# Using the line
INTERCEPT_LEFT_OUT = Mistake("left out the intercept", _EXAMPLE, "A prediction is a + bx.")
RESIDUAL_SIGN = Mistake(
    "reversed the residual's sign", _PRINCIPLE, "A residual is observed minus predicted, y − ŷ."
)
FITTED_FOR_RESIDUAL = Mistake(
    "gave the fitted value for the residual", _PRINCIPLE, "Subtract it from the observed y."
)

# Curves
ORDER_REVERSED = Mistake(
    "listed the coefficients in reverse",
    "Notebook 3, section 3",
    "We write a + bx + cx², but numpy.polyfit puts the highest power first.",
)
LOG_NOT_UNDONE = Mistake(
    "gave ln a for a", "Notebook 3, section 4", "The line's intercept is ln a; undo it with exp."
)
LOG_BASES_MIXED = Mistake(
    "mixed two kinds of logarithm", "Notebook 3, section 4", "exp undoes ln, but not log₁₀."
)
ONLY_Y_LOGGED = Mistake(
    "fitted an exponential instead of a power law",
    "Notebook 3, section 4",
    "A power law is straight only after you take logarithms of both x and y.",
)
FITTED_DIRECTLY = Mistake(
    "fitted the curve directly instead of by logarithms",
    "Notebook 3, section 4",
    "That is a sound method, but not the one that this problem asks for.",
)

# Error bars
_WEIGHTS = "Notebook 4, section 2"
_GOODNESS = "Notebook 4, section 3"
ERROR_BARS_IGNORED = Mistake(
    "ignored the error bars", _WEIGHTS, "A reading with a small σ must count for more."
)
SIGMA_NOT_SQUARED = Mistake("divided by σ instead of σ²", _WEIGHTS, "Each weight is 1/σ².")
INTERCEPT_FITTED = Mistake(
    "fitted an intercept that the model does not have",
    "Notebook 2, section 4",
    "This model passes through the origin.",
)
ERROR_RESCALED = Mistake(
    "rescaled the standard error by the scatter",
    _WEIGHTS,
    "With known σ it comes from the error bars alone (in curve_fit, absolute_sigma=True).",
)
VARIANCE_FOR_ERROR = Mistake(
    "gave the variance for the standard error", _WEIGHTS, "Take the square root."
)
NOT_SQUARED = Mistake(
    "added the residuals without squaring them", _WEIGHTS, "Square each (y − ŷ)/σ before you add."
)
REDUCED_CHI_SQUARED = Mistake(
    "gave the reduced χ² for χ²", _GOODNESS, "χ² is the plain sum, with nothing divided out."
)
DEGREES_MISCOUNTED = Mistake(
    "miscounted the degrees of freedom",
    _GOODNESS,
    "Count the readings, then subtract one for each parameter that was fitted.",
)
WRONG_TAIL = Mistake(
    "used the wrong tail for the p-value",
    _GOODNESS,
    "p is the chance of a χ² this large or larger.",
)
P_MISREAD = Mistake(
    "misread the p-value",
    _GOODNESS,
    "p is how often a right model with honest error bars would scatter this much or more.",
)
