"""CorrelationExplorer, RankExplorer and practice with ties. Expected values come from SciPy."""

import json
import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from lsq_widgets import CorrelationExplorer, DataError, RankExplorer
from lsq_widgets.widgets.core.assets import WIDGETS
from tests.widgets.messages import change, drawn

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


def textbook(x, y):
    """Σd², the correction T, and ρ from the two."""
    squares = np.square(stats.rankdata(x) - stats.rankdata(y)).sum()
    t = sum(m**3 - m for each in (x, y) for m in Counter(each).values()) / 12
    return squares, t, 1 - 6 * (squares + t) / (len(x) ** 3 - len(x))


def test_nothing_gives_r_or_rho_away_before_it_is_asked_for():
    for widget in (CorrelationExplorer(), CorrelationExplorer(X, Y, show=["guess", "products"])):
        assert widget.result.keys() == {"summary", "stamp"} and "=" not in repr(widget)
    assert "ρ" not in repr(RankExplorer(X, Y)) and "ranks" not in RankExplorer(X, Y).result


def test_a_guess_is_judged_on_the_cloud_as_dealt():
    widget = CorrelationExplorer()
    second = widget.initial["clouds"][1]
    assert change(widget, guesses={"0": 0.7})["verdict"] == "Your guess was spot on."
    result = change(widget, cloud=1, points=[*second, [100, 100]], guesses={"0": 0.7, "1": -0.6})
    assert result["r"]["value"] == pytest.approx(stats.pearsonr(widget.x, widget.y).statistic)
    assert result["verdict"] == (
        "At the start, r = −0.90. Your guess was 0.30 away. "
        "Your average miss over 2 clouds is 0.15."
    )
    assert 0 < np.min(widget.initial["clouds"]) < np.max(widget.initial["clouds"]) < 100


def test_products_are_drawn_by_sign_and_the_lines_are_y_on_x_and_x_on_y():
    result = CorrelationExplorer([0, 1, 2, 3, 4], [0, 3, 9, 1, -3], show="products").result
    assert drawn(result, "points") == [[2, 2], [0, 2], [0, 0], [2, 0]]
    assert [text for _, text in result["labels"]] == ["x̄", "ȳ", "+", "−", "−", "−"]
    result = CorrelationExplorer(X, Y, show="lines").result
    x, y = np.transpose(drawn(result, "fit"))
    assert y == pytest.approx(2.2 + 0.6 * x)
    x, y = np.transpose(drawn(result, "guess"))
    assert x == pytest.approx(y - 1)


def test_the_products_and_both_lines():
    result = CorrelationExplorer(X, [2, 5, 5, 3, 5], show=["products", "lines"]).result
    assert result["products"] == "Sum of products = 6 − 2 = 4"
    assert [line["equation"] for line in result["lines"]] == ["ŷ = 2.8 + 0.4x", "x̂ = 1 + 0.5y"]


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on PATH")
def test_every_figure_is_scipys_and_the_preview_words_it_alike():
    widget, sets = RankExplorer(X, Y, show="shortcuts"), list(tied_points(150))
    results = [change(widget, points=points) for points in sets]
    for points, result in zip(sets, results, strict=True):
        x, y = np.transpose(points)
        assert result["r"]["value"] == pytest.approx(stats.pearsonr(x, y).statistic)
        assert result["rho"]["value"] == pytest.approx(stats.spearmanr(x, y).statistic)
        corrected = float(result["shortcuts"][1]["text"].replace("−", "-"))
        assert corrected == pytest.approx(textbook(x, y)[2], abs=0.00501)
    script = f"""
        import {{ shownFigures }} from "{(WIDGETS / "ranks/js/state.js").as_uri()}";
        const shown = (points) => shownFigures({{ now: {{ points, ranked: true }} }});
        console.log(JSON.stringify({sets}.map(shown)));"""
    run = ["node", "--input-type=module"]
    previews = json.loads(subprocess.check_output(run, input=script, encoding="utf-8"))
    words = [
        [(each["r"]["text"], each["rho"]["text"], each["ranks"]) for each in figures]
        for figures in (previews, results)
    ]
    assert words[0] == words[1]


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
