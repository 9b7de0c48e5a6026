"""Each student's own data, drawn from their roll number."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .answers import require_roll_number


class Points(NamedTuple):
    """Five points that are easy to fit by hand, and an x to predict at."""

    x: tuple[int, ...]
    y: tuple[int, ...]
    at: int

    def __str__(self) -> str:
        return f"{_table('4', x=self.x, y=self.y)}\n\nPredict y at x = {self.at}."


class Measurements(NamedTuple):
    """Readings of a resistor: amperes, volts, each voltage's error bar, and watts."""

    current: tuple[float, ...]
    voltage: tuple[float, ...]
    sigma: tuple[float, ...]
    power: tuple[float, ...]

    def __str__(self) -> str:
        rows = {"I (A)": self.current, "V (V)": self.voltage, "σ (V)": self.sigma}
        return _table("8.2f", **rows)


class Scores(NamedTuple):
    """Six made-up students: hours a day on the phone, and a test mark. Two marks are equal."""

    x: tuple[int, ...]
    y: tuple[int, ...]

    def __str__(self) -> str:
        return _table("4", **{"hours, x": self.x, " mark, y": self.y})


class Calibration(NamedTuple):
    """Five known concentrations, a meter's reading for each, and its reading for a sample."""

    x: tuple[int, ...]
    y: tuple[float, ...]
    reading: float

    def __str__(self) -> str:
        table = _table("6.1f", **{"x (mg/L)": self.x, "y (mV)  ": self.y})
        return f"{table}\n\nThe well water reads {self.reading} mV."


def _table(style: str, **rows: tuple[float, ...]) -> str:
    return "\n".join(
        f"{name} |" + "".join(format(value, style) for value in row) for name, row in rows.items()
    )


def own_points(roll_number: object, homework: str) -> Points:
    """Whole numbers whose a and b end within two decimals. Each `homework` name gives others."""
    return Points(*_own("points", roll_number, homework))


def own_measurements(roll_number: object, homework: str) -> Measurements:
    """Eight readings whose χ² about V = IR is plainly ordinary, too large or too small."""
    return Measurements(*_own("measurements", roll_number, homework))


def own_scores(roll_number: object, homework: str) -> Scores:
    """Whole numbers that fall loosely together, with one tie in y."""
    return Scores(*_own("scores", roll_number, homework))


def own_calibration(roll_number: object, homework: str) -> Calibration:
    """Five readings whose slope has a standard error of 5 to 7%, and one to read backwards."""
    return Calibration(*_own("calibration", roll_number, homework))


def _own(kind: str, roll_number: object, homework: str) -> list[Any]:
    fields = draw(kind, require_roll_number(roll_number), str(homework))
    return [tuple(field) if isinstance(field, list) else field for field in fields]


def draw(kind: str, roll_number: str, homework: str) -> Sequence[Any]:
    """Drawing needs the right answers, so in the sandbox `graded.stand_in` replaces this."""
    from .subjects import draws

    return draws.draw(kind, roll_number, homework)
