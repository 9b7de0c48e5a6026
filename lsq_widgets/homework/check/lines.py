"""Checks of the straight line, as it is worked by hand."""

from collections.abc import Callable, Hashable

from ..answers import read_numbers
from ..expected import line as straight
from ..expected.line import Sums, exact
from ..failure import CheckFailed
from ..follow_through import Answer, Earlier, memory, note_followed
from ..functions import mark_function
from ..marking import HAND_ROUNDED, Column, Expected, Number, Tolerance, Values, is_slip
from ..ready_made import FITS
from .report import mark, praise, step_of, written

_NOT_ASKED = object()


def sums(
    x: Column,
    y: Column,
    *,
    sum_x: object,
    sum_y: object,
    sum_xy: object,
    sum_x2: object,
    sum_y2: object = _NOT_ASKED,
    within: Tolerance = HAND_ROUNDED,
) -> None:
    fifth = [] if sum_y2 is _NOT_ASKED else [sum_y2]
    expected = straight.sums(x, y, with_y_squared=bool(fifth))
    mark(expected, within, sum_x, sum_y, sum_xy, sum_x2, *fifth, step=step_of("sums", x, y))


def line(x: Column, y: Column, *, a: object, b: object, within: Tolerance = HAND_ROUNDED) -> None:
    their_sums = Earlier(
        step_of("sums", x, y), "your sums", lambda sums: straight.line_of_sums(len(x), sums)
    )
    mark(straight.line(x, y), within, a, b, step=step_of("line", x, y), earlier=their_sums)


def line_from_sums(
    *,
    n: int,
    sum_x: float,
    sum_y: float,
    sum_xy: float,
    sum_x2: float,
    a: object,
    b: object,
    within: Tolerance = HAND_ROUNDED,
) -> None:
    mark(straight.line_from_sums(Sums(*exact([n, sum_x, sum_y, sum_xy, sum_x2]))), within, a, b)


def denominator(*, n: int, sum_x: float, sum_x2: float, answer: object) -> None:
    """nΣx² − (Σx)²."""
    mark(straight.denominator(Sums(*exact([n, sum_x, 0, 0, sum_x2]))), HAND_ROUNDED, answer)


def prediction(
    x: Column, y: Column, *, at: float, answer: object, within: Tolerance = HAND_ROUNDED
) -> None:
    expected = straight.prediction(x, y, at)
    earlier = _their_line(x, y, expected, lambda a, b: a + b * at)
    mark(expected, within, answer, earlier=earlier)


def residual(
    x: Column, y: Column, *, at: float, answer: object, within: Tolerance = HAND_ROUNDED
) -> None:
    """The residual of the first point whose x is `at`."""
    expected, observed = straight.residual(x, y, at), exact(y)[exact(x).index(exact([at])[0])]
    earlier = _their_line(x, y, expected, lambda a, b: observed - (a + b * at))
    mark(expected, within, answer, earlier=earlier)


def through_means(
    x: Column, y: Column, *, a: object, b: object, x_mean: object, y_mean: object, height: object
) -> None:
    """The means, and the height at x̄ of the student's line. A slip in that costs nothing here."""
    fit, means, label = straight.line(x, y), straight.means(x, y), "ŷ at x̄"
    given = read_numbers({"a": a, "b": b, "x̄": x_mean, "ȳ": y_mean, label: height})
    values = means.mark({"x̄": x_mean, "ȳ": y_mean}, HAND_ROUNDED)
    theirs = {name: given[name] for name in "ab"}
    is_right = not fit.off(theirs, HAND_ROUNDED)
    if not (is_right or _is_their_fit(fit, theirs, step_of("line", x, y))):
        raise CheckFailed(
            "Not right yet: look again at a and b.\nUse the line that you fitted to these points.",
            feedback=f"You used {written(theirs)}, which is not a line fitted to these points.",
        )
    on_their_line, at_the_mean = (
        HAND_ROUNDED.allows(given[label], target, means.size("ȳ"))
        for target in (given["a"] + given["b"] * given["x̄"], means.right["ȳ"])
    )
    if not (on_their_line or at_the_mean):
        wrong_height = Expected({label: means.right["ȳ"]}, [], "It is a + b·x̄.")
        raise wrong_height.failure({label: given[label]}, HAND_ROUNDED)
    praise({**values, label: given[label]})
    if not is_right:
        note_followed("your line")
    if not (on_their_line and at_the_mean):
        print("That earns these marks. But your line misses (x̄, ȳ), so look again at a and b.")


def line_function(
    function: object, x: Column, y: Column, *, unseen: bool = False, ready_made: bool = False
) -> None:
    """function(x, y) returns a, b. With `unseen`, nothing about the data or result is shown.

    With `ready_made`, it may call a library's fit.
    """
    refused = () if ready_made else FITS
    values = mark_function(function, (x, y), straight.line(x, y), HAND_ROUNDED, unseen, refused)
    if not unseen:
        praise(values)


def _their_line(
    x: Column, y: Column, expected: Expected, gives: Callable[[Number, Number], Number]
) -> Earlier:
    def due(fit: Values) -> Expected:
        return expected.but(dict.fromkeys(expected.right, gives(fit["a"], fit["b"])))

    return Earlier(step_of("line", x, y), "your line", due)


def _is_their_fit(fit: Expected, line: Values, step: Hashable) -> bool:
    """Whether a wrong line comes of a named mistake, or is the student's earlier honest try."""
    earlier = memory().answers.get(step, Answer())
    copied = any(not fit.off(line, HAND_ROUNDED, version) for version in earlier.versions)
    near = all(is_slip(line[label], fit.right[label], fit.scale[label]) for label in line)
    return (copied and (earlier.worked or near)) or not fit.unexplained(line, HAND_ROUNDED)
