"""Every shipped question for 500 made-up students, who work with NumPy and SciPy.

A student rounds each answer as the lessons teach, and carries on from what they wrote. Each makes
one slip, and the students take the slips in turn. With LSQ_EVERY_SLIP=1, each makes them all.
"""

import os
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from scipy.special import chdtrc

from lsq_widgets.homework import Choice, Function, check, load
from lsq_widgets.homework.findings import Marker

QUESTIONS = Path(__file__).parents[2] / "assignments/questions"
# A slip with this name has none, so it is tested only for what it costs.
MISCOPIED = "miscopied"


def two(*values):
    """Two decimals, or two figures if that is more."""
    return [round(v, 2) if abs(v) >= 0.1 else float(f"{round(v, 9):.2g}") for v in values]


def three(*values):
    return [float(f"{value:.3g}") for value in values]


def reported(value, error):
    """The error to two figures, and the value to the same decimal place."""
    places = 1 - int(np.floor(np.log10(error)))
    return round(value, places), round(error, places)


def sums(s, x2=None, xy=None, y2=None):
    return [s.x.sum(), s.y.sum(), xy or s.x @ s.y, x2 or s.x @ s.x, y2 or s.y @ s.y]


def line(s, b=None, sign=-1):
    """From the sums that the student wrote, if the question asked for them."""
    n, (x, y, xy, x2) = len(s.x), getattr(s, "sums", sums(s))[:4]
    b = b or (n * xy - x * y) / (n * x2 - x**2)
    return two(b, y / n + sign * b * x / n)


def from_totals(x2, sign=1):
    b = sign * (6 * 200 - 30 * 50) / (6 * x2 - 900)
    return two(b, 50 / 6 - 5 * b)


def pearson(s):
    n, (x, y, xy, x2, y2) = len(s.x), s.sums
    return (n * xy - x * y) / np.sqrt((n * x2 - x**2) * (n * y2 - y**2))


def weighted(s, power=2):
    weights = s.sigma**-power
    return weights @ (s.x * s.y) / (weights @ s.x**2), (weights @ s.x**2) ** -0.5


def chi_squared(s, power=2):
    """With the unrounded slope, unless the student's own is wrong."""
    slope = weighted(s)[0] if s.slipped != "p1_resistance" else s.resistance[0]
    return (s.y - slope * s.x) ** 2 @ s.sigma**-power


def logs(s):
    return np.polyfit(np.log(s.x), np.log(s.x * s.y), 1)


def ends(s, t):
    slope, error = s.slope
    return three(slope - t * error, slope + t * error)


def unknown(s):
    """The nitrate in the well, and its error with and without that of the new reading."""
    slope = s.slope[0] if s.slipped == "p3_slope" else s.fit.slope
    x, sxx = (s.reading - s.fit.intercept) / s.fit.slope, s.x.var() * 5
    scatter, of_line = s.fit.stderr * sxx**0.5 / s.fit.slope, 1 / 5 + (x - 6) ** 2 / sxx
    errors = scatter * (1 + of_line) ** 0.5, scatter * of_line**0.5
    return (s.reading - s.fit.intercept) / slope, *errors


SUMS = {
    None: sums,
    "(Σx)² for Σx²": lambda s: sums(s, x2=s.x.sum() ** 2),
    "Σx·Σy for Σxy": lambda s: sums(s, xy=s.x.sum() * s.y.sum()),
    MISCOPIED: lambda s: sums(s, xy=s.x @ s.y + 7),
}
LINE = {
    None: line,
    "ȳ + b·x̄": lambda s: line(s, sign=1),
    "through the origin": lambda s: line(s, s.x @ s.y / (s.x @ s.x)),
    "Σy/Σx": lambda s: line(s, s.y.sum() / s.x.sum()),
    "wrong sign": lambda s: line(s, -s.fit.slope),
    "swapped a and b": lambda s: line(s)[::-1],
    MISCOPIED: lambda s: line(s, s.fit.slope * 2 / 3),
}
PREDICTION = {
    None: lambda s: two(s.line[1] + s.line[0] * s.at),
    "left out the intercept": lambda s: two(s.line[0] * s.at),
}
# For each part: what later steps call its answers, and the answers in the order of its boxes.
STEPS = {
    "hw1": {
        "p1_sums": ("sums", SUMS),
        "p1_line": ("line", LINE),
        "p1_prediction": ("", PREDICTION),
        "p1_residual": (
            "",
            {
                None: lambda s: two(5 - s.line[1] - 6 * s.line[0]),
                "residual's sign": lambda s: two(s.line[1] + 6 * s.line[0] - 5),
            },
        ),
        "p2_line": ("", LINE),
        "p3_costs": ("", {None: lambda s: [2.5, 10], "rupees": lambda s: [250, 1000]}),
        "p4": (
            "",
            {
                None: lambda s: [*s.line[::-1], 6, 7, *two(s.line[1] + 6 * s.line[0])],
                "sum for a mean": lambda s: [*s.line[::-1], 30, 35, 7],
            },
        ),
        "p6_denominator": ("", {None: lambda s: [0], "Σx² for (Σx)²": lambda s: [750]}),
        "p6_line": (
            "",
            {None: lambda s: from_totals(200), "wrong sign": lambda s: from_totals(200, -1)},
        ),
        "p8_sums": ("sums", SUMS),
        "p8_line": ("line", LINE),
        "p8_prediction": ("", PREDICTION),
    },
    "hw2": {
        "p1_resistance": (
            "resistance",
            {
                None: lambda s: reported(*weighted(s)),
                "σ instead of σ²": lambda s: three(*weighted(s, 1)),
                "variance": lambda s: three(weighted(s)[0], weighted(s)[1] ** 2),
                MISCOPIED: lambda s: reported(weighted(s)[0] + 0.3, weighted(s)[1]),
            },
        ),
        "p2_chi_squared": (
            "chi2",
            {
                None: lambda s: [*two(chi_squared(s)), 7],
                "reduced": lambda s: [*three(chi_squared(s) / 7), 7],
                "miscounted": lambda s: [*two(chi_squared(s)), 8],
                "σ instead of σ²": lambda s: [*three(chi_squared(s, 1)), 7],
            },
        ),
        "p2_p_value": (
            "p",
            {
                None: lambda s: [round(chdtrc(*s.chi2[::-1]), 2)],
                "wrong tail": lambda s: [round(1 - chdtrc(*s.chi2[::-1]), 2)],
            },
        ),
        "p2_verdict": (
            "",
            {None: lambda s: "C" if s.p[0] < 0.05 else "B" if s.p[0] > 0.95 else "A"},
        ),
        "p3_parabola": (
            "",
            {
                None: lambda s: three(*np.polyfit(s.x, s.y, 2, w=1 / s.sigma)[::-1]),
                "in reverse": lambda s: three(*np.polyfit(s.x, s.y, 2, w=1 / s.sigma)),
                "ignored the error bars": lambda s: three(*np.polyfit(s.x, s.y, 2)[::-1]),
            },
        ),
        "p4_power_law": (
            "",
            {
                None: lambda s: three(np.exp(logs(s)[1]), logs(s)[0]),
                "ln a for a": lambda s: three(*logs(s)[::-1]),
            },
        ),
    },
    "hw3": {
        "p1_sums": ("sums", SUMS | {"(Σy)² for Σy²": lambda s: sums(s, y2=s.y.sum() ** 2)}),
        "p1_r": (
            "",
            {
                None: lambda s: two(pearson(s)),
                "r² for r": lambda s: two(pearson(s) ** 2),
                "wrong sign": lambda s: two(-pearson(s)),
                "slope for r": lambda s: two(s.fit.slope),
                "brackets": lambda s: two(pearson(s) / (6 * s.x.std())),
            },
        ),
        "p2_ranks": (
            "ranks",
            {
                None: lambda s: [stats.rankdata(s.way * s.x), stats.rankdata(s.way * s.y)],
                "values instead": lambda s: [s.x, s.y],
                "opposite": lambda s: [stats.rankdata(s.x), stats.rankdata(-s.y)],
                "did not average": lambda s: [stats.rankdata(s.x), stats.rankdata(s.y, "min")],
            },
        ),
        "p2_rho": (
            "",
            {
                None: lambda s: two(np.corrcoef(s.ranks)[0, 1]),
                "values instead": lambda s: two(s.fit.rvalue),
            },
        ),
        "p3_slope": (
            "slope",
            {
                None: lambda s: reported(s.fit.slope, s.fit.stderr),
                "used n for": lambda s: reported(s.fit.slope, s.fit.stderr * 0.6**0.5),
                "scatter s": lambda s: three(s.fit.slope, s.fit.stderr * 40**0.5),
                MISCOPIED: lambda s: reported(s.fit.slope - 0.54, s.fit.stderr),
            },
        ),
        "p3_interval": (
            "",
            {
                None: lambda s: ends(s, 3.182),
                "used 2": lambda s: ends(s, 2),
                "n − 1": lambda s: ends(s, 2.776),
                "only one standard error": lambda s: ends(s, 1),
            },
        ),
        "p4_nitrate": (
            "",
            {
                None: lambda s: reported(*unknown(s)[:2])[:1],
                "subtract the intercept": lambda s: three(s.reading / s.fit.slope),
                "reading in as x": lambda s: three(s.fit.intercept + s.fit.slope * s.reading),
            },
        ),
        "p4_error": (
            "",
            {
                None: lambda s: reported(*unknown(s)[:2])[1:],
                "to be exact": lambda s: reported(0, unknown(s)[2])[1:],
            },
        ),
    },
}


def questions_of(homework):
    return load(homework, (QUESTIONS / f"{homework}.py").read_text(encoding="utf-8")).values()


def parts_of(homework, personal):
    """Each question and part that is worked out from numbers."""
    return [
        (question, part)
        for question in questions_of(homework)
        for part in question.parts
        if part.id in STEPS[homework] and question.is_personal == personal
    ]


def answers_of(homework, parts, roll, slipped=None, slip=None):
    """The student's variables. Every second student ranks from the top."""
    students, typed = {}, {}
    for question, part in parts:
        numbers = question.numbers_for(roll)
        if (key := repr(numbers.get("y"))) not in students:
            data = {name: np.array(value, dtype=float)[()] for name, value in numbers.items()}
            fit = stats.linregress(data["x"], data["y"]) if "x" in data else None
            way = 1 if int(roll[-1]) % 2 else -1
            students[key] = SimpleNamespace(**data, fit=fit, slipped=slipped, way=way)
        called, ways = STEPS[homework][part.id]
        values = ways[slip if part.id == slipped else None](students[key])
        setattr(students[key], called, values)
        typed |= dict(zip((box.variable for box in part.boxes), values, strict=False))
    return typed


def not_in_full(parts, roll, typed):
    """The outcome of each part that lost marks."""
    versions = {question: question.version(roll, typed=typed) for question, _ in parts}
    outcomes = {part.id: versions[question].mark(part) for question, part in parts}
    return {id: outcome for id, outcome in outcomes.items() if outcome.share < 1}


def slips_of(homework, parts):
    return [(part.id, slip) for _, part in parts for slip in STEPS[homework][part.id][1] if slip]


def try_slip(homework, parts, roll, slipped, slip, capsys):
    """Whether the slip was named."""
    typed = answers_of(homework, parts, roll, slipped, slip)
    lost = not_in_full(parts, roll, typed)
    # A choice follows only from a number that earned marks.
    also = {"p2_verdict"} if slipped == "p2_p_value" else set()
    assert lost.keys() - also == {slipped}, (roll, slipped, slip)
    names = [mistake.name for mistake in lost[slipped].failure.mistakes]
    assert slip == MISCOPIED or all(slip in name for name in names), (roll, slipped, slip)

    # The self-check and the grader, as their cells call them, on this part and the next.
    place = [part.id for _, part in parts].index(slipped)
    for question, part in parts[place : place + 2]:
        cell = {"check": check, "it": (question, part.id, roll), **typed}
        with Marker():
            is_right = eval("check.marks(*it)", cell) == part.marks
        eval("check.part(*it)", cell)
        assert is_right == (part.id not in lost)
        assert capsys.readouterr().out.startswith("✗") == (not is_right and not part.hidden)
    return bool(names)


@pytest.mark.parametrize("homework", STEPS)
def test_every_part_that_has_a_number_for_its_answer_is_tried_here(homework):
    parts = [part for question in questions_of(homework) for part in question.parts]
    numbers = [p for p in parts if not p.by_hand and not isinstance(p, Choice | Function)]
    assert {part.id for part in numbers} <= STEPS[homework].keys()


def test_the_questions_that_are_the_same_for_everyone(capsys):
    parts = parts_of("hw1", personal=False)
    assert not_in_full(parts, "A1", answers_of("hw1", parts, "A1")) == {}
    for slipped, slip in slips_of("hw1", parts):
        try_slip("hw1", parts, "A1", slipped, slip, capsys)


@pytest.mark.slow
@pytest.mark.parametrize("homework", STEPS)
def test_500_students(homework, capsys):
    parts = parts_of(homework, personal=True)
    slips, named = slips_of(homework, parts), Counter()
    for number in range(500):
        roll = f"24DS{number:03}"
        assert not_in_full(parts, roll, answers_of(homework, parts, roll)) == {}, roll
        for slip in slips if os.environ.get("LSQ_EVERY_SLIP") else [slips[number % len(slips)]]:
            named[slip] += try_slip(homework, parts, roll, *slip, capsys)
    # Naming nothing would misname nothing.
    assert [slip for slip in slips if not named[slip] and slip[1] != MISCOPIED] == []
