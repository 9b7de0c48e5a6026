import hashlib
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from lsq_widgets.homework import (
    CheckFailed,
    check,
    normalise_roll_number,
    own_measurements,
    own_points,
)
from lsq_widgets.homework.subjects import correlation, draws, lab, line, result

CLASS = [f"24DS{number:03}" for number in range(1, 241)]


def test_personal_numbers_are_frozen():
    """If this fails, handed-in homework would be marked wrongly: mend the code, not the test."""
    assert own_points("SAMPLE-001", "hw1") == ((4, 5, 8, 11, 12), (11, 17, 17, 22, 24), 6)
    readings = own_measurements("SAMPLE-001", "hw2")
    assert readings.voltage == (1.78, 4.75, 7.36, 10.62, 13.5, 22.25, 19.76, 26.55)
    drawn = [(*own_points(roll, "hw1"), *own_measurements(roll, "hw2")) for roll in CLASS]
    assert hashlib.sha256(repr(drawn).encode()).hexdigest()[:16] == "278540eb1204e3f2"


def test_the_draws_screen_the_same_slips_as_ever():
    """A new slip in one of these parts would move the numbers of a few students, whom the frozen
    class above may not include. Add it to NOT_SCREENED in draws.py.
    """
    x, y, sigma = [1, 2, 4, 7, 9], [3, 4, 9, 11, 19], [1, 1, 2, 2, 3]
    slips = {
        line.line_sums: ((x, y), 5),
        line.sums: ((x, y), 7),
        line.line: ((x, y), 21),
        line.prediction: ((x, y, 3), 22),
        lab.slope_through_origin: ((x, y, sigma), 6),
        lab.chi_squared_through_origin: ((x, y, sigma), 10),
        lab.power_law_by_logs: ((x, y), 9),
        lab.parabola: ((x, y, sigma), 3),
        correlation.pearson: ((x, y), 7),
        result.slope_and_error: ((x, y), 5),
        result.calibration: ((x, y, 8), 4),
        result.calibration_error: ((x, y, 8), 2),
    }
    for part, (data, count) in slips.items():
        assert len(draws.screened(part(*data), None).wrong) == count, part.__name__


@pytest.mark.parametrize(
    "typed",
    ["24ds007", " 24 DS 007\n", "24\u00a0DS\u200b007", "２４ＤＳ００７", "...24DS007", "24DS007…"],
)
def test_case_and_spaces_are_ignored(typed):
    assert normalise_roll_number(typed) == "24DS007"
    assert own_points(typed, "hw1") == own_points("24DS007", "hw1")


def test_digits_need_no_quotes():
    assert own_points(240107, "hw1") == own_points("240107", "hw1")


@pytest.mark.parametrize("unset", ["...", "…", "", "  ", ..., None, True, 2.5])
def test_an_unset_roll_number_gets_a_kind_word(unset):
    assert normalise_roll_number(unset) == ""
    with pytest.raises(CheckFailed, match="roll number is not filled in") as caught:
        own_measurements(unset, "hw2")
    assert caught.value.unanswered


def test_students_and_homeworks_get_different_numbers():
    assert len({own_points(roll, name) for roll in CLASS for name in ("hw1", "hw3")}) == 480
    assert len({own_measurements(roll, "hw2") for roll in CLASS}) == 240


@pytest.mark.slow
def test_points_are_easy_and_no_listed_mistake_passes():
    is_named = []
    for roll in CLASS:
        x, y, at = own_points(roll, "hw1")
        assert all(isinstance(value, int) and 1 <= value <= 40 for value in x + y)
        assert x[0] < at < x[-1] and at not in x
        x, y = np.array(x), np.array(y)
        b, a = np.polyfit(x, y, 1)
        assert (a, b) == pytest.approx((round(a, 2), round(b, 2)), abs=1e-9)
        slopes = [
            x @ y / (x @ x),
            (y[-1] - y[0]) / (x[-1] - x[0]),
            y.sum() / x.sum(),
            (5 * x @ y - x.sum() * y.sum()) / (4 * x.sum() ** 2),
            round(b, 1),
        ]
        lines = [(y.mean() - slope * x.mean(), slope) for slope in slopes]
        lines += [np.polyfit(y, x, 1)[::-1], (y.mean() + b * x.mean(), b), (b, a)]
        for wrong_a, wrong_b in lines:
            with pytest.raises(CheckFailed) as caught:
                check.line(x, y, a=round(wrong_a, 2), b=round(wrong_b, 2))
            is_named.append(bool(caught.value.mistakes))
            with pytest.raises(CheckFailed):
                check.prediction(x, y, at=at, answer=wrong_a + wrong_b * at)
    # Now and then two mistakes give the same line, and then neither is named.
    assert np.mean(is_named) > 0.97


@pytest.mark.slow
def test_every_verdict_is_plain_and_all_three_occur():
    verdicts = Counter()
    for roll in CLASS:
        x, y, sigma, power = map(np.array, own_measurements(roll, "hw2"))
        assert y.min() > 0 and power == pytest.approx(x * y)
        (slope,), (chi2,), *_ = np.linalg.lstsq((x / sigma)[:, None], y / sigma)
        p = stats.chi2.sf(chi2, 7)
        assert p < 0.005 or 0.15 < p < 0.8 or p > 0.985
        verdict = "L" if p < 0.05 else "H" if p > 0.95 else "O"
        check.verdict_key(x, y, sigma, answer=verdict, low="L", ordinary="O", high="H")
        verdicts[verdict] += 1

        error = 1 / np.linalg.norm(x / sigma)
        by_hand = {"slope": float(f"{slope:.3g}"), "error": float(f"{error:.3g}")}
        check.slope_through_origin(x, y, sigma, **by_hand)
        check.p_value_through_origin(x, y, sigma, answer=stats.chi2.sf(float(f"{chi2:.3g}"), 7))
        with pytest.raises(CheckFailed):
            check.slope_through_origin(x, y, sigma, slope=slope, error=error * np.sqrt(chi2 / 7))
        with pytest.raises(CheckFailed):
            check.p_value_through_origin(x, y, sigma, answer=1 - p)
    assert len(verdicts) == 3 and min(verdicts.values()) > 30
