"""A column of dates or clock times, as days or seconds since the first."""

import datetime as dt
import re
from contextlib import suppress
from itertools import accumulate, pairwise
from typing import NamedTuple

from lsq_widgets.data.errors import quoted

from .questions import Answers, Choice, Question

_DAY = 86_400
_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
_IN_FIGURES = re.compile(r"(?:[^\W\d]+,? )?(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})(?:(?:,? +|T)(.+))?")
_PACKED = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_CLOCK = re.compile(
    r"(?:(?P<days>\d+) days?,? )?(?P<parts>\d+:[0-5]\d(?::[0-5]\d)?)(?P<fraction>[.,]\d+)?"
    r"\s?(?P<half>[ap]m)?",
    re.IGNORECASE,
)


class Elapsed(NamedTuple):
    values: list[float | None]
    """None for a cell that is no date or time of the column's sort."""
    unit: str


def are_packed_dates(cells: list[str], answer: str | None) -> bool:
    """Whether numbers such as 20240131 are dates."""
    if answer == "none" or len(cells) < 2 or not all(map(_PACKED.fullmatch, cells)):
        return False
    if answer is None:
        raise Question(
            f"{quoted(cells[0])} is a date or a number, and so is each value under it.",
            Choice("They are dates", {"dates": "ymd"}),
            Choice("They are numbers", {"dates": "none"}),
        )
    return True


def elapsed(cells: list[str], answers: Answers, *, measured: bool) -> Elapsed:
    """A time that is `measured`, as that of a race is, keeps its own zero."""
    clocks = [_CLOCK.fullmatch(cell) for cell in cells]
    if 2 * sum(map(bool, clocks)) > len(cells):
        return _in_seconds(clocks, answers, measured)
    moments = _moments(cells, answers.get("dates"))
    first = next(filter(None, moments), None)
    if first is None:
        return Elapsed([None] * len(cells), "")
    timed = any(moment and moment.time() != dt.time() for moment in moments)
    step = dt.timedelta(seconds=1 if timed else _DAY)
    values = [
        (moment - first) / step if moment and bool(moment.tzinfo) == bool(first.tzinfo) else None
        for moment in moments
    ]
    return Elapsed(values, f"seconds since {first}" if timed else f"days since {first.date()}")


def _moments(cells: list[str], answer: str | None) -> list[dt.datetime | None]:
    """The dates, in the one order of day, month and year that suits the most of them."""
    doubtful = [m for m in map(_IN_FIGURES.fullmatch, cells) if m and len(m[1]) < 3]
    days = {(match[1], match[3], match[4]) for match in doubtful}
    readings = {order: {parts: _date(parts, order) for parts in days} for order in _ORDERS}
    fits = {order: sum(map(bool, dates.values())) for order, dates in readings.items()}
    orders = [order for order in _ORDERS if fits[order] == max(fits.values())]
    if answer in _ORDERS:
        orders = [answer]
    for match in doubtful if len(orders) > 1 else []:
        meanings = {order: readings[order][match[1], match[3], match[4]] for order in orders}
        if len(set(meanings.values())) > 1:
            first = " or the ".join(_ORDERS[order].split()[0].lower() for order in orders)
            raise Question(
                f"In {quoted(match[0])}, nothing shows whether the {first} comes first.",
                *(
                    Choice(f"{_ORDERS[order]}: {date.day} {date:%B %Y}", {"dates": order})
                    for order, date in meanings.items()
                    if date
                ),
            )
    return [_moment(cell, readings[orders[0]]) for cell in cells]


def _date(parts: tuple[str, str, str], order: str) -> dt.date | None:
    year = "%Y" if len(parts[order.index("y")]) == 4 else "%y"
    form = " ".join(year if letter == "y" else f"%{letter}" for letter in order)
    with suppress(ValueError):
        return dt.datetime.strptime(" ".join(parts), form).date()
    return None


def _moment(cell: str, dates: dict[tuple[str, str, str], dt.date | None]) -> dt.datetime | None:
    if (match := _IN_FIGURES.fullmatch(cell)) and len(match[1]) < 3:
        if not (date := dates[match[1], match[3], match[4]]):
            return None
        cell = f"{date} {match[5] or ''}".strip()
    with suppress(ValueError):
        return dt.datetime.fromisoformat(cell)
    from dateutil import parser

    # dateutil fills in what a date lacks, and would read 2026-31-01 as the 31st of January.
    with suppress(ValueError, OverflowError):
        one, other = (parser.parse(cell, default=dt.datetime(y, 1, 1)) for y in (2000, 2004))
        swapped = match and len(match[1]) > 2 and one.month != int(match[3])
        return one if one == other and not swapped and not cell.isdecimal() else None
    return None


def _in_seconds(clocks: list[re.Match[str] | None], answers: Answers, measured: bool) -> Elapsed:
    found = [clock for clock in clocks if clock]
    short = [clock for clock in found if clock["parts"].count(":") == 1]
    form = answers.get("clock") or _short_form(short)
    seconds = [_seconds(clock, form) for clock in found]
    if max(seconds) < _DAY and (form == "h:m" or not short):
        backwards = [later < earlier for earlier, later in pairwise(seconds)]
        if any(backwards) and answers.get("overnight") is None:
            raise Question(
                f"The clock goes back at {quoted(found[backwards.index(True) + 1][0])}. If it "
                "is a 12-hour clock, add am and pm.",
                Choice("That is on the next day", {"overnight": True}),
                Choice("All are on one day, out of order", {"overnight": False}),
            )
        if answers.get("overnight"):
            days = accumulate(backwards, initial=0)
            seconds = [time + day * _DAY for time, day in zip(seconds, days, strict=True)]
    zero, start = (0, "0:00") if measured else (seconds[0], found[0][0])
    since = (round(time - zero, 9) for time in seconds)
    return Elapsed([next(since) if clock else None for clock in clocks], f"seconds since {start}")


def _short_form(short: list[re.Match[str]]) -> str:
    """Whether 1:30 is hours and minutes, or minutes and seconds."""
    if any(clock["fraction"] for clock in short):
        return "m:s"
    if not short or any(clock["half"] for clock in short):
        return "h:m"
    raise Question(
        f"{quoted(short[-1][0])} could be hours and minutes, or minutes and seconds.",
        Choice("Hours and minutes", {"clock": "h:m"}),
        Choice("Minutes and seconds", {"clock": "m:s"}),
    )


def _seconds(clock: re.Match[str], form: str) -> float:
    parts = list(map(int, clock["parts"].split(":")))
    hours, minutes, seconds = (
        parts if len(parts) == 3 else [*parts, 0] if form == "h:m" else [0, *parts]
    )
    if clock["half"]:
        hours = hours % 12 + 12 * (clock["half"].lower() == "pm")
    fraction = float((clock["fraction"] or "0").replace(",", "."))
    return int(clock["days"] or 0) * _DAY + hours * 3600 + minutes * 60 + seconds + fraction
