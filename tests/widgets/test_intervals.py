"""IntervalBench's numbers, against SciPy."""

import sys

import pytest
from scipy import stats

from lsq_widgets import DataError, IntervalBench
from tests.widgets.messages import change, drawn


@pytest.mark.parametrize("readings", [3, 5, 12, 30])
def test_each_interval_is_that_of_the_experiment_which_was_shown(readings):
    bench, shown = IntervalBench(readings), []
    for count in range(1, 13):
        shown.append(
            drawn(change(bench, count=count, seed=2**31 - 1, rule="t")["latest"], "points")[
                -readings:
            ]
        )
    multipliers = [2, stats.t.ppf(0.975, readings - 2)]
    for score, multiplier in zip(bench.result["scores"], multipliers, strict=True):
        hits, misses = (drawn(score["plot"], style) for style in ("hits", "misses"))
        for points, interval in zip(shown, sorted(hits + misses), strict=True):
            line = stats.linregress(*zip(*points, strict=True))
            low, high = (line.slope + sign * multiplier * line.stderr for sign in (-1, 1))
            assert interval[1:] == pytest.approx([low, high], rel=1e-9)
            assert (interval in hits) == (low <= 2 <= high)
        missed = ", ".join(f"{number:g}" for number, *_ in misses) or "none"
        assert score["plot"]["description"].endswith(f"1 to 12. Missing the true slope: {missed}.")
        assert score["tally"] == f"{len(hits)} of 12 hit: {len(hits) / 12:.1%}"
    assert bench.fit.b == pytest.approx(line.slope)


@pytest.mark.parametrize("readings", [3, 5, 12, 30])
def test_only_t_keeps_its_promise_with_few_readings(readings):
    bench = IntervalBench()
    change(bench, readings=readings, count=10_000)
    assert bench.hit_rate == pytest.approx(1 - 2 * stats.t.sf(2, readings - 2), abs=0.012)
    change(bench, rule="t")
    assert 0.94 < bench.hit_rate < 0.96


def test_only_the_latest_intervals_are_sent_however_many_are_counted():
    (score,) = change(IntervalBench(), count=1001)["scores"]
    intervals = drawn(score["plot"], "hits") + drawn(score["plot"], "misses")
    assert sorted(number for number, *_ in intervals) == list(range(962, 1002))
    assert score["plot"]["axes"][0]["range"] == [961, 1002]
    assert " of 1,001 hit" in score["tally"]


def test_without_scipy_the_first_rule_still_works_and_the_second_says_why_not(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.special", None)
    bench = IntervalBench()
    two = change(bench, count=50)
    asked = change(bench, rule="t")
    assert not two["absent"] and "needs SciPy" in asked["absent"]
    assert asked["scores"] == two["scores"]
    with pytest.raises(ModuleNotFoundError):
        _ = bench.hit_rate


@pytest.mark.parametrize("readings", [2, 31, 4.5, "five", None])
def test_an_impossible_number_of_readings_is_refused(readings):
    with pytest.raises(DataError, match="whole number from 3 to 30"):
        IntervalBench(readings)
