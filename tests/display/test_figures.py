import io
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from lsq_widgets import (
    DataError,
    Pairs,
    fit_curve,
    fit_line,
    fit_polynomial,
    load_dataset,
    plot_families,
    plot_fit,
    plot_side_by_side,
)
from lsq_widgets.display import palette

X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]
FIT = fit_line(X, Y)


def drawn(ax, colour):
    return next(line.get_xydata() for line in ax.lines if line.get_color() == colour)


def ticks(figure, axis):
    figure._repr_png_()
    low, high = axis.get_view_interval()
    places = zip(axis.get_majorticklocs(), axis.get_majorticklabels(), strict=True)
    return [label.get_text() for place, label in places if low <= place <= high]


def test_points_line_and_residuals_are_where_the_lecture_says():
    main, below = plot_fit(FIT).axes
    assert drawn(main, palette.POINTS).T.tolist() == [X, Y]
    assert drawn(main, palette.LINE)[[0, -1]].tolist() == [[1, 2.8], [5, 5.2]]
    assert main.collections[0].get_segments()[0].tolist() == [[1, 2.8], [1, 2]]
    assert drawn(below, palette.POINTS)[:, 1] == approx([-0.8, 0.6, 1, -0.6, -0.2])


def test_a_small_png_with_a_description_and_labels_as_typed():
    figure = plot_fit(FIT, x_label=r"$\oops{ and $", y_label="बिक्री (₹)", title="$a$")
    png = figure._repr_png_()
    assert Image.open(io.BytesIO(png)).size == (720, 540) and len(png) < 25_000
    assert "बिक्री (₹)" in figure.description and "ŷ = 2.2 + 0.6x" in figure.description


def test_overlaid_fits_are_named_and_differ_in_more_than_colour():
    origin = fit_line(X, Y, through_origin=True)
    legend = plot_fit(FIT, origin, labels=["Free", "Ohm"]).axes[0].get_legend()
    assert [t.get_text() for t in legend.get_texts()] == ["Free: ŷ = 2.2 + 0.6x", "Ohm: ŷ = 1.2x"]
    assert len({line.get_linestyle() for line in legend.get_lines()}) == 2


@pytest.mark.parametrize(
    ("x", "expected"),
    [
        (range(2011, 2016), "2011 2012 2013 2014 2015"),
        (np.array([7, 7.5, 8, 8.5, 9]) * 1e-7, "7×10⁻⁷ 7.5×10⁻⁷ 8×10⁻⁷ 8.5×10⁻⁷ 9×10⁻⁷"),
        (1.7e9 + np.arange(5), " ".join(str(1_700_000_000 + k) for k in range(5))),
    ],
)
def test_each_tick_shows_its_whole_value(x, expected):
    figure = plot_fit(fit_line(x, Y))
    assert ticks(figure, figure.axes[1].xaxis) == expected.split()


def test_rounding_in_a_perfect_fit_is_not_magnified_into_a_pattern():
    below = plot_fit(fit_curve(X, [1, 4, 9, 16, 25], "power"), log_x=True, log_y=True).axes[1]
    assert not drawn(below, palette.POINTS)[:, 1].any() and below.get_ylim()[1] > 1


def test_panels_share_scales_unless_told_not_to():
    fits = [FIT, fit_line(np.multiply(X, 10), np.multiply(Y, 10))]
    for same in (True, False):
        left, right, *_ = plot_side_by_side(fits, ["A", "B"], same_scale=same).axes
        assert (left.get_xlim() == right.get_xlim()) == same
        assert (left.get_ylim() == right.get_ylim()) == same
        assert right.get_title() == "B\nŷ = 22 + 0.6x"


@pytest.mark.parametrize("count", [2, 3, 4])
def test_long_titles_do_not_run_into_each_other(count):
    fit = fit_polynomial(X, [2.1, 4.3, 5.9, 4.2, 5.7], 3)
    figure = plot_side_by_side([fit] * count)
    figure._repr_png_()
    boxes = [ax.title.get_window_extent() for ax in figure.axes if ax.get_title()]
    assert len(boxes) == count and len(figure.axes) == 2 * count
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    assert max(box.x1 for box in boxes) <= figure.bbox.x1


def test_four_panels_are_two_by_two_so_that_a_phone_can_show_them():
    fits = [fit_line(load_dataset(f"anscombe{k}")) for k in range(1, 5)]
    figure = plot_side_by_side(fits, residuals=False)
    figure._repr_png_()
    for ax, fit in zip(figure.axes, fits, strict=True):
        assert drawn(ax, palette.POINTS)[:, 1].tolist() == fit.y.tolist()
        assert ax.get_position().width > 0.4


def test_letters_that_the_font_lacks_are_never_saved_or_shown_as_boxes(monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: shown.append(bundle))
    for heading in ["समय (s)", "時間", "நேரம்"]:
        figure = plot_fit(FIT, x_label=heading)
        with pytest.raises(DataError, match="Save the figure as SVG"):
            figure.file("png")
        assert f">{heading}</text>" in figure.file("svg").decode()
        figure._ipython_display_()
        assert heading in shown[-1]["image/svg+xml"] and "image/png" not in shown[-1]
    figure = plot_fit(FIT, x_label="Время Δt (µs), ₹")
    figure._ipython_display_()
    assert figure.file("png").startswith(b"\x89PNG") and "image/png" in shown[-1]


def test_a_figure_for_a_report():
    fit = fit_line(Pairs(X, Y, 0.5, "Load $m$ (kg)", "Stretch (mm)"))
    figure = plot_fit(fit, band=True, new_reading=True)
    main, below = figure.axes
    assert (below.get_xlabel(), below.get_ylabel()) == ("Load $m$ (kg)", "Residual\n(mm)")
    key = [text.get_text() for text in main.get_legend().get_texts()]
    assert "b = (0.60 ± 0.16) mm/kg" in key[0] and key[1] == "95% band for the line"
    for band, variance in zip(main.collections[-2:], (0.6, 1.6), strict=True):
        top = band.get_paths()[0].vertices[:, 1].max()
        assert top == approx(5.2 + 1.959964 * 0.5 * variance**0.5)
    assert below.collections[0].get_segments()[0] == approx(np.array([[1, -1.3], [1, -0.3]]))
    assert ">Load $m$ (kg)</text>" in figure.file("svg").decode()
    assert Image.open(io.BytesIO(figure.file("png"))).width == 2160


def test_errors_in_x_are_drawn_and_widen_the_residuals_bars():
    main, below = plot_fit(fit_line(X, X, sigma=0.3, sigma_x=0.4)).axes
    assert main.collections[0].get_segments()[0] == approx(np.array([[0.6, 1], [1.4, 1]]))
    assert below.collections[0].get_segments()[0] == approx(np.array([[1, -0.5], [1, 0.5]]))


def test_five_families():
    names = [ax.get_title().split("\n")[0] for ax in plot_families().axes]
    assert names == ["Straight line", "Parabola", "Exponential", "Power", "Logarithmic"]


def test_refusals():
    with pytest.raises(DataError, match="Fit the data first"):
        plot_fit(X, Y)
    with pytest.raises(DataError, match="x in row 1 is 0"):
        plot_fit(fit_line(range(5), Y), log_x=True)
    with pytest.raises(DataError, match="one for each fit: 2"):
        plot_fit(FIT, FIT, labels=["only one"])


def test_reading_fitting_and_working_load_no_heavy_library():
    code = """
import sys
from lsq_widgets import fit_curve, fit_line, fit_plane, fit_polynomial, pearson, spearman
from lsq_widgets import plot_fit, read_pairs, show_working
data = read_pairs("1,2\\n2,4\\n3,5")
str(fit_polynomial(data.x, data.y, 2)), show_working(data.x, data.y).html
for fit in (
    fit_line(data),
    fit_line(data, criterion="absolute"),
    fit_line(data, criterion="minimax"),
    fit_curve(data, family="exponential", linearize=True),
    fit_plane([data.x], data.y),
):
    fit.summary().latex
fit.covariance, fit.leverage, fit.cooks_distance, fit_line(data).solve_for_x(3)
str(pearson(data)), spearman(data).p_value, show_working(data, model="spearman")
print(*{"matplotlib", "scipy", "pandas", "python_calamine"} & set(sys.modules), end="")
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == ""


def test_one_title_for_one_panel_is_written_whole():
    figure = plot_side_by_side([fit_line([1, 2, 3], [2, 4, 6])], "Spring")
    assert figure.axes[0].get_title() == "Spring\nŷ = 2x"
