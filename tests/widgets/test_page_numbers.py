"""Every number that the lesson page works out by itself is the one that Python gives."""

import json
import re
import shutil
import subprocess
from collections import Counter
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from lsq_widgets import CorrelationExplorer, FitExplorer, RankExplorer, fit_line
from lsq_widgets.fitting import format_number
from lsq_widgets.widgets.core.coefficients import rounded
from tests.widgets.messages import change

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on PATH")
SCRIPT = Path(__file__).parents[1] / "js/page_numbers.js"
START = [-7, -8, -9.5], [1, 2, 4]
# Each is an offset and a step for x: small numbers, years, timestamps in s and ms, and tiny ones.
SCALES = [(0, 1), (0, 0.1), (1990, 1), (1_700_000_000, 60), (1_700_000_000_000, 1000), (0, 1e-7)]


def awkward_points(count=240):
    """Few different values give ties and equal x. Some sets are level, or exactly on a line."""
    chance = np.random.RandomState(19)
    for case in range(count):
        offset, step = SCALES[case % len(SCALES)]
        steps = chance.randint(0, chance.choice([1, 3, 10, 10, 200]), chance.randint(2, 17))
        y = [
            chance.randint(-4, 9, len(steps)),
            chance.normal(50, 20, len(steps)).round(1),
            1e6 + chance.normal(size=len(steps)),
            3 + 2 * steps,
            np.full(len(steps), 4),
        ][chance.choice(5, p=[0.4, 0.3, 0.1, 0.15, 0.05])]
        yield np.column_stack([offset + step * steps, y]).astype(float).tolist()


def both(widget, all_changes):
    """For each change to the starting work: the points, the page's figures and Python's."""
    state = widget.get_state(["setup", "work", "result"])
    cases = json.dumps([[state, changes] for changes in all_changes])
    shown = json.loads(subprocess.check_output(["node", SCRIPT], input=cases, encoding="utf-8"))
    for changes, page in zip(all_changes, shown, strict=True):
        yield np.array(changes["points"]), page, change(widget, **changes)


def numbers(text):
    plain = text.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")).replace("×10", "e")
    return [float(each) for each in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", plain.replace("- ", "-"))]


@pytest.fixture
def assert_same():
    """Two texts must be the same, but for two rare effects of holding decimals in binary.

    A half, such as 327.15, may round either way. And Python may give 10⁻³⁰ where the page has 0.
    """
    outcomes = []

    def compare(page, python):
        outcomes.append(page == python)
        for ours, theirs in zip(numbers(page), numbers(python), strict=True):
            last_figure = 10.0 ** min(
                Decimal(str(v)).normalize().as_tuple().exponent for v in (ours, theirs)
            )
            allowed = min(1.001 * last_figure, 0.001 * abs(theirs))
            assert abs(ours - theirs) <= allowed or (ours == 0 and abs(theirs) < 1e-12), python

    yield compare
    assert np.mean(outcomes) > 0.975


@pytest.mark.parametrize("show", [["guess", "fit", "means"], ["totals", "fit", "means"]])
def test_both_lines_their_totals_and_the_verdict(show, assert_same):
    chance, changes, seen = np.random.RandomState(24), [], Counter()
    for points in awkward_points():
        x, y = np.transpose(points)
        slope = float(f"{chance.normal() * np.ptp(y) / (np.ptp(x) or 1):.2g}")
        line = {"anchor": x[0], "guess": [round(y.mean(), 1), slope]}
        changes.append({"points": points, "fitted": True, "means": True, **line})
    for points, page, python in both(FitExplorer(*START, show=show), changes):
        assert bool(page["error"]) == ("error" in python) == (not page.get("fit"))
        for curve in ("guess", "fit") if "fit" in python else ["guess"]:
            assert_same(page[curve]["equation"], python[curve]["equation"])
            assert_same(" ".join(page[curve]["figures"]), " ".join(python[curve]["figures"]))
        if "error" in python:
            seen["equal x"] += 1
            continue
        assert page["means"] == pytest.approx(python["means"], rel=1e-14)
        fit, tolerance = fit_line(*points.T), 1e-14 * np.abs(points[:, 1]).max()
        assert np.array(page["fit"]["residuals"])[:, 2] == pytest.approx(fit.fitted, abs=tolerance)
        # The map of S is drawn from these three.
        assert [page["best"][key] for key in "ab"] == pytest.approx([fit.a, fit.b], rel=1e-9)
        x = [Fraction(each) for each in points[:, 0]]
        sxx = sum(each**2 for each in x) - sum(x) ** 2 / len(x)
        assert page["best"]["sxx"] == pytest.approx(float(sxx), rel=1e-12)

        (verdict,), own = page["spoken"], page["guess"]["sse"]
        if fit.sse < 1e-20:
            assert ("every point" if own else "as good as") in verdict
            seen["perfect"] += 1
        elif own >= 2 * fit.sse:
            assert f"Your S is {format_number(own / fit.sse, 3)} times" in verdict
            seen["far"] += 1
        elif own > 1.0005 * fit.sse:
            assert f"Your S is {format_number(100 * (own / fit.sse - 1), 2)}% above" in verdict
            seen["near"] += 1
        else:
            assert "as good as" in verdict
    assert len(seen) == 4 and min(seen.values()) > 8


def test_r_the_products_and_both_regression_lines(assert_same):
    widget = CorrelationExplorer(*START, show=["products", "lines"])
    for points, page, python in both(widget, [{"points": each} for each in awkward_points()]):
        if "error" in python:
            assert page["r"]["text"] == "r is undefined"
            continue
        assert page["r"]["text"] == python["r"]["text"]
        x, y = (np.array([Fraction(each) for each in column]) for column in points.T)
        products = (x - x.sum() / len(x)) * (y - y.sum() / len(y))
        products[abs(products) < 1e-12 * abs(products).sum()] = 0
        plus, minus = (float(sum(each[each > 0])) for each in (products, -products))
        total = 0 if abs(plus - minus) < 1e-12 * (plus + minus) else products.sum()
        words = map(format_number, (plus, minus, total))
        assert_same(page["products"], "Sum of products = {} − {} = {}".format(*words))
        y_on_x, x_on_y = (line["equation"] for line in page["lines"])
        assert_same(y_on_x, fit_line(*points.T).equation)
        assert_same(x_on_y.replace("y", "x").replace("x̂", "ŷ"), fit_line(*points.T[::-1]).equation)


def test_the_ranks_rho_and_both_shortcuts():
    widget, tied = RankExplorer(*START, show="shortcuts"), 0
    for points, page, python in both(widget, [{"points": each} for each in awkward_points()]):
        if "error" in python:
            assert page["rho"]["text"] == "ρ is undefined"
            continue
        assert page["ranks"] == python["ranks"] == stats.rankdata(points, axis=0).tolist()
        assert (page["r"]["text"], page["rho"]["text"]) == (
            python["r"]["text"],
            python["rho"]["text"],
        )
        squares, n = np.square(np.diff(python["ranks"])).sum(), len(points)
        t = sum(m**3 - m for column in points.T for m in Counter(column).values()) / 12
        plain, corrected = (rounded(1 - 6 * each / (n**3 - n)) for each in (squares, squares + t))
        shown = [numbers(" ".join(each).replace("²", "")) for each in page["shortcuts"]]
        assert shown == [[squares, plain], [t, corrected]]
        tied += t > 0
    assert tied > 100
