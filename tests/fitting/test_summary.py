import dataclasses
import html
import re
import sys

import numpy as np
import pytest

from lsq_widgets import DataError, Pairs, fit_curve, fit_line, fit_model, fit_plane, fit_polynomial
from lsq_widgets.display.typeset import typeset
from lsq_widgets.fitting import FAMILIES, MENU, family_named, p_text, with_error

X, Y = np.arange(1.0, 6), [2, 4, 5, 4, 5]
PENDULUM = Pairs(
    [0.2, 0.4, 0.6, 0.8, 1, 1.2],
    [0.82, 1.58, 2.45, 3.19, 4.05, 4.80],
    [0.02, 0.02, 0.05, 0.05, 0.1, 0.1],
    "Length (m)",
    "T² (s²)",
)


@pytest.mark.parametrize(
    ("value", "error", "text"),
    [
        (2.0823, 0.1019, "2.08 ± 0.10"),
        (2.0823, 0.0996, "2.08 ± 0.10"),
        (2.125, 0.125, "2.13 ± 0.13"),
        (5, 1, "5.0 ± 1.0"),
        (-0.001, 0.56, "0.00 ± 0.56"),
        (56737.4, 234, "56740 ± 230"),
        (-3.71737e7, 1.9e6, "(−3.72 ± 0.19)×10⁷"),
        (1.6e-19, 2e-21, "(1.600 ± 0.020)×10⁻¹⁹"),
        (1700000002.513, 0.27, "1700000002.51 ± 0.27"),
    ],
)
def test_the_error_has_two_figures_and_the_value_ends_at_the_same_place(
    value, error, text, monkeypatch
):
    monkeypatch.setitem(sys.modules, "_pydecimal", None)  # as in Pyodide
    assert with_error(value, error) == text


@pytest.mark.parametrize(
    ("p", "text"),
    [(0, "< 0.0001"), (0.5, "= 0.50"), (0.0496, "= 0.0496"), (0.9504, "= 0.9504"), (1, "> 0.99")],
)
def test_p_is_never_0_or_rounded_onto_a_threshold(p, text):
    assert p_text(p) == f"p {text}"


def test_a_lab_result():
    summary = fit_line(PENDULUM).summary()
    assert str(summary.rows[1]) == "b = (3.985 ± 0.060) s²/m"
    assert "4 degrees of freedom" in summary.text and "χ² is ordinary" in summary.text
    assert "| b | slope | 3.985 ± 0.060 | s²/m |" in summary._repr_markdown_()
    assert r"b & slope & 3.985 $\pm$ 0.060 & s$^{2}$/m \\" in summary.latex


@pytest.mark.parametrize(
    ("fit", "words"),
    [
        (fit_line(X, Y, sigma=1e-3), "p < 0.0001.\nχ² is too large"),
        (fit_line(X, Y, sigma=100), "χ² is too small"),
        (fit_line([1, 2], [1, 3], sigma=1), "χ² cannot test"),
        (fit_line([1, 2], [1, 3]), "no scatter is left"),
        (fit_curve(X, 2**X, "exponential"), "exactly on the curve"),
        (fit_line(X, Y, criterion="absolute"), "Other lines fit equally well"),
        (fit_line(X, Y, criterion=3), "p = 3"),
        (fit_line(X, Y, sigma=1, sigma_x=0.1), "errors in x and y"),
        (fit_model(lambda x, top: top * x, X, Y, 1), "ŷ = f(x; top)"),
        (fit_plane({"Load (N)": X, "w": X**2}, Y), "slope for Load (N)"),
    ],
)
def test_every_kind_of_fit_has_a_summary(fit, words):
    summary = fit.summary()
    assert words in summary.text and not re.search("nan|undefined|∞", summary.text)
    assert summary.latex.isascii() and "$$" not in summary.latex


@pytest.mark.parametrize(
    ("family", "x_label", "y_label", "units"),
    [
        ("parabola", "t (s)", "h [m]", ["m", "m/s", "m/s²"]),
        ("parabola", "v (m/s)", "a (m/s²)", ["m/s²", "(m/s²)/(m/s)", "(m/s²)/(m/s)²"]),
        ("line", "Year", "Sales (₹)", ["₹", ""]),
        ("origin", "t (s)", "Distance", [""]),
        ("line", "t / s", "v / m s^-1", ["m s^-1", "(m s^-1)/s"]),
        ("line", "v / m s⁻¹", "F / N", ["N", "N/(m s⁻¹)"]),
        ("reciprocal", "V (mL)", "p (kPa)", ["kPa", "kPa·mL"]),
        ("reciprocal", "V", "p (kPa)", ["kPa", ""]),
        ("exponential", "t (h)", "Count", ["", "", "per h", "h"]),
        ("exponential", "t (h)", "m (g)", ["g", "", "per h", "h"]),
        ("logarithmic", "t (h)", "m (g)", ["g", "g"]),
        ("line", "x", "y", ["", ""]),
    ],
)
def test_units_come_from_the_headings(family, x_label, y_label, units):
    fit = FAMILIES[family].fit(Pairs(X, [2, 3, 5, 8, 12], None, x_label, y_label))
    assert [row.unit for row in fit.summary().rows] == units


def test_an_exponential_in_unix_time_is_given_from_its_first_reading():
    near, far = (
        fit_curve(X - 1 + t, [99, 52, 24, 13, 6], "exponential").summary() for t in (0, 1.7e9)
    )
    assert "A exp(k(x − 1700000000))" in far.title
    assert [row.value for row in far.rows] == [r.value for r in near.rows if r.name != "b"]
    assert far.rows[-1].meaning == "half-life"


def test_headings_stay_text():
    heading = r"`$` <b>*a*</b> | $x_1$ [y](z) \input{f} 5% &amp; (a|$)"
    summary = fit_line(X, Y).summary(y_label=heading)
    shown = typeset(summary.markdown)
    assert "$" not in re.sub("<code>.*?</code>", "", shown)  # where MathJax would find it
    shown = re.sub("</?code>", "", shown)
    assert heading in html.unescape(shown) and not re.search("<(b|em|a|math)[ >]", shown)
    assert ">a|$</td>" in shown
    assert r"\$x\_1\$ {[}y](z) \textbackslash{}input\{f\} 5\% \&amp;" in summary.latex


@pytest.mark.parametrize("name", MENU)
def test_a_family_fits_its_own_kind_of_curve(name):
    fit = family_named(name.upper()).fit(PENDULUM, degree=3)
    assert (fit.model, fit.x_label, fit.sigma is not None) == (name, "Length (m)", True)


def test_an_unknown_family_and_a_misplaced_degree_are_refused():
    with pytest.raises(DataError, match="no family “sine”"):
        family_named("sine")
    with pytest.raises(DataError, match="degree=2"):
        fit_polynomial(PENDULUM, 2)


def test_signs_that_pdflatex_lacks_are_written_as_mathematics():
    fit = fit_line([1, 2, 3], [2, 4, 5])
    latex = fit.summary(x_label="∆T′ ≤ 5 (N⋅m)", y_label="Na⁺ cost_$ ≈ (%)").latex
    assert latex.isascii()
    assert r"Na$^{+}$ cost\_\$ $\approx$ (\%)" in latex


def test_a_fits_own_notes_end_its_summary():
    fit = dataclasses.replace(fit_line(X, Y), notes=("Row 3 was left out.",))
    assert fit.summary(x_label="t (s)").text.endswith("\nRow 3 was left out.")
