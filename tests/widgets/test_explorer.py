"""FitExplorer as Python sees it. Expected values come from NumPy, SciPy or the syllabus."""

import sys

import numpy as np
import pytest
from scipy import stats

from lsq_widgets import DataError, FitExplorer, ResistorBench, load_dataset
from lsq_widgets.fitting import FAMILIES, MENU, with_error
from lsq_widgets.widgets.core import still_picture
from tests.widgets.messages import change, drawn

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def test_python_reads_the_points_and_the_line_as_they_were_moved():
    explorer = FitExplorer(X, Y, guess=(1, 2))
    assert explorer.guess == (1, 2)
    change(explorer, splice={"points": [1, 3, [[2.5, 9]]]})
    assert explorer.x.tolist() == [1, 2.5, 4, 5]
    assert explorer.fit.params == pytest.approx(np.polyfit([1, 2.5, 4, 5], [2, 9, 4, 5], 1)[::-1])


def test_a_change_that_follows_a_lost_one_is_not_applied():
    explorer, sent = FitExplorer(X, Y), []
    explorer.send = sent.append
    explorer.receive({"kind": "change", "base": 7, "set": {}, "splice": {"points": [0, 1, []]}})
    assert explorer.x.tolist() == X
    assert sent == [{"kind": "resend"}]


def test_there_is_no_fit_until_it_is_asked_for():
    explorer = FitExplorer(X, Y, guess=(4, 0))
    assert "fit" not in explorer.result
    assert change(explorer, fitted=True)["fit"]["equation"] == "ŷ = 2.2 + 0.6x"


@pytest.mark.parametrize(
    ("typed", "text"),
    [("5", "5.2: interpolation"), ("−1", "1.6: extrapolation"), ("two", "two")],
)
def test_predictions(typed, text):
    assert text in change(FitExplorer(X, Y, show="predict"), predictAt=typed)["prediction"]["text"]


def test_a_tie_among_absolute_value_lines_is_owned_up_to():
    assert "tie" in FitExplorer(X, Y, show="criteria").result["criteria"]["note"]
    assert not FitExplorer(load_dataset("boscovich"), show="criteria").result["criteria"]["note"]


def test_points_in_one_column_give_a_message_and_no_line():
    result = change(FitExplorer(X, Y, show="edit"), points=[[3, 1], [3, 2]])
    assert "fit" not in result and "x" in result["error"]


def test_the_drawn_distribution_is_chi_squared():
    at, density = np.transpose(drawn(FitExplorer(X, Y, sigma=1).result["chiSquared"], "trend"))
    assert density == pytest.approx(stats.chi2.pdf(at, 3))


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((X,), {}, "both x and y"),
        ((load_dataset("boscovich"), Y), {}, "already hold both x and y"),
        ((X, Y), {"show": "colour"}, "cannot show “colour”"),
        ((X, Y), {"show": ["surface", "degree"]}, "cannot go with"),
        ((X, Y), {"show": "chi_squared"}, "sigma="),
        ((X, Y), {"family": "wave"}, "no family"),
        ((X, Y), {"degree": 2.5}, "whole number"),
        ((X, Y), {"guess": (1, float("nan"))}, "guess"),
        ((X, Y), {"guess": 3}, "guess"),
        ((range(5001), range(5001)), {}, "5,000"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, options, cause):
    with pytest.raises(DataError, match=cause):
        FitExplorer(*arguments, **options)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (2.0823, 0.1019, "2.08 ± 0.10"),
        (2.0823, 0.0996, "2.08 ± 0.10"),
        (-0.001, 0.56, "0.00 ± 0.56"),
        (56737.4, 234, "56740 ± 230"),
        (-3.71737e7, 1.9e6, "(−3.72 ± 0.19)×10⁷"),
    ],
)
def test_a_value_is_rounded_to_the_place_of_its_error(value, error, text):
    assert with_error(value, error) == text


def test_the_bench_keeps_your_experiment_while_friends_repeat_it():
    bench = ResistorBench()
    current, voltage = bench.data.x, bench.data.y
    pile = change(bench, count=300)["pile"]
    assert bench.resistances[0] == pytest.approx(current @ voltage / (current @ current))
    error = 1 / np.linalg.norm(current)
    assert stats.kstest(bench.resistances, stats.norm(2, error).cdf).pvalue > 0.01
    at, height = np.transpose(drawn(pile, "fit"))
    edges, heights = np.transpose(drawn(pile, "histogram"))
    assert heights[1:-1:2].tolist() == np.histogram(bench.resistances, edges[::2])[0].tolist()
    assert height == pytest.approx(300 * (edges[2] - edges[0]) * stats.norm.pdf(at, 2, error))


def test_an_explorer_works_out_its_answer_once_and_its_output_gives_none_away(monkeypatch):
    answer, calls = FitExplorer.answer, []
    monkeypatch.setattr(FitExplorer, "answer", lambda *given: calls.append(1) or answer(*given))
    data, _ = FitExplorer(X, Y, show=["surface", "fit"])._repr_mimebundle_()
    assert len(calls) == 1
    assert data["text/plain"] == "FitExplorer with 5 points. Your line: ŷ = 4, S = 6."


def test_a_power_law_is_straightened_by_two_logarithmic_axes():
    for family, log_x in [("power", True), ("exponential", False)]:
        assert FitExplorer(X, Y, family=family, show="linearize").result["byLogs"]["logX"] is log_x


def test_a_curve_breaks_at_its_pole():
    points = FitExplorer([-2, -1, 1, 3], [1, 0, 4, 3], family="reciprocal").result["fit"]["points"]
    assert [x for x, y in points if not np.isfinite(y)] == [0]


def test_the_gap_around_a_pole_is_outside_the_data():
    x = np.array([-3, -2, -1, 1, 2, 4])
    explorer = FitExplorer(x, 2 + 10 / x, family="reciprocal")
    text = change(explorer, predictAt="0.1")["prediction"]["text"]
    assert "102: extrapolation" in text and "x from −3 to −1 and from 1 to 4" in text
    assert change(explorer, predictAt="1.5")["prediction"]["kind"] == "interpolation"


def test_a_new_family_is_in_the_menu_with_no_change_to_the_widgets(monkeypatch):
    monkeypatch.setitem(FAMILIES, "mine", FAMILIES["reciprocal"])
    monkeypatch.setitem(MENU, "mine", "My curve")
    explorer = FitExplorer(X, Y, show="family")
    assert explorer.options["families"]["mine"]["text"] == "My curve"
    change(explorer, family="mine")
    assert explorer.fit.params == pytest.approx(np.polyfit(1 / np.array(X), Y, 1)[::-1])


@pytest.mark.parametrize("show", ["surface", "held_back", "criteria", "means", "residual_plot"])
@pytest.mark.parametrize("data", [(X, Y), (X, X), ([2, 2, 2], [1, 2, 3])])
def test_each_part_has_a_still_picture_whatever_the_points(show, data):
    assert FitExplorer(*data, show=show)._repr_mimebundle_()[0]["image/png"].startswith("iVBOR")


def test_without_scipy_only_the_line_that_needs_it_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.optimize", None)
    explorer = FitExplorer(X, Y, show="criteria")
    assert len(explorer.result["criteria"]["lines"]) == 4
    criteria = change(explorer, p=3)["criteria"]
    assert len(criteria["lines"]) == 3 and "needs SciPy" in criteria["note"]


def test_the_still_pictures_advice_suits_a_page_with_no_set_up_cell(monkeypatch):
    monkeypatch.setattr(still_picture, "to_png", lambda figure: figure.get_supxlabel())
    caption = still_picture.draw(["A heading", "Some text."])
    assert "run the code" in caption and "set-up" not in caption
