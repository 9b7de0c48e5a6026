"""CorrelationExplorer and RankExplorer. Expected values come from SciPy."""

import numpy as np
import pytest
from scipy import stats

from lsq_widgets import CorrelationExplorer, DataError, RankExplorer
from tests.widgets.messages import change

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


@pytest.fixture(autouse=True)
def away_from_saved_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def tied_points(count):
    chance = np.random.default_rng(27)
    for _ in range(count):
        points = chance.integers(-3, 4, (chance.integers(3, 12), 2))
        if np.ptp(points, axis=0).all():
            yield points.tolist()


def test_nothing_gives_r_or_rho_away_before_it_is_asked_for():
    for widget in (CorrelationExplorer(), CorrelationExplorer(X, Y, show=["guess", "products"])):
        assert widget.result.keys() == {"summary", "stamp"} and "=" not in repr(widget)
    assert "ρ" not in repr(RankExplorer(X, Y)) and "ranks" not in RankExplorer(X, Y).result


def test_r_is_scipys_and_the_clouds_fit_their_axes():
    widget = CorrelationExplorer()
    second = widget.initial["clouds"][1]
    result = change(widget, cloud=1, points=[*second, [100, 100]], guesses={"0": 0.7, "1": -0.6})
    assert result["r"]["value"] == pytest.approx(stats.pearsonr(widget.x, widget.y).statistic)
    assert 0 < np.min(widget.initial["clouds"]) < np.max(widget.initial["clouds"]) < 100


def test_r_and_rho_are_scipys_with_ties():
    widget = RankExplorer(X, Y, show=[])
    for points in tied_points(150):
        result, (x, y) = change(widget, points=points), np.transpose(points)
        assert result["r"]["value"] == pytest.approx(stats.pearsonr(x, y).statistic)
        assert result["rho"]["value"] == pytest.approx(stats.spearmanr(x, y).statistic)


@pytest.mark.parametrize("kind", [CorrelationExplorer, RankExplorer])
def test_bad_input_is_refused_with_its_cause(kind):
    for data, settings, words in [
        ((X, [3] * 5), {}, "All the y values are equal"),
        ((X,), {}, "Give both x and y"),
        (([1], [1]), {}, "at least two pairs"),
        ((range(400), range(400)), {}, "takes up to"),
        ((X, Y), {"show": "squares"}, "Choose from"),
        ((X, Y), {"room": "wide"}, "room must be a number"),
    ]:
        with pytest.raises(DataError, match=words):
            kind(*data, **settings)
    widget = kind(X, Y, show=[])
    assert "All the x values are equal" in change(widget, points=[[1, 2], [1, 3]])["error"]
