"""Written answers read as in JupyterLab. tests/browser/test_marking.py compares the two."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lsq_widgets.grading.reports.prose import as_typed, prose

PICTURE = {"image/png": "QUJD"}
SHOWN = '<img alt="A picture" src="data:image/png;base64,QUJD">'


def words(html):
    return re.sub(r"<[^>]*>|\s", "", str(html))


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("$a = b$", "inline"),
        ("so $ a = b $ holds", "inline"),
        ("2$a = b$3", "inline"),
        (r"\\(a = b\\)", "inline"),
        ("$a =\nb$", "inline"),
        ("so $$a = b$$ holds", "block"),
        ("$$\na\n=\nb\n$$", "block"),
        (r"\\[a = b\\]", "block"),
        (r"\begin{equation}a = b\end{equation}", "block"),
        ("<div>$a = b$</div>", "inline"),
        ("| $a = b$ | $|e|$ |\n|--|--|", "inline"),
        ("`$` then $a = b$", "inline"),
    ],
)
def test_mathematics_is_found_where_jupyterlab_finds_it(text, display):
    assert f'<math display="{display}"><mrow><mi>a</mi><mo>=</mo><mi>b</mi></mrow>' in prose(text)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("`$a_1$`", "$a_1$"),
        ("```\n$$a_1$$\n```", "$$a_1$$"),
        ("    $a_1$", "$a_1$"),
        (r"\$5 or \\$6", "$5or$6"),
        ("$a\n\nb$", "$ab$"),
        (r"\(a\)", "(a)"),
    ],
)
def test_and_nowhere_else(text, shown):
    assert "<math" not in prose(text) and words(prose(text)) == shown


def test_markdown_leaves_the_inside_of_a_formula_alone():
    html = prose(r"$a*b$ and $c*d_1 \text{ if $x_2$}$")
    assert html.count("<math") == 2 and "<em>" not in html and "$" not in html


def test_a_macro_serves_later_formulas_but_cannot_grow_without_end():
    assert words(prose(r"$\newcommand{\xb}{\bar x}$ $\xb = 1$")) == "x¯=1"
    assert "<code>" in prose(r"$\def\a{\a\a} \a$") and "<code>" in prose(r"$\def\a#1{\a\a} \a x$")


def test_macros_add_a_limited_amount_to_a_text():
    html = prose(r"$\def\a{" + "x" * 200 + "}$" + r"$\a\a\a$ " * 1000)
    assert 200 < html.count("<mi>x</mi>") < 21_000 and r"<code>\a\a\a</code>" in html


def test_html_that_formats_text_is_kept():
    html = prose("e<sup>2</sup><br>~~no~~ <font color=red>yes</font><!-- answer: p5 -->")
    assert html == '<p>e<sup>2</sup><br><s>no</s> <font color="red">yes</font></p>\n'


def test_what_only_looks_like_a_tag_stays_on_view():
    assert prose("x<y and z>w") == "<p>x&lt;y and z&gt;w</p>\n"
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in prose("<script>alert(1)</script>")


@pytest.mark.parametrize(
    "picture",
    [
        "![image.png](attachment:image.png)",
        "![](<attachment:my proof.png>)",
        "![](attachment:my%20proof.png)",
        '<img width=300 src="attachment:image.png">',
        "![](data:image/png;base64,QUJD)",
    ],
)
def test_a_picture_stands_in_its_place(picture):
    name = "my proof.png" if "proof" in picture else "image.png"
    attachments = {} if "data:" in picture else {name: PICTURE}
    shown = SHOWN.replace("A picture", name) if picture.startswith(f"![{name}]") else SHOWN
    assert prose(f"Before {picture} after", attachments) == f"<p>Before {shown} after</p>\n"


def test_no_picture_is_lost_fetched_or_multiplied():
    assert prose("Text", {"unnamed.png": PICTURE}).endswith(SHOWN)
    assert "<img" not in (html := prose("![](https://example.org/a.png)")) and "a.png" in html
    assert prose("![](attachment:a) " * 50, {"a": PICTURE}).count("QUJD") == 1


def test_a_large_picture_does_not_make_the_text_too_long_to_typeset():
    text = f"$x$ ![](data:image/png;base64,{'A' * 100_000})"
    assert "<math" in prose(text) and len(as_typed(text)) < 50
    assert "<math" not in prose("$x$ " * 10_000)


class Markup(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))


PIECES = [
    *("<script>", "<style>", "<iframe>", "<svg onload=a>", "<img src=x onerror=a>", "<form>"),
    *('<a href="', "<b onclick=a>", '<p style="background:url(x)">', "javascript:a", "<!--"),
    *("$", "$$", r"\text{", r"\href{", r"\style{", "}", "{", '"', "'", ">", "<", "`", "\n", " "),
    *("[", "](", ")", "![", "attachment:a", "\ue0000\ue001", "&#xe000;0&#xe001;", "<math>", "x"),
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_text_can_run_or_fetch_anything(text):
    for tag, attributes in Markup(prose(text, {"a": {"image/png": '"onerror="a'}})).tags:
        assert tag not in ("script", "style", "iframe", "svg", "form")
        assert not any(name.startswith("on") for name in attributes)
        assert attributes.get("src", "data:image/").startswith("data:image/")
        assert attributes.get("href", "http").startswith("http")
        assert "url(" not in attributes.get("style", "")
