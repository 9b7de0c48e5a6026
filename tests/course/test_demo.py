"""`lsq demo`, and the class report that it ends with."""

import re
from contextlib import chdir
from html import unescape

import pytest

from tests.course.scratch import lsq, put
from tests.grading.classes import Classroom, read_table

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with chdir(folder := tmp_path_factory.mktemp("demo")):
        done = lsq("demo", "--students", 9)
    assert done.exit_code == 0, done.output
    return folder / "lsq-demo/assignments", done.output


def test_it_shows_each_status_and_says_that_the_class_is_made_up(demo):
    root, output = demo
    statuses = [row["status"] for row in read_table(root / "grades/hw1.csv")]
    assert statuses[5:8] == ["held", "held", "missing"] and "needs_marking" in statuses
    for words in ("None is real", "Sandbox:", "6/6", "Late", "lsq mark hw1", "lsq export hw1"):
        assert words in output


def test_the_report_agrees_with_the_feedback_and_the_table(demo):
    root, output = demo
    report = (root / "grades/hw1-report.html").read_text(encoding="utf-8")
    pages = [page.read_text(encoding="utf-8") for page in root.glob("feedback/*/hw1/hw1.html")]
    mistakes = re.findall(r'"figure">(\d+)<td>([^<]+) <small', report)
    assert len(mistakes) >= 3
    for count, name in mistakes:
        assert int(count) == sum(f"as if you {name}" in page for page in pages)
    rows = read_table(root / "grades/hw1.csv")
    scores = [float(r["auto_score"]) for r in rows if r["status"] not in ("held", "missing")]
    assert f"from {min(scores):g} to {max(scores):g}" in report
    assert f"Mean automatic score: {round(sum(scores) / len(scores), 1):g} of 26." in output
    assert f"Commonest mistake: {unescape(mistakes[0][1])} ({mistakes[0][0]} student" in output
    bars = re.findall(r"From (\d+): (\d+)\.", report)
    assert all(int(n) == sum(0 <= s - int(start) < 2 for s in scores) for start, n in bars)
    assert sum(int(n) for _, n in bars) == len(scores) == 6
    for link in re.findall(r'href="([^"]+)"', report):
        assert (root / "grades" / link).is_file()
    assert "1008 (Made-up 008)" in report and "lsq settle hw1 1006" in report


def test_it_leaves_a_folder_in_use_alone(tmp_path):
    put(tmp_path / "thesis.txt", "mine")
    done = lsq("demo", tmp_path)
    assert done.exit_code == 1 and "not empty" in done.output
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["grade", "hw9"], "There is: hw1, hw2"),
        (["grade", "hw1"], "Nothing has been handed in"),
        (["export", "hw1"], "has not been graded"),
        (["totals"], "Nothing has been graded"),
        (["new-term", "old"], "no records"),
        (["mark"], "Nothing has been graded"),
    ],
)
def test_a_command_run_too_soon_says_what_comes_first(tmp_path, command, message):
    assert message in Classroom(tmp_path).lsq(*command, fails=True)
