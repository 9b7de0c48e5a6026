"""A column of dates or clock times, as days or seconds since the first."""

import datetime as dt
import re
from contextlib import suppress
from itertools import accumulate, pairwise

from ..errors import quoted
from .ambiguity import Answers, question

_DAY, _HALF_DAY = 86_400, 43_200
_ORDERS = {"dmy": "Day", "mdy": "Month", "ymd": "Year"}
# A date in figures that does not start with its full year, after any weekday.
_SHORT_DATE = re.compile(r"^(?:[^\W\d]+,? )?(\d\d?[-/.]\d\d?[-/.]\d{1,4})(?:,? +|T|$)")
# dateutil would read a bare number as a day, and 2026-31-01 as the 31st of January.
_NO_DATE = re.compile(r"\d+$|\d{4}[-/.](?:1[3-9]|[2-9]\d)")
_PACKED = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_CLOCK = re.compile(
    r"(?:(?P<days>\d+) days?,? )?(?P<parts>\d+:[0-5]\d(?P<third>:[0-5]\d)?)"
    r"(?P<fraction>[.,]\d+)?\s?(?P<half>[ap]m)?",
    re.IGNORECASE,
)

Elapsed = tuple[list[float | None], str]
"""Each cell's value, or None if it is no date or time of the column's sort; and their unit."""


def are_packed_dates(cells: list[str], answer: str | None) -> bool:
    """Whether numbers such as 20240131 are dates."""
    if answer == "none" or len(cells) < 2 or not all(map(_PACKED.fullmatch, cells)):
        return False
    if answer is None:
        raise question(
            f"{quoted(cells[0])} is a date or a number, and so is each value under it.",
            "dates",
            {"ymd": "They are dates", "none": "They are numbers"},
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
        return [None] * len(cells), ""
    timed = any(moment and moment.time() != dt.time() for moment in moments)
    step = dt.timedelta(seconds=1 if timed else _DAY)
    values = [
        (moment - first) / step if moment and bool(moment.tzinfo) == bool(first.tzinfo) else None
        for moment in moments
    ]
    return values, f"seconds since {first}" if timed else f"days since {first.date()}"


def _moments(cells: list[str], answer: str | None) -> list[dt.datetime | None]:
    """The dates, in the one order of day, month and year that suits the most of them."""
    days = dict.fromkeys(match[1] for match in map(_SHORT_DATE.match, cells) if match)
    by_order = {
        order: {day: date for day in days if (date := _date(day, order))}
        for order in ([answer] if answer in _ORDERS else _ORDERS)
    }
    best = max(by_order.values(), key=len)
    rivals = {order: dates for order, dates in by_order.items() if len(dates) == len(best)}
    for day in best:
        meanings = {order: dates[day] for order, dates in rivals.items() if day in dates}
        if len(set(meanings.values())) > 1:
            first = " or the ".join(_ORDERS[order].lower() for order in meanings)
            raise question(
                f"In {quoted(day)}, nothing shows whether the {first} comes first.",
                "dates",
                {
                    order: f"{_ORDERS[order]} first: {date.day} {date:%B %Y}"
                    for order, date in meanings.items()
                },
            )
    return [
        _moment(_SHORT_DATE.sub(lambda m: f"{best.get(m[1])} ", cell).strip()) for cell in cells
    ]


def _date(day: str, order: str) -> dt.date | None:
    for year in "Yy":
        with suppress(ValueError):
            form = " ".join(f"%{letter}" for letter in order.replace("y", year))
            return dt.datetime.strptime(re.sub(r"\D", " ", day), form).date()
    return None


def _moment(cell: str) -> dt.datetime | None:
    with suppress(ValueError):
        return dt.datetime.fromisoformat(cell)
    from dateutil import parser

    # dateutil fills in what a date lacks from the default, so two defaults show a lack.
    with suppress(ValueError, OverflowError):
        one, other = (parser.parse(cell, default=dt.datetime(y, 1, 1)) for y in (2000, 2004))
        if one == other and not _NO_DATE.match(cell):
            return one
    return None


def _in_seconds(clocks: list[re.Match[str] | None], answers: Answers, measured: bool) -> Elapsed:
    found = [clock for clock in clocks if clock]
    short = [clock for clock in found if not clock["third"]]
    form = answers.get("clock") or _short_form(short)
    seconds = [_seconds(clock, form) for clock in found]
    if max(seconds) < _DAY and (form == "h:m" or not short):
        backwards = [later < earlier for earlier, later in pairwise(seconds)]
        if any(backwards) and answers.get("overnight") is None:
            raise question(
                f"The clock goes back at {quoted(found[backwards.index(True) + 1][0])}. If it "
                "is a 12-hour clock, add am and pm.",
                "overnight",
                {True: "That is on the next day", False: "All are on one day, out of order"},
            )
        if answers.get("overnight"):
            days = accumulate(backwards, initial=0)
            seconds = [time + day * _DAY for time, day in zip(seconds, days, strict=True)]
    zero, start = (0, "0:00") if measured else (seconds[0], found[0][0])
    since = (round(time - zero, 9) for time in seconds)
    return [next(since) if clock else None for clock in clocks], f"seconds since {start}"


def _short_form(short: list[re.Match[str]]) -> str:
    """Whether 1:30 is hours and minutes, or minutes and seconds."""
    if any(clock["fraction"] for clock in short):
        return "m:s"
    if not short or any(clock["half"] for clock in short):
        return "h:m"
    raise question(
        f"{quoted(short[-1][0])} could be hours and minutes, or minutes and seconds.",
        "clock",
        {"h:m": "Hours and minutes", "m:s": "Minutes and seconds"},
    )


def _seconds(clock: re.Match[str], form: str) -> float:
    seconds = 0
    for part in clock["parts"].split(":"):
        seconds = 60 * seconds + int(part)
    if form == "h:m" and not clock["third"]:
        seconds *= 60
    if clock["half"]:
        seconds = seconds % _HALF_DAY + (_HALF_DAY if clock["half"].lower() == "pm" else 0)
    fraction = float((clock["fraction"] or "0").replace(",", "."))
    return int(clock["days"] or 0) * _DAY + seconds + fraction
