"""The offline pages on a phone."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lsq_widgets.course.content.edition import edition_root
from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.distribution.lesson_page.page import lesson_pages
from tests.course.scratch import write_notebook

pytestmark = pytest.mark.slow
CUT_OFF = """() => {
  document.querySelectorAll("details").forEach((answer) => (answer.open = true));
  return [...document.querySelectorAll("html, pre, math[display=block]")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.textContent.slice(0, 40));
}"""


def test_no_page_scrolls_sideways_and_no_formula_is_cut_off(new_page, tmp_path):
    long_sum = " + ".join(f"a_{n} x^{n}" for n in range(10))
    write_notebook(
        tmp_path / "notebooks/wide.ipynb",
        new_markdown_cell(f"$${long_sum}$$\n\nSo ${long_sum}$, {'wide' * 30}"),
        new_code_cell("name" * 30),
    )
    pages = lesson_pages(hand_out(edition_root(), [])) | lesson_pages(hand_out(tmp_path, []))
    page = new_page()
    page.set_viewport_size({"width": 400, "height": 800})
    for name, content in pages.items():
        page.set_content(content.decode())
        assert page.evaluate(CUT_OFF) == [], name
