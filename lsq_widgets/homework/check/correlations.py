"""Checks of Pearson's r, ranks and Spearman's ρ."""

from typing import Any

from ..answers import is_blank, is_several, listed, read_numbers, readable
from ..expected import correlation
from ..failure import CheckFailed
from ..follow_through import Earlier, judge
from ..functions import mark_function
from ..marking import HAND_ROUNDED, Column, Expected, Tolerance, Values
from ..ready_made import CORRELATIONS, FITS
from .report import mark, praise, step_of


def pearson_r(x: Column, y: Column, *, answer: object, within: Tolerance = HAND_ROUNDED) -> None:
    def of_their_sums(sums: Values) -> Expected | None:
        return correlation.pearson_from_sums(len(x), sums) if "Σy²" in sums else None

    earlier = Earlier(step_of("sums", x, y), "your sums", of_their_sums)
    mark(correlation.pearson(x, y), within, answer, earlier=earlier)


def pearson_function(
    function: object, x: Column, y: Column, *, unseen: bool = False, ready_made: bool = False
) -> None:
    """function(x, y) returns r. `unseen` and `ready_made` are as for `line_function`."""
    refused = () if ready_made else FITS | CORRELATIONS
    expected = correlation.pearson(x, y)
    values = mark_function(function, (x, y), expected, HAND_ROUNDED, unseen, refused)
    if not unseen:
        praise(values)


def ranks(x: Column, y: Column, *, of_x: object, of_y: object) -> None:
    """Two lists. They may count from the smallest or from the largest, if both do the same."""
    lists = _read_lists({"the ranks of x": of_x, "the ranks of y": of_y}, len(x))
    values = correlation.by_place(*lists.values())
    expected = min(
        (correlation.ranks(x, y, largest_first) for largest_first in (False, True)),
        key=lambda way: (
            len(way.unexplained(values, HAND_ROUNDED)),
            len(way.off(values, HAND_ROUNDED)),
        ),
    )
    try:
        judge(expected, values, HAND_ROUNDED, step_of("ranks", x, y))
    except CheckFailed as failure:
        # A dozen labels would bury the advice, so speak of whole lists.
        axes = {label[0] for label in expected.off(values, HAND_ROUNDED)}
        off = {name: given for name, given in lists.items() if name[-1] in axes}
        gave = listed(f"{', '.join(f'{rank:g}' for rank in off[name])} for {name}" for name in off)
        hint, feedback = (text.partition("\n")[2] for text in (failure.hint, failure.feedback))
        raise CheckFailed(
            f"Not right yet: look again at {listed(off)}.\n{hint}",
            *failure.mistakes,
            feedback=f"You gave {gave}, which is not right.\n{feedback}",
        ) from None
    print("✓ Right: both lists of ranks.")


def spearman_rho(x: Column, y: Column, *, answer: object, within: Tolerance = HAND_ROUNDED) -> None:
    """With ties, the shortcut passes too, with or without the textbooks' correction."""
    near = readable({"ρ": answer}).get("ρ", 0)
    expected = correlation.spearman(x, y, near)

    def of_their_ranks(theirs: Values) -> Expected:
        of_x, of_y = ([theirs[f"{axis}{row}"] for row in range(len(x))] for axis in "xy")
        return expected.but(correlation.rho_of_ranks(of_x, of_y, near))

    earlier = Earlier(step_of("ranks", x, y), "your ranks", of_their_ranks)
    mark(expected, within, answer, earlier=earlier)


def _read_lists(given: dict[str, Any], n: int) -> dict[str, list[float]]:
    # One number stands for each list that is there, so that blanks get the usual words.
    read_numbers({name: ... if is_blank(items) else 0 for name, items in given.items()})
    lists = {}
    for name, items in given.items():
        if not is_several(items) or len(items) != n:
            raise CheckFailed(f"For {name}, {n} numbers are needed, in square brackets.")
        places = {f"place {place} in {name}": item for place, item in enumerate(items, 1)}
        lists[name] = list(read_numbers(places).values())
    return lists
