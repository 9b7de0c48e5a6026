import hashlib
import re
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from lsq_widgets import DataError, Practice
from lsq_widgets.homework import Choice, Number, Question, Table, Written
from lsq_widgets.homework.practice import check_boxes
from lsq_widgets.homework.subjects.drills import DRILLS
from tests.widgets.messages import change

EXAMPLE = {"x": [1, 2, 3, 4, 5], "y": [2, 4, 5, 4, 5]}
FALLING = {"x": [1, 3, 5, 7], "y": [10, 7, 4, 1]}
# A seed for each of 500 students takes a while, so most runs try the first few.
SEEDS = [
    pytest.param(range(1, 9), id="few"),
    pytest.param(range(9, 501), id="500", marks=pytest.mark.slow),
]


@pytest.fixture(autouse=True)
def away_from_saved_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(points, field, text, subject="line"):
    return check_boxes(DRILLS[subject], points, {field: text})[field]


def worked_by_scipy(subject, points):
    """The right value of each box, and for some the slips by a word of their name."""
    x, y, n = np.array(points["x"]), np.array(points["y"]), len(points["x"])
    sx, sy, xy, xx, yy = x.sum(), y.sum(), x @ y, x @ x, y @ y
    top, bottom, fit = n * xy - sx * sy, n * xx - sx**2, stats.linregress(x, y)
    if subject in ("line", "pearson"):
        columns = {"xy": x * y, "xx": x * x}
        right = {"sum_x": sx, "sum_y": sy, "sum_xy": xy, "sum_xx": xx}
        slips = {"sum_xy": {"Σx·Σy": sx * sy}, "sum_xx": {"(Σx)² for": sx**2}}
        slips |= {"xy0": {"added": x[0] + y[0]}, "xx1": {"doubled": 2 * x[1]}}
    if subject == "line":
        a, b = fit.intercept, fit.slope
        right |= {"b": b, "a": a}
        slopes = {
            "through the origin": xy / xx,
            "Σy/Σx": sy / sx,
            "(Σx)² for Σx²": top / (n * sx**2 - sx**2),
            "Σx² for (Σx)²": top / (n * xx - xx),
            "Σx·Σy for Σxy": (n * sx * sy - sx * sy) / bottom,
            "left n out": (xy - sx * sy) / (xx - sx**2),
            "first and last": (y[-1] - y[0]) / (x[-1] - x[0]),
        }
        slips["a"] = {name: (sy - slope * sx) / n for name, slope in slopes.items()}
        slips["a"] |= {"ȳ + b·x̄": (sy + b * sx) / n, "sum for a mean": sy - b * sx, "a and b": b}
        slips["b"] = slopes | {"x and y": top / (n * yy - sy**2), "a and b": a, "sign": -b}
    elif subject == "pearson":
        columns["yy"], r = y * y, fit.rvalue
        right |= {"sum_yy": yy, "r": r}
        slips["r"] = {"r²": r * r, "sign": -r, "slope": fit.slope, "brackets": r / bottom**0.5}
    else:
        rx, ry = stats.rankdata(x), stats.rankdata(y)
        columns, d = {"rx": rx, "ry": ry, "dd": (rx - ry) ** 2}, rx - ry
        t = sum(m**3 - m for each in (x, y) for m in Counter(each).values()) / 12
        share = 6 * (d @ d + t) / (n**3 - n)
        right = {"sum_dd": d @ d, "rho": 1 - share} | ({"t": t} if t else {})
        slips = {"rho": {"1 in front": share}, "rx0": {"values instead": x[0]}}
        slips[f"dd{d.argmin()}"] = {"did not square": d.min()}
        if t:
            slips["t"] = {"twelve": 12 * t}
            slips["rho"]["left out the correction"] = 1 - 6 * (d @ d) / (n**3 - n)
    right |= {f"{name}{row}": value for name in columns for row, value in enumerate(columns[name])}
    return right, slips


@pytest.mark.parametrize("seeds", SEEDS)
@pytest.mark.parametrize("subject", DRILLS)
def test_rounded_answers_pass_and_a_slip_costs_one_box_and_is_never_misnamed(subject, seeds):
    named = Counter()
    for seed in seeds:
        points = DRILLS[subject].numbers_for(seed)
        right, slips = worked_by_scipy(subject, points)
        entries = {field: f"{value:.2f}" for field, value in right.items()}
        verdicts = check_boxes(DRILLS[subject], points, entries)
        assert {field for field in verdicts if verdicts[field].right} == right.keys(), seed

        # Each draw makes one slip in each box, and the draws take the slips in turn.
        made = {field: [*each.items()][seed % len(each)] for field, each in slips.items()}
        made = {field: slip for field, slip in made.items() if abs(slip[1] - right[field]) > 0.01}
        entries |= {field: f"{value:.2f}" for field, (_, value) in made.items()}
        verdicts = check_boxes(DRILLS[subject], points, entries)
        assert {field for field in verdicts if not verdicts[field].right} == made.keys(), seed
        for field, (words, _) in made.items():
            hint = verdicts[field].hint
            assert words in hint or not hint.startswith("It looks"), (seed, field, words)
            named[words in hint] += 1
    assert named[True] > 5 * named[False]


def test_problems_are_easy_varied_and_repeatable():
    problems = [DRILLS["line"].numbers_for(seed) for seed in range(1, 31)]
    assert DRILLS["line"].numbers_for(8) == problems[7]
    assert len(set(map(str, problems))) == 30
    assert {len(problem["x"]) for problem in problems} == {4, 5, 6}
    lines = np.array([np.polyfit(problem["x"], problem["y"], 1) for problem in problems])
    assert lines == pytest.approx(lines.round(1), abs=1e-9)
    assert lines[:, 0].min() < 0 < lines[:, 0].max()


@pytest.mark.parametrize("text", ["0.6", ".6", "0,6", "3/5", " 30 / 50 ", "+0.60", "०.६", "6e-1"])
def test_a_number_is_read_as_typed(text):
    assert check(EXAMPLE, "b", text).right


@pytest.mark.parametrize("text", ["−1.5", "–1,5", "- 3/2", "3/−2", "-1 1/2"])
def test_a_negative_number_is_read_as_typed(text):
    assert check(FALLING, "b", text).right


@pytest.mark.parametrize("text", ["b", "1/0", "nan", "1e999999999", "9" * 5000, "0 6", "3/5/1"])
def test_what_is_no_number_is_asked_for_again(text):
    verdict = check(EXAMPLE, "b", text)
    assert not verdict.right and verdict.hint.startswith("Type")


def test_the_hint_names_the_mistake_and_holds_no_number():
    assert "used (Σx)² for Σx²" in check(EXAMPLE, "sum_xx", "225").hint
    hint = check(EXAMPLE, "a", "5,8").hint
    assert "ȳ + b·x̄" in hint and not re.search("[0-9]", hint)
    assert check(EXAMPLE, "sum_xy", "65").hint == "Not right yet. Add up the xy column."


def test_slips_that_lie_close_are_named_only_when_the_digits_tell_them_apart():
    close = {"x": [4, 5, 6, 7, 8, 9], "y": [6, 8, 7, 11, 13, 12]}
    assert "Σy/Σx" in check(close, "b", "57/39").hint
    assert "left n out" in check(close, "b", "-1828/-1250").hint
    assert "through the origin" in check(close, "b", "395/271").hint
    assert check(close, "b", "1.46").hint.startswith("Not right yet")


def test_a_comma_groups_thousands_where_that_is_right_and_is_asked_about_otherwise():
    large = {"x": [36, 1], "y": [36, 2]}
    assert check(large, "xy0", "1,296").right and check(large, "xy0", "1,296.0").right
    assert check(EXAMPLE, "b", "1,296/2,160").right and check(EXAMPLE, "b", "0,600").right
    assert "1296 or 1.296" in check(EXAMPLE, "sum_xx", "1,296").hint
    assert "2200 or 2.2" in check(EXAMPLE, "a", "2,200").hint


def test_work_saved_by_the_first_release_can_have_its_points_back():
    practice = Practice()
    problems = [practice.upgrade({"seed": seed})["problem"] for seed in range(1, 41)]
    dealt = [(tuple(problem["x"]), tuple(problem["y"])) for problem in problems]
    assert hashlib.sha256(repr(dealt).encode()).hexdigest()[:16] == "957f436935f66ee2"


@pytest.mark.parametrize(
    ("field", "typed", "words"),
    [
        ("ry1", "2", "did not average"),
        ("ry1", "3", "did not average"),
        ("ry1", "4", "values instead of their ranks"),
        ("ry2", "3.5", "use all of those places up"),
        ("dd2", "1.5", "did not square"),
        ("dd2", "-1.5", "did not square"),
        ("t", "0.5", "missed a group"),
        ("t", "12", "divide by twelve"),
        ("rho", "0.75", "left out the correction"),
        ("rho", "0.74", "the exact ρ"),
        ("rho", "0.3", "left out the 1"),
    ],
)
def test_a_slip_with_ties_is_named(field, typed, words):
    assert words in check(EXAMPLE, field, typed, "ties").hint


def test_the_exact_rho_is_called_that_and_told_what_the_box_asks_for():
    first = Practice("ties").initial["problem"]
    for points in [first, *map(DRILLS["ties"].numbers_for, range(1, 61))]:
        exact = stats.spearmanr(points["x"], points["y"]).statistic
        for text in (f"{exact:.2f}", f"{exact:.4f}"):
            right, hint = check(points, "rho", text, "ties")
            assert right or ("exact ρ" in hint and "asks for the shortcut with T" in hint)
            assert "left out" not in hint


@pytest.mark.parametrize("subject", ["spearman", "ties"])
def test_ranks_may_count_from_the_top_if_both_lists_do(subject):
    points = DRILLS[subject].numbers_for(3)
    right, _ = worked_by_scipy(subject, points)
    entries = {field: f"{value:.2f}" for field, value in right.items()}
    for lists, all_right in [("xy", True), ("x", False)]:
        turned = {
            f"r{axis}{row}": str(rank)
            for axis in lists
            for row, rank in enumerate(stats.rankdata(np.negative(points[axis])))
        }
        verdicts = check_boxes(DRILLS[subject], points, entries | turned)
        assert all(verdict.right for verdict in verdicts.values()) == all_right


def test_an_unknown_subject_is_refused_with_the_list():
    with pytest.raises(DataError, match="line, pearson, spearman"):
        Practice("kendall")


SQUARES = Question(
    "A square has sides of {side} cm, and tiles have these sides.",
    draw=lambda dice: {"side": dice.between(2, 9), "tiles": dice.sample(range(3, 9), 2)},
    table={"tiles": "Side"},
    parts=[
        Number(
            "area",
            "Find its area.",
            unit="cm²",
            right=lambda side: side**2,
            mistakes={"doubled the side": lambda side: 2 * side},
            working="${side}^2 = {area}$",
        ),
        Number("cube", "Find the surface of its cube.", right=lambda area: 6 * area),
        Table("areas", "Find each tile's area.", right=lambda tiles: [t * t for t in tiles]),
        Choice("shape", "It is a", options=["circle", "rectangle"], right="B"),
        Written("Why?", solution="It has four right angles."),
    ],
)


def test_an_authors_question_has_fresh_numbers_on_which_its_mistake_shows():
    practice = Practice(SQUARES)
    assert Practice(SQUARES).initial == practice.initial
    texts = {practice.reply("deal", {})["changes"]["problem"]["text"] for _ in range(60)}
    assert len(texts) > 10 and not any("of 2 cm" in text for text in texts)


def test_an_authors_question_is_checked_and_worked():
    practice = Practice(SQUARES)
    side = int(re.search(r"of (\d) cm", practice.result["task"])[1])
    tiles = [int(cell) for cell in practice.result["columns"][0]["cells"]]
    assert not practice.result["working"] and "right angles" not in str(practice.result)

    entries = {"area": str(2 * side), "cube": str(12 * side), "shape": "A"}
    checks = change(practice, entries=entries)["checks"]
    assert "doubled the side" in checks["area"]["hint"]
    assert "Your method is right" in checks["cube"]["hint"]
    assert not any(each["right"] for each in checks.values())

    entries = {"area": str(side**2), "cube": str(6 * side**2), "shape": "B"}
    entries |= {f"areas{row}": str(tile**2) for row, tile in enumerate(tiles)}
    result = change(practice, entries=entries)
    assert result["done"] and "four right angles" in result["working"]
    assert f"<mn>{side**2}</mn>" in result["working"]
