"""One class in which every notebook has an accident of its own, graded in one run."""

import json
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from tests.course.grading.classes import (
    FULL,
    POINTS,
    Classroom,
    as_bytes,
    blank,
    insert_after,
    place,
    work,
)
from tests.homework.notebooks import cell, released

LINE = {"p1_line", "p1_prediction", "p1_residual"}
CASES = {}


def case(lost=(), note=""):
    """The function is given a solved notebook to spoil, and may return another."""

    def register(spoil):
        CASES[spoil.__name__] = (spoil, set(lost), note)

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
    notebook.cells[place(notebook, "p2_data") + 2].source += "\na2 = 1"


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
    cell(notebook, "p2_line_answer").source = cell(released("hw1"), "p2_line_answer").source
    insert_after(notebook, "p2_line_answer", "b2, a2 = 5, 40")


@case()
def answer_in_a_cell_above(notebook):
    cell(notebook, "p2_line_answer").source = cell(released("hw1"), "p2_line_answer").source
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
        cell(notebook, grade_id).source = cell(released("hw1"), grade_id).source
    insert_after(notebook, "setup", "b2, a2, cost_per_stool, fixed_cost = 5, 40, 2.5, 10")


@case(lost={"p2_line"}, note="imports not_a_module")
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


@case(lost=LINE, note="--cell-timeout")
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


@case(lost={"p9"}, note="--cell-timeout")
def endless_function(notebook):
    add(notebook, "p9_answer", "def least_squares_line(x, y):\n    while True: pass")


@case(lost={"p2_line"})
def asks_for_input(notebook):
    cell(notebook, "p2_line_answer").source = "b2 = float(input('slope?'))\na2 = 40"


@case()
def exits(notebook):
    insert_after(notebook, "p1_line_answer", "exit()", "quit()", "import sys; sys.exit(1)")


@case(note="ended Python")
def ends_the_process(notebook):
    insert_after(notebook, "p1_line_answer", "import os; os._exit(0)")


@case(lost={"p9"}, note="ended Python")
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
    add(notebook, "p9_answer", "def least_squares_line(x, y): return np.polyfit(x, y, 1)[::-1]")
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


@case(lost={"p8_sums", "p8_line", "p8_prediction"})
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
    add(notebook, "p3_costs_answer", "cost_per_stool = 7")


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
    cell(notebook, "p5").source = cell(released("hw1"), "p5").source
    insert_after(notebook, "p5_rubric", new_markdown_cell("Squares are smooth."))


@case(note="perhaps answered in another cell: p5")
def written_answer_printed_at_the_end(notebook):
    cell(notebook, "p5").source = cell(released("hw1"), "p5").source
    insert_after(notebook, "p9", "print('5. Squares are smooth, so calculus finds the minimum')")


@case()
def written_answer_inside_the_question(notebook):
    cell(notebook, "p5").source = cell(released("hw1"), "p5").source
    question = notebook.cells[place(notebook, "p5") - 1]
    question.source = question.source.replace("Double-click", "Squares are smooth.\n\nDouble-click")


@case()
def written_answer_over_the_question(notebook):
    cell(notebook, "p5").source = cell(released("hw1"), "p5").source
    notebook.cells[place(notebook, "p5") - 1].source = "Squares are smooth."


@case(lost=POINTS, note="nothing is answered")
def untouched(notebook):
    return blank("UNTOUCHED")


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room, files = Classroom(tmp_path_factory.mktemp("accidents")), {}
    for name, (spoil, _, _) in CASES.items():
        notebook = work(name)
        files[f"{name}/hw1 (1).ipynb"] = spoil(notebook) or notebook
    room.grade(files, "--cell-timeout", 5)
    return room


@pytest.mark.parametrize("student", CASES)
def test_only_the_marks_that_were_not_earned_are_lost(room, student):
    _, lost, note = CASES[student]
    row = room.rows()[student]
    assert room.lost(student) == lost
    assert float(row["auto_score"]) == FULL - sum(POINTS[name] for name in lost)
    assert note in row["note"]


def test_clean_work_has_no_note_and_no_total_until_it_is_marked(room):
    row = room.rows()["clean"]
    assert (row["status"], row["auto_max"], row["roll_number"]) == ("needs_marking", "26", "CLEAN")
    assert row["note"] == row["total"] == row["manual_score"] == ""


@pytest.mark.parametrize("student", sorted(CASES.keys() - {"untouched"}))
def test_no_written_answer_gets_a_silent_zero(room, student):
    assert room.scores(student)["p5"] is None


def test_every_marked_copy_is_a_valid_notebook_with_each_graded_cell_once(room):
    for student in CASES:
        notebook = nbformat.from_dict(room.marked_copy(student))
        nbformat.validate(notebook)
        assert all(cell(notebook, grade_id) for grade_id in (*POINTS, "p5", "p7"))


@pytest.mark.parametrize(
    "student", ["tries_to_show_the_hidden_test", "fails_hidden_keys", "untouched"]
)
def test_feedback_shows_no_hidden_test_or_rubric(room, student):
    page = room.feedback(student)
    for secret in (
        "3, 8, 1, 8",
        "19, 7, 22",
        "HIDDEN TESTS",
        "check.",
        "unseen",
        "Rubric",
        "Traceback",
    ):
        assert secret not in page


def test_feedback_on_a_blank_notebook_shows_no_solution(room):
    page = room.feedback("untouched")
    assert "0 out of 30" in page and "Not answered" in page
    assert "differentiable" not in page and "242" not in page


def test_feedback_names_the_mistake_and_its_lesson(room):
    page = room.feedback("fails_hidden_keys")
    assert "took a slope to show cause" in page and "Lecture 24, section 8" in page


def test_scripts_stay_text(room):
    page = room.feedback("scripts")
    assert "&lt;script&gt;alert(1)&lt;/script&gt;" in page
    cells = room.marked_copy("scripts")["cells"]
    prose = "".join(each["source"] for each in cells if each["cell_type"] == "markdown")
    for markup in ("<script", "<img src=x", 'href="javascript'):
        assert markup not in page + prose
    assert "text/html" not in json.dumps([each.get("outputs") for each in cells])


@pytest.mark.parametrize("where", ["in_a_new_cell", "inside_the_question", "over_the_question"])
def test_a_written_answer_in_the_wrong_cell_reaches_the_marker(room, where):
    notebook = nbformat.from_dict(room.marked_copy(f"written_answer_{where}"))
    assert "Squares are smooth." in cell(notebook, "p5").source


def test_output_is_cut_at_the_limit(room):
    assert len(json.dumps(room.marked_copy("endless_printing"))) < 1.2 * 2**20
