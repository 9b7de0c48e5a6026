"""Judge one part, and tell the student when it has passed."""

from collections.abc import Hashable

from ..expected.line import exact
from ..failure import short_lines
from ..follow_through import Earlier, judge
from ..marking import Column, Expected, Tolerance, Values, in_figures


def step_of(name: str, *columns: Column) -> Hashable:
    """Checks that are given the same data are steps of one problem."""
    return name, *(tuple(exact(column)) for column in columns)


def mark(
    expected: Expected,
    within: Tolerance,
    *answers: object,
    step: Hashable = None,
    earlier: Earlier | None = None,
) -> None:
    given = dict(zip(expected.right, answers, strict=True))
    praise(*judge(expected, given, within, step, earlier))


def praise(values: Values, given: str = "") -> None:
    if not given:
        print(f"✓ Right: {written(values)}.")
        return
    text = (
        f"Your method is right here: given {given}, you should get {written(values)}.\n"
        f"But there is a slip in {given}. Mend that first, and then do this part again."
    )
    print(*short_lines(text), sep="\n")


def written(values: Values) -> str:
    return ", ".join(f"{label} = {in_figures(number)}" for label, number in values.items())
