"""Homework written for plain nbgrader gets the scores that `nbgrader autograde` gives it."""

import shutil
import sys
from pathlib import Path

import nbgrader
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.api import Gradebook

from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.grading.autograde import survey
from tests.course.scratch import put, run
from tests.grading.autograde.work import (
    answer,
    answered,
    for_student,
    given,
    grade,
    graded,
    hand_in,
    outside,
    own_homework,
    scores,
)
from tests.grading.classes import as_bytes

pytestmark = pytest.mark.slow

# Each style's right answer, wrong answer and test.
FUNCTIONS = {
    "plain_assert": ("total = 6", "total = 7", "assert total == 6"),
    "raises": (
        "def root(v):\n    if v < 0: raise ValueError\n    return v ** 0.5",
        "def root(v): return v ** 0.5",
        "from unittest import TestCase\nwith TestCase().assertRaises(ValueError):\n    root(-1)",
    ),
    "own_exception": (
        "class Flat(Exception): pass\ndef rise(): raise Flat",
        "class Flat(Exception): pass\ndef rise(): raise ValueError",
        "try:\n    rise()\nexcept Flat:\n    pass",
    ),
    "patch_forbids_a_shortcut": (
        "def slope(x, y): return (y[1] - y[0]) / (x[1] - x[0])",
        "def slope(x, y): return np.polyfit(x, y, 1)[0]",
        "from unittest.mock import patch\nwith patch('numpy.polyfit') as p:\n"
        "    slope([0, 1], [1, 3])\np.assert_not_called()",
    ),
    "deleted_helper": (
        "def square(v): return v * v\ndef sse(e): return sum(map(square, e))",
        "def square(v): return v * v\ndef sse(e): return sum(v * v for v in e)",
        "kept = square\ndel square\ntry:\n    sse([1])\nexcept NameError:\n    pass\n"
        "else:\n    raise AssertionError\nfinally:\n    square = kept",
    ),
    "redirected_printing": (
        "def greet(): print('hello')",
        "def greet(): return 'hello'",
        "import contextlib, io\nwith contextlib.redirect_stdout(io.StringIO()) as out:\n"
        "    greet()\nassert out.getvalue() == 'hello\\n'",
    ),
    "patched_print_and_input": (
        "def echo(): print(input())",
        "def echo(): input()",
        "with patch('builtins.print') as p, patch('builtins.input', return_value='x'):\n"
        "    echo()\np.assert_called_once_with('x')",
    ),
    "seeded": (
        "def noise(): return np.random.normal()",
        "def noise(): return np.random.uniform()",
        "np.random.seed(0)\nassert abs(noise() - 1.764052) < 1e-6",
    ),
    "docstring": ("def told():\n    'Says so.'", "def told(): pass", "assert told.__doc__"),
    "source_text": (
        "def add(v): return sum(v)",
        "def add(v):\n    for u in v: pass",
        "import inspect\nassert 'for' not in inspect.getsource(add)",
    ),
    "generator": (
        "def odd():\n    yield 1",
        "def odd(): return [1]",
        "import types\nassert isinstance(odd(), types.GeneratorType)",
    ),
    "changed_in_place": (
        "def order(v): v.sort()",
        "def order(v): return sorted(v)",
        "v = [2, 1]\norder(v)\nassert v == [1, 2]",
    ),
    "warning_fails": (
        "def quiet(): pass",
        "import warnings\ndef quiet(): warnings.warn('careful')",
        "quiet()",
    ),
    "partial_credit": ("pair = 1, 2", "pair = 1, 3", "(pair[0] == 1) * 0.5 + (pair[1] == 2) * 1.5"),
    "silenced_number": ("count = 1", "count = None", "count + 0;"),
    "magic": ("size = 3", "size = 4", "%time assert size == 3"),
}
OBJECTS = {
    "data_frame": (
        "table = data.assign(z=data.x * 2)",
        "table = data.assign(z=data.x * 2.0)",
        "pd.testing.assert_frame_equal(table, pd.DataFrame({'x': [1, 2], 'z': [2, 4]}))",
    ),
    "series": (
        "column = data.x",
        "column = [1, 2]",
        "assert isinstance(column, pd.Series) and (column == [1, 2]).all()",
    ),
    "operators": (
        "class V(tuple):\n    def __add__(self, o): return V(map(sum, zip(self, o)))",
        "class V(tuple): pass",
        "assert V([1]) + V([2]) == V([3]) and issubclass(V, tuple)",
    ),
    "file_written": (
        "def save(path): open(path, 'w').write('2')",
        "def save(path): pass",
        "save('out.txt')\nassert open('out.txt').read() == '2'",
    ),
    "given_module": ("twice = tools.double(4)", "twice = 4", "assert twice == tools.double(4)"),
    "withheld_file": ("secret = 42", "secret = 41", ""),
}
HIDDEN = {"withheld_file": "assert secret == int(open('key.txt').read()), 'secret words'"}
SET_UP = {
    "functions": "import numpy as np",
    "objects": "import pandas as pd\nimport tools\ndata = pd.read_csv('turkey.csv')",
}
NOTEBOOKS = {"functions": FUNCTIONS, "objects": OBJECTS}


def nbgrader_scores(course, name, students):
    root = course / "assignments"
    run(sys.executable, "-m", "nbgrader", "autograde", name, cwd=root)
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        return {
            student: {
                f"{notebook.name}/{grade.name}": grade.auto_score
                for notebook in book.find_submission(name, student).notebooks
                for grade in notebook.grades
            }
            for student in students
        }


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    course = tmp_path_factory.mktemp("stock")
    files = {"turkey.csv": "x\n1\n2\n", "key.txt": "42", "tools.py": "def double(v): return 2 * v"}
    for notebook, styles in NOTEBOOKS.items():
        cells = [new_markdown_cell(f"# About {notebook}"), given("setup", SET_UP[notebook])]
        for style, (right, _, test) in styles.items():
            cells += [answer(f"{style}_answer", right), graded(style, 2, test, HIDDEN.get(style))]
            if style == "withheld_file":
                outside(cells[-1])
        files[f"{notebook}.ipynb"] = [*cells, new_code_cell("")]
    assignment, blanks = own_homework(course, files, withheld=["key.txt"])
    run(sys.executable, "-m", "nbgrader", "generate_assignment", "own", cwd=course / "assignments")
    works = {"blank": hand_in(course, blanks)}
    for student, column in (("right", 0), ("wrong", 1)):
        handed = {
            f"{name}.ipynb": answered(
                blanks[f"{name}.ipynb"], **{f"{s}_answer": row[column] for s, row in styles.items()}
            )
            for name, styles in NOTEBOOKS.items()
        }
        for name, notebook in handed.items():
            put(course / "assignments/submitted" / student / "own" / name, as_bytes(notebook))
        works[student] = hand_in(course, handed)
    works["half"] = hand_in(course, {"objects.ipynb": blanks["objects.ipynb"]})
    return grade(assignment, works), nbgrader_scores(course, "own", ["right", "wrong"])


@pytest.mark.parametrize("part", [f"{n}/{style}" for n in NOTEBOOKS for style in NOTEBOOKS[n]])
def test_a_right_and_a_wrong_answer_get_nbgraders_scores(both, part):
    ours, theirs = both
    assert theirs["right"][part] == 2 > theirs["wrong"][part]
    assert [scores(ours[who])[part] for who in theirs] == [theirs[who][part] for who in theirs]


def test_nothing_is_held_or_noted_and_a_blank_is_unanswered(both):
    ours, _ = both
    assert {(ours[who].notes, ours[who].hold) for who in ("right", "wrong", "blank")} == {((), "")}
    assert all(v.unanswered and v.score == 0 for v in ours["blank"].verdicts.values())


def test_a_notebook_that_was_not_handed_in_is_named(both):
    half = both[0]["half"]
    assert half.notes == ("functions.ipynb was not handed in",)
    assert set(scores(half).values()) == {0}


def test_feedback_quotes_a_visible_test_and_never_a_hidden_one(both):
    wrong = both[0]["wrong"]
    assert "assert total == 6" in wrong.verdicts["functions/plain_assert"].hint
    assert "secret words" in wrong.verdicts["objects/withheld_file"].detail
    assert "secret words" not in for_student(wrong) and "key.txt" not in for_student(wrong)


def test_the_example_in_nbgraders_user_guide(tmp_path):
    guide = Path(nbgrader.__file__).parent / "docs/source/user_guide"
    if not (guide / "submitted/hacker/ps1").is_dir():
        pytest.skip("this copy of nbgrader does not ship its user guide")
    shutil.copytree(guide / "source/ps1", tmp_path / "assignments/source/ps1")
    assignment, works = load_assignment(tmp_path, "ps1"), {}
    for student in ("bitdiddle", "hacker"):
        files = {p.name: p.read_bytes() for p in (guide / "submitted" / student / "ps1").iterdir()}
        del files["timestamp.txt"]
        for name in ("problem1", "problem2"):
            found = survey(assignment, files[f"{name}.ipynb"])
            assert (found.notebook, found.fault) == (name, "")
        works[student] = hand_in(tmp_path, files)
    results = grade(assignment, works)
    assert {who: sum(scores(result).values()) for who, result in results.items()} == {
        "bitdiddle": 1.5,
        "hacker": 3,
    }
    assert not any(result.hold for result in results.values())
    assert results["hacker"].verdicts["problem2/part-a"].score is None
