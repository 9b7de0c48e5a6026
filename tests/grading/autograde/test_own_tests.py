"""Tests of an instructor's own: where they run, what they give, and which are refused."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lsq_widgets.grading.model import GradingError
from tests.grading.autograde.work import (
    answer,
    answered,
    for_student,
    given,
    grade,
    graded,
    hand_in,
    marked,
    outside,
    own_homework,
    scores,
)
from tests.grading.classes import insert_after

pytestmark = pytest.mark.slow

CHECK = "from lsq_widgets.homework import check\n"
TAG = '"tags": ["outside-sandbox"]'
FIT = "def fit(x, y): return y[0], y[1] - y[0]"
CALL = "check.line_function(fit, [0, 1], [1, 3])"


def refusal(tmp_path, *cells, **files):
    """The `files` are kept from students."""
    source = {"own.ipynb": list(cells), **files}
    assignment, blanks = own_homework(tmp_path, source, withheld=files)
    with pytest.raises(GradingError) as refused:
        grade(assignment, {"one": hand_in(tmp_path, blanks)}, jobs=1)
    return str(refused.value)


@pytest.mark.parametrize(
    ("test", "named"),
    [
        (f"from unittest.mock import patch as p\nwith p('numpy.polyfit'):\n    {CALL}", "`p`"),
        (f"from unittest import mock\nwith mock.patch('numpy.polyfit'):\n    {CALL}", "`patch`"),
        (f"import numpy\nnumpy.polyfit = None\n{CALL}", "numpy.polyfit ="),
        (f"{CALL}\ndel fit", "del fit"),
        (f"%timeit {CALL}", "%timeit"),
        (f"import contextlib\nwith contextlib.redirect_stdout(None):\n    {CALL}", "redirect"),
    ],
)
def test_a_check_that_patches_the_students_python_is_refused(tmp_path, test, named):
    said = refusal(tmp_path, answer("code", FIT), graded("mixed", 1, CHECK + test))
    assert "The test mixed uses check" in said and named in said


@pytest.mark.parametrize(
    ("test", "file"),
    [
        ("import marking\nmarking.run(fit)", "marking.py"),
        ("import os\nassert not os.path.exists('key.txt') or fit", "key.txt"),
        ("import glob\nfor key in glob.glob('keys/*'): assert fit", "keys/one.txt"),
        ("import pathlib\nfor key in pathlib.Path('keys').glob('*'): assert fit", "keys/one.txt"),
        ("open('key' + '.txt')", "key.txt"),
    ],
)
def test_a_test_that_needs_a_withheld_file_is_refused_with_the_line_to_add(tmp_path, test, file):
    said = refusal(tmp_path, answer("code", FIT), graded("keyed", 1, "", test), **{file: ""})
    assert "keyed" in said and file in said and TAG in said


def test_no_test_passes_by_reaching_check_in_the_sandbox(tmp_path):
    set_up = f"""{CHECK}import functools
near = lambda got: check.line([0, 1], [0, 2.5], a=0, b=got)
partly = functools.partial(check.line, [0, 1], [0, 2.5], a=0)
def quietly(got):
    try: near(got)
    except BaseException: pass"""
    tests = {"by_lambda": "near(s)", "by_partial": "partly(b=s)", "swallowed": "quietly(s)"}
    cells = [given("setup", set_up), answer("code", "s = 2.5\ndef theirs(): near(s)")]
    cells.append(given("stores", "try: near(s); is_near = True\nexcept Exception: is_near = False"))
    tests["stored"] = "assert is_near"
    cells += [graded(name, 1, test) for name, test in tests.items()]
    cells.append(outside(graded("remote", 1, "try: theirs()\nexcept BaseException: pass")))
    said = refusal(tmp_path, *cells)
    assert all(f"  {name}: RuntimeError: check cannot run" in said for name in (*tests, "remote"))
    assert TAG in said


def test_a_blank_notebook_with_a_document_is_held_if_nothing_waits_for_the_marker(tmp_path):
    cells = [answer("code", "n = 1"), graded("one", 1, "assert n == 1")]
    assignment, blanks = own_homework(tmp_path, {"own.ipynb": cells})
    wrong = {"own.ipynb": answered(blanks["own.ipynb"], code="n = 2"), "own.pdf": "%PDF"}
    works = {"blank": blanks, "handwritten": {**blanks, "own.pdf": "%PDF"}, "wrong": wrong}
    found = grade(assignment, {name: hand_in(tmp_path, w) for name, w in works.items()}, jobs=1)
    assert [name for name, result in found.items() if result.hold] == ["handwritten"]


def test_a_solution_that_fails_stops_everything_and_names_each_test(tmp_path):
    tests = {"wrong": "assert n == 2", "fine": "assert n", "below_zero": "n - 2", "part": "n / 2"}
    said = refusal(tmp_path, answer("code", "n = 1"), *(graded(k, 1, v) for k, v in tests.items()))
    assert [f"  {name}:" in said for name in tests] == [True, False, True, True]


NO_SCORE = {
    "nan": "1 if n == 5 else float('nan')",
    "infinite": "1 if n == 5 else float('inf')",
    "decimal_nan": "decimal.Decimal(1 if n == 5 else 'NaN')",
    "array_nan": "numpy.where(n == 5, 1, numpy.nan)",
    "array_false": "numpy.array([n]) == 5",
    "complex": "1 if n == 5 else (-1) ** 0.5",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    hidden = "check.value('n', n, 5)"
    cells = [
        new_markdown_cell("# A homework of one's own"),
        given("setup", "%matplotlib inline\nimport marks\nopen('turkey.csv').close()"),
        given("helper", f"{CHECK}def is_five(n): check.value('n', n, 5)"),
        answer("number", "n = 5"),
        graded("direct", 1, CHECK, hidden),
        outside(graded("by_function", 1, "is_five(n)")),
        given("lambda", "is_right = lambda: is_five(n)"),
        outside(graded("by_lambda", 1, "is_right()")),
        outside(graded("by_module", 1, "marks.is_five(n)")),
        graded("by_name", 1, "from lsq_widgets.homework.check import value\nvalue('n', n, 5)"),
        graded("by_package", 1, "import lsq_widgets.homework\nlsq_widgets.homework." + hidden),
        graded("captured", 1, "%%capture\nassert n == 5"),
        *(graded(name, 1, f"import decimal, numpy\n{code}") for name, code in NO_SCORE.items()),
        outside(graded("outside_nan", 1, NO_SCORE["nan"])),
        graded("warns", 1, "if n == 6:\n import warnings\n warnings.warn('old', FutureWarning)"),
        graded("truth", 1, "n == 5"),
        graded("numpy_part", 2, "import numpy\nnumpy.float64(n) - 3"),
        new_markdown_cell("Choose."),
        answer("first", "choice = 'B'"),
        graded("first_choice", 1, "assert choice == 'B'"),
        new_markdown_cell("Choose again."),
        answer("second", "choice = 'B'"),
        graded("second_choice", 1, "assert choice == 'B'"),
        answer("function", "def double(v): return 2 * v"),
        graded("doubles", 1, "assert double(1) == 2", "assert double(7771) == 15542, 'hush'"),
        answer("later", "m = 1"),
        graded("last", 1, "assert m == 1"),
        marked(new_code_cell, "plot", "print(m)", solution=True, grade=True, points=1),
    ]
    module = f"{CHECK}def is_five(n): check.value('n', n, 5)"
    files = {"marks.py": module, "turkey.csv": "1", "key.csv": "2"}
    assignment, blanks = own_homework(folder, {"own.ipynb": cells, **files}, withheld=["key.csv"])
    blank = blanks["own.ipynb"]
    right = {"number": "n = 5", "first": "choice = 'B'", "second": "choice = 'B'", "later": "m = 1"}
    right["function"] = "def double(v): return 2 * v"
    spy = "seen = []\ndef double(v):\n    seen.append(v)\n    return 2"
    notebooks = {
        "right": answered(blank, **right),
        "wrong": answered(blank, **right | {"number": "n = 4"}),
        "curious": answered(blank, number="import glob\nprint(*sorted(glob.glob('*.*')))"),
        "misplaced": insert_after(answered(blank), "direct", "print(1)"),
        "untouched": blank,
        "warned": answered(blank, **right | {"number": "n = 6"}),
        "negative": answered(blank, **right | {"number": "n = 1"}),
        "skipped": answered(blank, **{k: v for k, v in right.items() if k != "first"}),
        "spy": answered(blank, **right | {"function": spy, "later": "print(seen)\nint(str(seen))"}),
    }
    works = {name: hand_in(folder, {"own.ipynb": each}) for name, each in notebooks.items()}
    own_files = {"mine.py": "five = 5", "data/n.txt": "1", "marks.py": "1 / 0", "../up": "x"}
    uses = {"number": "from mine import five as n", "later": "m = int(open('data/n.txt').read())"}
    works["enclosed"] = hand_in(folder, {"own.ipynb": answered(blank, **right | uses), **own_files})
    return grade(assignment, works)


@pytest.mark.parametrize(
    "test", ["direct", "by_function", "by_lambda", "by_module", "by_name", "by_package"]
)
def test_check_judges_however_a_test_reaches_it(results, test):
    assert (scores(results["right"])[test], scores(results["wrong"])[test]) == (1, 0)


@pytest.mark.parametrize("test", [*NO_SCORE, "outside_nan", "captured"])
def test_no_test_passes_by_default(results, test):
    assert (scores(results["right"])[test], scores(results["wrong"])[test]) == (1, 0)
    assert not results["wrong"].hold


def test_a_test_that_fails_on_a_packages_warning_is_held(results):
    assert "warns failed on a warning" in results["warned"].hold


def test_false_earns_nothing_and_a_numpy_number_is_partial_credit(results):
    assert (scores(results["wrong"])["truth"], scores(results["wrong"])["numpy_part"]) == (0, 1)


def test_code_to_be_marked_by_hand_may_be_in_any_cell_of_their_own(results):
    assert [results[who].verdicts["plot"].score for who in ("misplaced", "untouched")] == [None, 0]


def test_a_negative_score_is_held(results):
    assert "numpy_part ends in a negative number" in results["negative"].hold


def test_one_problems_answer_is_not_lent_to_another_that_uses_its_name(results):
    found = scores(results["skipped"])
    assert (found["first_choice"], found["second_choice"]) == (0, 1)


def test_what_a_hidden_test_passed_to_the_student_stays_out_of_feedback(results):
    assert "7771" in str(results["spy"].cells)
    assert "7771" not in for_student(results["spy"]) and "hush" not in for_student(results["spy"])


def test_a_students_own_files_are_there_but_replace_no_given_one(results):
    assert scores(results["enclosed"]) == scores(results["right"])
    assert not any(cell.error for cell in results["enclosed"].cells if cell.part != "plot")
    assert "own marks.py differs from the given one, which was used" in results["enclosed"].notes[0]


def test_only_the_files_that_students_were_given_enter_the_sandbox(results):
    (listing,) = (cell.outputs for cell in results["curious"].cells if "glob" in cell.text)
    assert listing == (("text", "marks.py turkey.csv\n"),)


def test_errors_that_the_homework_itself_catches_hold_only_a_test_that_they_fail(tmp_path):
    partial = (
        "try:\n    points = float(numpy.allclose(slope(), 2))\nexcept Exception:\n    points = 0"
    )
    cells = [
        given("setup", "import numpy\ntry: import not_a_module\nexcept ImportError: pass"),
        answer("code", "def load(name): return open(name)\ndef slope(): return 2"),
        graded("raises", 1, "try: load('none')\nexcept OSError: pass\nelse: assert False"),
        graded("value", 1, f"{partial}\npoints"),
    ]
    assignment, blanks = own_homework(tmp_path, {"own.ipynb": cells})
    works = {}
    for body in ("return 3", "return None", "import newer"):
        code = f"def load(name): return open(name)\ndef slope(): {body}"
        works[body] = hand_in(tmp_path, {"own.ipynb": answered(blanks["own.ipynb"], code=code)})
    results = grade(assignment, works, jobs=1)
    assert all(scores(result) == {"raises": 1, "value": 0} for result in results.values())
    assert [body for body, result in results.items() if result.hold] == ["import newer"]
