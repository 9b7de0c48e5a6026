import re

import pytest

from lsq_widgets.display.typeset import typeset


def test_mathematics_becomes_mathml():
    html = typeset(r"**Mean** $\bar{x} < \Sigma x$ and $$b = -\frac{1}{2}$$")
    assert "<strong>Mean</strong>" in html and "<mfrac>" in html and 'display="block"' in html
    assert '<mover accent="true">' in html and "<mo>&lt;</mo>" in html
    assert '<mi mathvariant="normal">Σ</mi>' in html and '<mo form="prefix">−</mo>' in html


def test_a_functions_name_stands_apart():
    gap = '<mspace width="0.17em"></mspace>'
    assert f"<mi>b</mi>{gap}<mi>ln</mi>{gap}<mi>x</mi>" in typeset(r"$a + b\ln x$")
    assert gap not in typeset(r"$a = \exp(A)$")


def test_money_is_not_mathematics():
    assert typeset("From $5 to $10") == "<p>From $5 to $10</p>\n"


def test_broken_latex_is_shown_as_typed():
    assert "<code>x^</code>" in typeset("$x^$")


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)>",
        r"$\text{<img src=x onerror=alert(1)>}$",
        r"$\href{javascript:alert(1)}{x}$",
        "[x](javascript:alert(1)) ![x](picture.png)",
    ],
)
def test_markup_in_a_users_text_stays_text(text):
    assert not re.search(r"<img|<[^>]*(onerror|javascript)", typeset(text))


def rows(html):
    return [re.sub(r"<[^>]*>", "", row) for row in re.findall(r"<mtr>(.*?)</mtr>", html)]


@pytest.mark.parametrize(
    "latex",
    [
        *(
            rf"\begin{{{name}}} a &= b \\ c &= d \end{{{name}}}"
            for name in ("aligned", "align", "align*", "split", "flalign")
        ),
        r"\begin{alignat}{2} a &= b \\[4pt] c &= d \nonumber \\ \end{alignat}",
        r"\begin{eqnarray} a &=& b \\ c &=& d \end{eqnarray}",
        r"\begin{gather*} a = b \\ c = d \end{gather*}",
        r"\begin{equation}\label{e} \begin{split} a &= b \\ c &= d \end{split} \end{equation}",
        r"a = b \\ c = d",
        r"\displaystyle a = b \newline c = d",
    ],
)
def test_two_equations_stay_two_lines(latex):
    assert rows(typeset(f"$${latex}$$")) == ["a=b", "c=d"]


@pytest.mark.parametrize("latex", [r"\unheardof{a}{b}", r"\begin{CD} a & b \end{CD}", "a}"])
def test_what_is_not_understood_is_shown_as_typed(latex):
    assert f"<code>{latex.replace('&', '&amp;')}</code>" in typeset(f"${latex}$")


def test_strokes_that_change_the_meaning_are_drawn():
    assert re.search(r"border-top[^>]*><mrow><mi>x</mi><mi>y</mi>", typeset(r"$\overline{xy}$"))
    assert re.search(r"<mn>3</mn></msup><mo[^>]*>√</mo><mrow style", typeset(r"$\sqrt[3]{x}$"))
    assert "√" in typeset(r"$\sqrt{50 \times 30}$")
    assert "linear-gradient" in typeset(r"$\cancel{x}$") and "≠" in typeset(r"$a \not= b$")
