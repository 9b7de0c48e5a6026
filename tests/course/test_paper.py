"""`lsq paper`: versions to print, and their keys."""

import math
import re
from contextlib import chdir
from html import unescape

import pytest

from lsq_widgets.course.content.edition import edition_root
from lsq_widgets.course.distribution.paper import write_papers
from tests.course.scratch import lsq, put

QUIZ = '''"""# Pendulums & <script>"""
from math import pi
from lsq_widgets.homework import Choice, Number, Question, Written

pendulum = Question(
    "A pendulum {length} m long has a period of {period} s.",
    draw=lambda dice: {"length": dice.decimal(0.5, 1.5, 2), "period": dice.decimal(1.4, 2.5, 2)},
    parts=[
        Number("squared", "Find T².", right=lambda period: period**2),
        Number("g", "Find g.", marks=2, unit="m/s²", working="Divide 4π² × {length} by {squared}.",
               right=lambda length, squared: 4 * pi**2 * length / squared,
               mistakes={"used T for T²": lambda length, period: 4 * pi**2 * length / period}),
        Choice("bob", "And a heavier bob?", options=["Slower.", "The same."], right="B"),
        Written("Why twenty?", marks=2, rubric="Credit reaction time.", solution="Hands lag."),
    ],
)
'''


def words(path):
    body = path.read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def number_after(start, text):
    return float(re.search(rf"{start} (-?[\d.]*\d)", text)[1])


def papers(course, count, text=QUIZ):
    put(course / "assignments/questions/quiz.py", text)
    said = write_papers(course, "quiz", count)
    return said, course / "assignments/paper/quiz"


def test_each_version_has_its_own_numbers_and_a_key_that_fits_them(tmp_path):
    _, folder = papers(tmp_path, 12)
    drawn = set()
    for version in folder.glob("version-*.html"):
        code = version.stem.removeprefix("version-")
        paper, key = words(version), words(folder / f"key-{code}.html")
        length, period = number_after("A pendulum", paper), number_after("a period of", paper)
        drawn.add((length, period))
        assert all(f"Version {code}" in page and "6 marks" in page for page in (paper, key))
        assert "Pendulums & <script>" in paper and "<script>" not in version.read_text("utf-8")
        assert number_after(r"Find g\. g =", key) == pytest.approx(
            4 * math.pi**2 * length / period**2, rel=1e-5
        )
        assert number_after("used T for T² g =", key) == pytest.approx(
            4 * math.pi**2 * length / period, rel=1e-5
        )
        assert f"Divide 4π² × {length:g} by {period**2:g}." in key and "The same. B" in key
        for secret in ("Divide", "used T", "reaction time", "Hands lag"):
            assert secret in key and secret not in words(folder / "all-versions.html")
        assert paper in words(folder / "all-versions.html")
        assert key in words(folder / "all-keys.html")
    assert len(drawn) == 12


def test_a_printed_version_keeps_its_key(tmp_path):
    _, folder = papers(tmp_path, 2)
    first = {path: path.read_bytes() for path in folder.glob("[kv]*.html")}
    papers(tmp_path, 3)
    papers(tmp_path, 2, QUIZ.replace("1.4, 2.5", "3.4, 4.5"))
    assert first == {path: path.read_bytes() for path in first}
    assert len(list(folder.glob("key-*"))) == 5

    papers(tmp_path, 2, QUIZ.replace("Hands lag.", "A hand is slow."))
    assert all("A hand is slow." in words(path) for path in first if path.name.startswith("key"))


def test_versions_are_never_the_same(tmp_path):
    few = QUIZ.replace("dice.decimal(0.5, 1.5, 2)", "1").replace("1.4, 2.5, 2", "2, 3, 0")
    said, folder = papers(tmp_path, 5, few)
    assert "gave only 2 with different numbers" in said
    assert len(list(folder.glob("version-*"))) == 2


@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3"])
def test_a_shipped_homework_goes_on_paper(name, tmp_path):
    for path in (edition_root() / "assignments/questions").glob(f"{name}*"):
        put(tmp_path / "assignments/questions" / path.name, path.read_bytes())
    write_papers(tmp_path, name, 2)
    paper = words(tmp_path / f"assignments/paper/{name}/all-versions.html")
    assert paper.count(f"{30 if name == 'hw1' else 25} marks. Show your working") == 2
    assert "cannot be shown" not in paper and "\\" not in paper and "{" not in paper


@pytest.mark.slow
def test_keys_never_enter_the_student_edition(tmp_path):
    assert lsq("init", tmp_path / "course").exit_code == 0
    # Publishing runs every lesson, and one is enough here.
    for path in (tmp_path / "course/notebooks").glob("0[2-8]_*.ipynb"):
        path.unlink()
    (tmp_path / "course/notebooks/revision.py").unlink()
    with chdir(tmp_path / "course"):
        assert "new-homework" in lsq("paper", "hw9").output
        assert lsq("paper", "hw1", "--versions", "2").exit_code == 0
        assert lsq("publish", tmp_path / "students").exit_code == 0
    seed = (tmp_path / "course/assignments/paper/hw1/seed.txt").read_bytes()
    for path in filter(lambda path: path.is_file(), (tmp_path / "students").rglob("*")):
        assert seed not in path.read_bytes() and b"End of version" not in path.read_bytes()
