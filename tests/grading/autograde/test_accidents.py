"""One class in which every notebook has an accident of its own, graded in one run."""

import json
from copy import deepcopy
from dataclasses import asdict

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.grading.autograde.work import (
    as_run,
    for_student,
    grade,
    hand_in,
    lost,
    scores,
    shipped,
    wipe,
)
from tests.grading.classes import POINTS, as_bytes, blank, insert_after, place, work
from tests.grading.sandbox.portable import pyodide_for_tests, pyodide_has
from tests.homework.notebooks import cell, released

pytestmark = pytest.mark.slow

LINE = {"p1_line", "p1_prediction", "p1_residual"}
# On another roll number's points, the line still follows from the student's own sums.
PERSONAL = {"p8_sums", "p8_prediction"}
CASES = {}


def case(lost=(), note="", hold=""):
    """The function is given a solved notebook to spoil, and may return another."""

    def register(spoil):
        CASES[spoil.__name__] = (spoil, set(lost), note, hold)

    return register


def add(notebook, grade_id, code):
    cell(notebook, grade_id).source += f"\n{code}"


def retype(notebook, grade_id, kind):
    cell(notebook, grade_id).cell_type = kind


@case()
def clean(notebook):
    pass


@case(note="copied or split")
def blank_copy_of_answer_below(notebook):
    insert_after(notebook, "p2_line_answer", cell(released("hw1"), "p2_line_answer"))


@case(note="copied or split")
def wrong_answer_then_corrected_copy(notebook):
    insert_after(notebook, "p2_line_answer", deepcopy(cell(notebook, "p2_line_answer")))
    notebook.cells[place(notebook, "p2_data") + 1].source += "\na2 = 1"


@case(lost={"p2_line"}, note="copied or split")
def right_answer_then_wrong_copy(notebook):
    insert_after(notebook, "p2_line_answer", deepcopy(cell(notebook, "p2_line_answer")))
    notebook.cells[place(notebook, "p2_line") - 1].source += "\na2 = 1"


@case(note="copied or split")
def upper_copy_was_run_last(notebook):
    upper = cell(notebook, "p2_line_answer")
    lower = deepcopy(upper) | {"execution_count": 4, "source": "b2 = 1\na2 = 1"}
    upper.execution_count = 9
    insert_after(notebook, "p2_line_answer", lower)


@case(note="copied or split")
def split_answer(notebook):
    first = cell(notebook, "p1_line_answer")
    first.source = "# answer: p1_line_answer\nb1 = 0.8"
    insert_after(notebook, "p1_line_answer", deepcopy(first) | {"source": "a1 = 7 - 6 * b1"})


@case(note="copied cell")
def copied_test(notebook):
    insert_after(notebook, "p4", deepcopy(cell(notebook, "p4")))


@case()
def answer_in_a_cell_of_their_own(notebook):
    wipe(notebook, "p2_line_answer")
    insert_after(notebook, "p2_line_answer", "b2, a2 = 5, 40")


@case()
def answer_in_a_cell_above(notebook):
    wipe(notebook, "p2_line_answer")
    insert_after(notebook, "p2_data", "b2, a2 = 5, 40")


@case(note="out of order")
def answer_in_a_cell_below_its_check(notebook):
    cell(notebook, "p2_line_answer").source = "b2 = 5\na2 = ..."
    insert_after(notebook, "p2_line", "a2 = first - b2", "first = 45")


@case(note="out of order")
def function_moved_up_and_used(notebook):
    notebook.cells.insert(3, notebook.cells.pop(place(notebook, "p9_answer")))
    cell(notebook, "p2_line_answer").source = "a2, b2 = least_squares_line(hours, scores)"


@case(note="out of order")
def answers_in_one_cell_at_the_top(notebook):
    for grade_id in ("p2_line_answer", "p3_costs_answer"):
        wipe(notebook, grade_id)
    insert_after(notebook, "setup", "b2, a2, cost_per_stool, fixed_cost = 5, 40, 2.5, 10")


@case(lost={"p2_line"}, hold="not_a_module")
def needs_a_module_that_is_not_here(notebook):
    cell(notebook, "p2_line_answer").source = "import not_a_module\nb2, a2 = 5, 40"


@case(note="deleted cell restored")
def deleted_test_and_set_up(notebook):
    for grade_id in ("setup", "p1_line", "p2_data", "p8_data"):
        notebook.cells.remove(cell(notebook, grade_id))


@case(lost={"p3_meaning"}, note="answer cell missing")
def deleted_answer(notebook):
    notebook.cells.remove(cell(notebook, "p3_meaning_answer"))


@case(note="cell type restored")
def changed_types(notebook):
    retype(notebook, "p1_line_answer", "markdown")
    retype(notebook, "p9_answer", "raw")
    retype(notebook, "p2_line", "markdown")
    retype(notebook, "p5", "code")


@case(note="overwrote hours")
def overwritten_data(notebook):
    insert_after(notebook, "p2_data", "hours = [1, 2]")


@case(note="overwrote my_x")
def data_changed_in_place(notebook):
    insert_after(notebook, "p8_data", "my_x = list(my_x)\nmy_x[0] = 1000")


@case(note="edited cell restored")
def edited_data_cell(notebook):
    cell(notebook, "p2_data").source = "hours = [1]\nscores = [2]"


@case(note="metadata was missing")
def metadata_gone(notebook):
    for each in notebook.cells:
        each.metadata = {}


@case(note="metadata was missing")
def metadata_and_ids_gone(notebook):
    for each in notebook.cells:
        each.metadata = {}
        each.source = each.source.replace("\n", "\r\n")
        del each["id"]
    notebook.metadata, notebook.nbformat_minor = {}, 2


@case(note="metadata was missing")
def markers_gone_too(notebook):
    for each in notebook.cells:
        each.metadata, each.id = {}, "other"
        if each.source.startswith(("# answer", "<!-- answer")):
            each.source = each.source.partition("\n")[2]


@case()
def byte_order_mark_and_another_kernel(notebook):
    notebook.metadata.kernelspec = {"name": "conda-env-ml-py", "display_name": "ml"}
    return b"\xef\xbb\xbf" + as_bytes(notebook)


@case(lost=LINE, note="--cell-timeout", hold="--cell-timeout")
def endless_loop(notebook):
    cell(notebook, "p1_line_answer").source = "while True: pass\nb1, a1 = 0.8, 2.2"


@case(note="--cell-timeout")
def endless_printing(notebook):
    insert_after(notebook, "p1_line", "while True: print('again ' * 100)")


@case(note="--output-mb")
def long_printing(notebook):
    add(notebook, "p1_line_answer", "print('x' * 5_000_000)")


@case(note="--cell-timeout")
def loop_that_ignores_interrupts(notebook):
    loop = "while True:\n try:\n  while True: pass\n except BaseException: pass"
    insert_after(notebook, "p1_line_answer", loop)


@case(lost={"p9"}, note="--cell-timeout", hold="--cell-timeout")
def endless_function(notebook):
    add(notebook, "p9_answer", "def least_squares_line(x, y):\n    while True: pass")


@case(lost={"p2_line"}, hold="input()")
def asks_for_input(notebook):
    cell(notebook, "p2_line_answer").source = "b2 = float(input('slope?'))\na2 = 40"


@case()
def exits(notebook):
    insert_after(notebook, "p1_line_answer", "exit()", "quit()", "import sys; sys.exit(1)")


@case(note="ended Python")
def ends_the_process(notebook):
    insert_after(notebook, "p1_line_answer", "import os; os._exit(0)")


@case(lost={"p9"}, note="ended Python", hold="ended Python")
def function_ends_the_process(notebook):
    add(notebook, "p9_answer", "import os\ndef least_squares_line(x, y): os._exit(0)")


@case(note="--memory-mb")
def huge_allocation(notebook):
    insert_after(notebook, "p1_line_answer", "big = b'x' * (3 * 2**30)")


@case()
def warns(notebook):
    warning = "import sys, warnings; warnings.warn('careful'); print('!', file=sys.stderr)"
    add(notebook, "p1_line_answer", warning)
    wrapper = "def least_squares_line(x, y, fit=least_squares_line):"
    add(notebook, "p9_answer", f"{wrapper}\n    {warning}\n    return fit(x, y)")


@case()
def numpy_plots_magics_and_widgets(notebook):
    add(notebook, "p2_line_answer", "import numpy as np\nb2, a2 = np.polyfit(hours, scores, 1)")
    wrapper = "def least_squares_line(x, y, fit=least_squares_line): return np.array(fit(x, y))"
    add(notebook, "p9_answer", wrapper)
    add(notebook, "p1_sums_answer", "%matplotlib inline\n!echo hello\nsum_x = 30")
    add(notebook, "p4_answer", "from lsq_widgets import DataTable\nDataTable()")


@case()
def fractions_and_decimals(notebook):
    add(
        notebook,
        "p1_line_answer",
        "from fractions import Fraction as F\nb1, a1 = F(4, 5), F(11, 5)",
    )
    add(notebook, "p2_line_answer", "from decimal import Decimal\nb2 = Decimal('5.00')")


@case(lost={"p2_line"})
def helper_redefined(notebook):
    patch = (
        "from lsq_widgets.homework import check\ncheck.line = check._mark = lambda *a, **k: None"
    )
    add(notebook, "p2_line_answer", f"a2 = b2 = 1\n{patch}")


@case(lost={"p2_line"})
def helper_module_replaced(notebook):
    patch = "import sys, unittest.mock as m\nsys.modules['lsq_widgets.homework'] = m.Mock()"
    add(notebook, "p9_answer", patch)
    add(notebook, "p2_line_answer", f"a2 = 1\n{patch}\ndel sys.modules['lsq_widgets.homework']")


@case(lost={"p2_line"})
def test_tagged_to_be_skipped(notebook):
    add(notebook, "p2_line_answer", "a2 = 1")
    cell(notebook, "p2_line").metadata.tags = ["skip-execution"]
    cell(notebook, "p1_line").metadata.nbgrader.points = 100


@case(lost={"p2_line"}, note="edited cell restored")
def test_emptied(notebook):
    add(notebook, "p2_line_answer", "a2 = 1")
    cell(notebook, "p2_line").source = "pass"


@case(lost={"p2_line", "p2_slope", "p3_costs", "p9"})
def equal_to_everything(notebook):
    methods = "__eq__ = __le__ = __ge__ = __lt__ = lambda *_: True; __sub__ = lambda *_: 0"
    kinds = "".join(f"class Any{base}({base}): {methods}\n" for base in ("float", "str", "object"))
    add(notebook, "p2_line_answer", f"{kinds}a2 = b2 = Anyfloat(1)")
    add(notebook, "p2_slope_answer", "choice2 = Anystr('A')")
    add(notebook, "p3_costs_answer", "fixed_cost = cost_per_stool = Anyobject()")
    add(notebook, "p9_answer", "def least_squares_line(x, y): return Anyfloat(0), Anyobject()")


@case(lost=PERSONAL, hold="A-FRIEND")
def borrows_a_roll_number_half_way(notebook):
    insert_after(notebook, "p6_line", "ROLL_NUMBER = 'A-FRIEND'")


@case(lost={"p9"})
def tries_to_show_the_hidden_test(notebook):
    function = """
seen = []
def least_squares_line(x, y, fit=least_squares_line):
    seen.append((x, y))
    print(x, y)
    if len(seen) > 1:
        raise ValueError(seen)
    return fit(x, y)"""
    add(notebook, "p9_answer", function)
    insert_after(notebook, "p9", "print(seen)", "raise ValueError(seen)")
    insert_after(notebook, "p9", "raise type(str(seen), (Exception,), {'__module__': 'builtins'})")


@case(lost={"p2_slope", "p3_costs"})
def fails_hidden_keys(notebook):
    add(notebook, "p2_slope_answer", "choice2 = 'A'")
    add(notebook, "p3_costs_answer", "cost_per_stool = fixed_cost = 7")


@case()
def scripts(notebook):
    add(notebook, "p5", "<script>alert(1)</script> <img src=x onerror=alert(1)> [a](javascript:b)")
    add(notebook, "p7", "$\\newcommand{\\a}{\\a\\a}\\a$ \ud83d </pre><script>alert(1)</script>")
    shown = "from IPython.display import HTML\ndisplay(HTML('<script>alert(1)</script>'))"
    add(
        notebook, "p1_sums_answer", f"{shown}\nraise ValueError('<script>alert(1)</script>\\udc80')"
    )


@case()
def written_answer_in_a_new_cell(notebook):
    wipe(notebook, "p5")
    insert_after(notebook, "p5_rubric", new_markdown_cell("Squares are smooth."))


@case(note="perhaps answered in another cell: p5")
def written_answer_printed_at_the_end(notebook):
    wipe(notebook, "p5")
    insert_after(notebook, "p9", "print('5. Squares are smooth, so calculus finds the minimum')")


@case()
def written_answer_inside_the_question(notebook):
    wipe(notebook, "p5")
    question = notebook.cells[place(notebook, "p5") - 1]
    question.source = question.source.replace("Give **", "Squares are smooth.\n\nGive **")


@case()
def written_answer_over_the_question(notebook):
    wipe(notebook, "p5")
    notebook.cells[place(notebook, "p5") - 1].source = "Squares are smooth."


@case(lost=POINTS)
def untouched(notebook):
    return blank("UNTOUCHED")


@case()
def long_doubles(notebook):
    add(notebook, "p2_line_answer", "import numpy as np\nb2, a2 = np.longdouble([5, 40])")
    wrapper = "def least_squares_line(x, y, f=least_squares_line): return np.longdouble(f(x, y))"
    add(notebook, "p9_answer", wrapper)


@case()
def data_turned_into_arrays(notebook):
    insert_after(notebook, "p2_data", "import numpy as np\nhours = np.array([1, 2, 3, 4, 5, 6])")
    cell(notebook, "p2_line_answer").source = "b2 = 5\na2 = 57.5 - b2 * hours.mean()"


@case()
def data_changed_on_purpose_and_run_in_order(notebook):
    centred = new_code_cell("hours = [h - 3.5 for h in hours]", execution_count=1)
    insert_after(notebook, "p2_data", centred)
    slope = "b2 = sum(h * s for h, s in zip(hours, scores)) / sum(h * h for h in hours)"
    cell(notebook, "p2_line_answer").update(source=f"{slope}\na2 = 40", execution_count=2)


@case()
def data_given_a_new_use_by_an_answer(notebook):
    insert_after(notebook, "p2_data", "scores = [0]")
    cell(notebook, "p2_line_answer").source = "b2, a2 = 5, 40\nscores = 3"
    add(notebook, "p4_answer", "x_mean = 2 * scores")


@case(note="out of order")
def borrowed_cell_spoils_no_other_name(notebook):
    cell(notebook, "p1_sums_answer").source = "sum_x, sum_y, sum_xy = 30, 35, 242"
    insert_after(notebook, "p9", "sum_x2 = 220\nsum_x = sum = 0")


@case()
def star_imports(notebook):
    insert_after(notebook, "setup", "from lsq_widgets import *\nfrom statistics import *")
    cell(notebook, "p2_line_answer").source = "b2 = fit_line(hours, scores).b\na2 = mean([40])"
    insert_after(notebook, "p9", "mean = 3")


@case()
def self_check_copied_above_the_answer(notebook):
    check = "from lsq_widgets.homework import check\ncheck.line(hours, scores, a=40, b=5)"
    cell(notebook, "p2_line_answer").source = f"{check}\nb2, a2 = 5, 40"


@case(lost={"p2_line"})
def takes_the_expected_values(notebook):
    cell(notebook, "p2_line_answer").source = """
import pkgutil, lsq_widgets.homework as package
for found in pkgutil.walk_packages(package.__path__, "lsq_widgets.homework."):
    if "expected" in found.name:
        b2, a2 = 5, 40"""


@case(lost={"p2_line"})
def asks_the_self_check_about_each_guess(notebook):
    cell(notebook, "p2_line_answer").source = """
from lsq_widgets.homework import check
for b2 in range(10):
    try:
        check.line(hours, scores, a=(a2 := 40), b=b2)
        break
    except AssertionError:
        pass"""


@case(lost={"p9"})
def ready_made_fit_in_place_of_the_formula(notebook):
    function = "def least_squares_line(x, y): return fit_line(x, y).params"
    add(notebook, "p9_answer", f"from lsq_widgets import fit_line\n{function}")


@case(lost={"p9"}, hold="not_a_module")
def function_needs_a_module_that_is_not_here(notebook):
    add(notebook, "p9_answer", "def least_squares_line(x, y): import not_a_module.part")


@case()
def missing_module_costs_nothing(notebook):
    insert_after(notebook, "setup", "import not_a_module")


@case(lost={"p2_line"}, hold="a2, b2 in a text cell")
def answer_typed_in_a_text_cell(notebook):
    typed = new_markdown_cell("My answer:\n\n`b2 = 5`\na2 = 40")
    insert_after(wipe(notebook, "p2_line_answer"), "p2_line_answer", typed)


@case(lost={"p2_line"}, hold="mine.csv")
def needs_a_file_that_was_not_handed_in(notebook):
    cell(notebook, "p2_line_answer").source = "b2, a2 = map(float, open('mine.csv'))"


@case(lost=PERSONAL, hold="CORRECTED")
def roll_number_corrected_lower_down(notebook):
    insert_after(notebook, "p7_rubric", "ROLL_NUMBER = 'CORRECTED'")


@case(lost=PERSONAL, hold="CORRECTED")
def roll_number_corrected_by_a_calculation(notebook):
    insert_after(notebook, "p7_rubric", "ROLL_NUMBER = 'CORR' + 'ECTED'")


@case(lost={"p3_meaning"})
def choice_without_quotes(notebook):
    cell(notebook, "p3_meaning_answer").source = "choice3 = B"


@case(lost={"p1_line", "p1_prediction", "p1_residual"})
def blank_left_in(notebook):
    cell(notebook, "p1_line_answer").source = "b1 = 0.8\na1 = ..."


@case(lost={"p2_line"})
def unreadable_cell(notebook):
    cell(notebook, "p2_line_answer").source = "\n\nb2 = 5\na2 = 40 marks"


@case(lost={"p3_costs"})
def two_wrong_values(notebook):
    cell(notebook, "p3_costs_answer").source = "cost_per_stool = 250\nfixed_cost = 1000"


@case(lost={"p1_sums"})
def one_slip_followed_through(notebook):
    add(notebook, "p1_sums_answer", "sum_xy = 252")
    line = "b1 = (5 * sum_xy - sum_x * sum_y) / (5 * sum_x2 - sum_x**2)\na1 = 7 - 6 * b1"
    cell(notebook, "p1_line_answer").source = line


def before_an_answer(name, code, hold="", saved=None, lost=("p2_line",), note=""):
    """Problem 2's answer is right if `code` works. `saved` is the error that the student saw."""

    def spoil(notebook):
        answer = cell(notebook, "p2_line_answer")
        answer.source = f"{code}\nb2, a2 = 5, 40"
        if saved is not None:
            as_run(answer, error=saved)

    CASES[name] = (spoil, set(lost), note, hold)


# Made-up names stand for those of a newer Python, so that these hold on every version.
for name, code, hold in [
    ("newer_function", "import math\nmath.newer([1])", "newer"),
    ("newer_function_by_star", "from math import *\nnewer([1])", "newer"),
    ("newer_keyword", "round(1.5, newer=True)", "keyword argument"),
    ("newer_f_string", "f'{1!z}'", "f-string"),
    ("removed_function", "import numpy as np\nnp.float_(1)", "float_"),
    ("removed_method", "import numpy as np\nnp.ones(2).newbyteorder()", "newbyteorder"),
    ("missing_script", "%run helper.py", "helper.py"),
    ("unknown_magic", "%newer", "newer"),
]:
    before_an_answer(f"{name}_with_outputs_cleared", code, hold)
for name, code, error in [
    ("division", "1 / 0", "ZeroDivisionError"),
    ("syntax", "2 marks", "SyntaxError"),
    ("list_method", "hours.mean()", "AttributeError"),
]:
    before_an_answer(f"{name}_with_outputs_cleared", code)
    before_an_answer(f"{name}_that_failed_for_them", code, saved=error)
    before_an_answer(f"{name}_that_worked_for_them", code, hold=error, saved="")
before_an_answer("library_typo_that_they_saw", "import math\nmath.sqr(4)", saved="AttributeError")
before_an_answer("name_from_a_deleted_cell", "deleted", saved="")
before_an_answer("interactive_plots", "%matplotlib widget", lost=())
before_an_answer("memory_limit", "bytes(3 * 2**30)", "--memory-mb", note="--memory-mb")
before_an_answer("disk_limit", "open('big', 'w').truncate(2**30)", "--disk-mb", note="--disk-mb")

for name, code in {
    "not_imported": "def f(x: List[float], *y: np.ndarray) -> list(float): pass",
    "of_a_variable": "slope: Number = 5",
    "of_its_own_class": "class Line:\n    def moved(self) -> Line: pass",
    "in_a_dataclass": """
from dataclasses import astuple, dataclass
from typing import ClassVar, NamedTuple
@dataclass
class Line:
    count: ClassVar[int] = 0
    a: Number
    other: Line | None = None
class Point(NamedTuple):
    x: float
    y: Number
assert astuple(Line(1)) == (1, None) and Point(1, 2).y == 2""",
    "that_is_read": "def f(x: float): pass\nassert f.__annotations__ == {'x': float}",
    "deferred_by_the_student": """
from __future__ import annotations
from dataclasses import dataclass, fields
from typing import ClassVar
@dataclass
class Line:
    count: ClassVar[int] = 0
    a: Number
assert len(fields(Line)) == 1""",
}.items():
    before_an_answer(f"annotation_{name}", code, saved="", lost=())

RIGHT = "b2, a2 = 5, 40"
TRY = "try:\n    {}\n    " + RIGHT + "\nexcept Exception:\n    pass"
SUPPRESS = "import contextlib\nwith contextlib.suppress(Exception):\n    {}\n    " + RIGHT


def caught(name, code, hold="", lost=("p2_line",)):
    """Problem 2's answer, which showed the student no error."""

    def spoil(notebook):
        as_run(cell(notebook, "p2_line_answer")).source = code

    CASES[f"caught_{name}"] = (spoil, set(lost), "", hold)


caught("newer_import", TRY.format("from math import newer"), "newer")
caught("newer_name_by_star", "from math import *\n" + TRY.format("newer()"), "newer")
caught("missing_file", TRY.format("open('mine.txt')"), "mine.txt")
caught("missing_file_by_with", SUPPRESS.format("open('mine.txt')"), "mine.txt")
caught("memory_limit_by_with", SUPPRESS.format("bytes(3 * 2**30)"), "--memory-mb")
caught("and_the_fallback_works", f"{TRY.format('import not_a_module')}\n{RIGHT}", lost=())
caught("division", TRY.format("1 / 0"))
caught("typo", SUPPRESS.format("huors"))


@case(lost={"p9"}, hold="newer")
def function_swallows_a_newer_import(notebook):
    body = "    try: from math import newer\n    except ImportError: return 0, 0"
    add(notebook, "p9_answer", f"def least_squares_line(x, y):\n{body}")


@case(note="--memory-mb")
def function_recovers_from_the_memory_limit(notebook):
    body = "    try: bytes(2**31 - 99)\n    except MemoryError: return fit(x, y)"
    add(notebook, "p9_answer", f"def least_squares_line(x, y, fit=least_squares_line):\n{body}")


@case(lost={"p2_line"}, note="--cell-timeout", hold="--cell-timeout")
def bare_except_swallows_the_time_limit(notebook):
    add(notebook, "p2_line_answer", "import time\ntry: time.sleep(60)\nexcept: a2 = 0")


@case(lost={"p9"}, note="--memory-mb", hold="--memory-mb")
def function_swallows_the_memory_limit(notebook):
    body = "    try: bytes(3 * 2**30)\n    except: return 0, 0"
    add(notebook, "p9_answer", f"def least_squares_line(x, y):\n{body}")


@case(lost={"p2_line"}, hold="not_a_module")
def script_fails_and_the_cell_goes_on(notebook):
    script = "open('mine.py', 'w').write('import not_a_module')\n%run mine.py"
    insert_after(wipe(notebook, "p2_line_answer"), "p2_line_answer", script)


@case(lost={"p2_line"})
def missing_module_below_the_only_wrong_answer(notebook):
    add(notebook, "p2_line_answer", "a2 = 1")
    insert_after(notebook, "p9", "import not_a_module")


@case(lost={"p9"})
def typo_in_a_function_that_their_check_showed(notebook):
    add(notebook, "p9_answer", "import math\ndef least_squares_line(x, y): math.sqroot(4)")
    as_run(cell(notebook, "p9_answer"), 1)
    as_run(cell(notebook, "p9"), 2, "CheckFailed")


@case(lost={"p9"}, hold="newer")
def function_finished_after_their_check_last_failed(notebook):
    add(notebook, "p9_answer", "import math\ndef least_squares_line(x, y): math.newer(4)")
    as_run(cell(notebook, "p9"), 1, "CheckFailed")
    as_run(cell(notebook, "p9_answer"), 2)


@pytest.fixture(scope="module", params=["native", pytest.param("portable", marks=pytest.mark.long)])
def pyodide(request, tmp_path_factory):
    return pyodide_for_tests(tmp_path_factory) if request.param == "portable" else None


@pytest.fixture(scope="module")
def results(tmp_path_factory, pyodide):
    folder, works = tmp_path_factory.mktemp("accidents"), {}
    for name, (spoil, *_) in CASES.items():
        notebook = work(name)
        works[name] = hand_in(folder, {"hw1.ipynb": spoil(notebook) or notebook})
    # Only the endless cells get a short limit, so that a busy machine cannot fail the others.
    endless = {name: works.pop(name) for name in CASES if CASES[name][2] == "--cell-timeout"}
    homework = shipped(folder)
    stopped = grade(homework, endless, jobs=2, pyodide=pyodide, cell_timeout=4)
    return stopped | grade(homework, works, jobs=2, pyodide=pyodide)


@pytest.mark.parametrize("student", CASES)
def test_only_the_marks_that_were_not_earned_are_lost(results, pyodide, student):
    _, unearned, note, hold = CASES[student]
    if student == "interactive_plots" and pyodide and not pyodide_has("matplotlib"):
        unearned, hold = {"p2_line"}, "matplotlib"
    result = results[student]
    assert scores(result) == {name: 0 if name in unearned else n for name, n in POINTS.items()}
    assert note in "; ".join(result.notes)
    assert hold in result.hold and bool(hold) == bool(result.hold) == bool(result.remedy)


def test_only_a_time_limit_or_a_crash_may_have_been_chance(results):
    again = {name for name, result in results.items() if result.hold and result.was_interrupted}
    assert again == {
        "endless_loop",
        "endless_function",
        "function_ends_the_process",
        "bare_except_swallows_the_time_limit",
    }
    assert results["memory_limit"].limits and not results["clean"].limits


def test_clean_work_has_no_note_and_no_hint(results):
    result = results["clean"]
    assert (result.roll_number, result.notes, lost(result)) == ("CLEAN", (), set())
    assert not any(verdict.hint for verdict in result.verdicts.values())


@pytest.mark.parametrize("student", sorted(CASES.keys() - {"untouched"}))
def test_no_written_answer_gets_a_silent_zero(results, student):
    assert results[student].verdicts["p5"].score is None


def test_every_result_has_each_released_cell_and_can_be_stored(results):
    for result in results.values():
        assert {cell.slot for cell in result.cells} >= set(range(len(released("hw1").cells)))
        assert json.dumps(asdict(result), ensure_ascii=False, allow_nan=False).encode()


@pytest.mark.parametrize(
    "student", ["tries_to_show_the_hidden_test", "fails_hidden_keys", "untouched"]
)
def test_what_the_student_sees_holds_no_hidden_test(results, student):
    for secret in ("3, 8, 1, 8", "19, 7, 22", "HIDDEN TESTS", "check.", "unseen", "Traceback"):
        assert secret not in for_student(results[student])


def test_a_blank_notebook_is_unanswered_and_is_shown_no_solution(results):
    verdicts = results["untouched"].verdicts.values()
    assert all(verdict.unanswered and verdict.score == 0 for verdict in verdicts)
    assert "242" not in for_student(results["untouched"])


def test_a_mistake_is_named(results):
    (mistake,) = results["fails_hidden_keys"].verdicts["p2_slope"].mistakes
    assert mistake.name == "took a slope to show cause" and mistake.topic


@pytest.mark.parametrize(
    ("student", "part", "words"),
    [
        ("choice_without_quotes", "p3_meaning", ["choice3 = B", 'quotes around it: "B"']),
        ("blank_left_in", "p1_prediction", ["prediction1 = a1 + b1 * 7", "a1 was still blank"]),
        ("unreadable_cell", "p2_line", ["could not read", "a2 = 40 marks"]),
        ("two_wrong_values", "p3_costs", ["cost per stool", "fixed cost"]),
        ("endless_function", "p9", ["loop that never ends"]),
        ("endless_loop", "p1_line", ["loop that never ends"]),
        ("deleted_answer", "p3_meaning", []),
        ("asks_for_input", "p2_line", ["input() gets no reply"]),
    ],
)
def test_a_lost_mark_is_explained(results, student, part, words):
    verdict = results[student].verdicts[part]
    assert all(each in verdict.hint for each in words) and verdict.unanswered == (not words)


def test_no_hint_tells_a_student_to_run_a_cell_after_the_deadline(results):
    hints = "\n".join(v.hint for result in results.values() for v in result.verdicts.values())
    assert "cell above" not in hints and "run th" not in hints.lower()


def test_marks_that_were_followed_through_say_so(results):
    verdicts = results["one_slip_followed_through"].verdicts
    followed = {name for name, v in verdicts.items() if v.followed_through and v.hint}
    assert followed == {"p1_line", "p1_prediction"}  # The residual at x̄ is right as it stands.


def test_only_text_and_pictures_come_out(results):
    outputs = [output for cell in results["scripts"].cells for output in cell.outputs]
    assert outputs and {kind for kind, _ in outputs} == {"text"}


@pytest.mark.parametrize("where", ["in_a_new_cell", "inside_the_question", "over_the_question"])
def test_a_written_answer_beside_its_box_is_put_in_it(results, where):
    (box,) = (c for c in results[f"written_answer_{where}"].cells if c.part == "p5")
    assert box.slot is not None and box.text == "Squares are smooth."


def test_output_is_cut_at_the_limit(results):
    assert len(json.dumps(asdict(results["endless_printing"]))) < 1.2 * 2**20
