"""Homework that is written as a file of questions: its notebook, and what students get of it."""

import json
import re
import shutil
from base64 import b64decode
from itertools import pairwise

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_output

from lsq_widgets.course.check.course import check_course
from lsq_widgets.course.check.homework_runs import try_questions
from lsq_widgets.course.content import origin
from lsq_widgets.course.content.edition import NBGRADER_CONFIG, edition_root
from lsq_widgets.course.content.questions import load_questions, write_notebook
from lsq_widgets.course.distribution.publishing.leaks import LeakFinder
from lsq_widgets.course.distribution.start import students_files
from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.term import open_homework
from tests.course.scratch import edit_notebook, lsq, put, snapshot, write_course
from tests.homework.notebooks import append, cell, run, self_checks

FILE, NOTEBOOK = "assignments/questions/hw4.py", "assignments/source/hw4/hw4.ipynb"
IMPORTS = "from lsq_widgets.homework import *\n"
ONE = IMPORTS + 'first = Question("Two and two.", parts=[Number("total", "Add them.", right=4)])\n'
# Every secret has 777 or SECRET in it.
SECRETIVE = '''"""Secrets"""
from lsq_widgets.homework import Choice, Function, Number, Plot, Question, Written

side = 777.1  # the same name as an argument below
STEPS = "SECRET steps"


def area(side):
    """SECRET docstring"""
    return side**2  # SECRET comment


def hidden_helper(side):
    return 777.2 * area(side)


def asked(name, steps):
    return Number(name, "Again?", right=area, working=steps)


square = Question(
    "The side is {side}.",
    draw=lambda dice: {"side": dice.between(3, 9), "x": [10000, 20000]},
    parts=[
        Number("inside", "Area?", right=area, working=STEPS),
        asked("again", "SECRET passed on"),
        Number("cost", "Cost?", hidden=True, right=lambda step: step, why="SECRET reason",
               numbers={"step": hidden_helper},
               mistakes={"SECRET slip": 777.3}),
        Number("fixed", "Fixed?", hidden=True, right=side),
        Choice("pick", "Which?", options=["{side}", "none"], right="A", mistakes={"B": "SECRET"}),
        Function("twice", "Double it.", right=lambda n: 2 * n + 0 * 777, tries=[3], gives=[6],
                 unseen=[777], starter="def twice(n):\\n    return ...",
                 solution="def twice(n):\\n    return 2 * n  # SECRET"),
        Plot("Plot it.", rubric="SECRET axes", starter="cubes = x**3", solution="SECRET = cubes"),
        Written("Why?", rubric="SECRET rubric", solution="SECRET model answer"),
        Written("How far?", numbers={"far": lambda side: 777 * side}, working="{far}"),
        *[Written(prompt, rubric=rubric) for prompt, rubric in [("So?", "SECRET in a loop")]],
    ],
)
'''


def configure(course):
    return put(course / NBGRADER_CONFIG, (edition_root() / NBGRADER_CONFIG).read_bytes())


@pytest.fixture
def tiny_course(tiny_course):
    configure(tiny_course)
    return tiny_course


def built(course, code):
    put(course / FILE, code)
    write_notebook(course, "hw4")
    return nbformat.read(course / NOTEBOOK, 4)


def blank(course):
    return nbformat.reads(students_files(course)["homework/hw4.ipynb"].decode(), 4)


def readable(notebook):
    """All that a determined student can read in it."""
    code = re.search(r"b'(.*)'", cell(notebook, "setup").source)[1]
    cells = [(each.source.replace(code, ""), each.metadata.get("lsq")) for each in notebook.cells]
    return f"{cells} {b64decode(code).decode()}"


@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3"])
def test_the_shipped_notebook_is_what_its_questions_give(name, tmp_path):
    """After a change to the layout, delete the notebooks and run `lsq check --no-run`.

    Then store their outputs for nbval: `lsq refresh assignments/source/*/*.ipynb`.
    """
    shutil.copytree(edition_root() / "assignments/questions", tmp_path / "assignments/questions")
    configure(tmp_path)
    write_notebook(tmp_path, name)
    notebook = f"assignments/source/{name}/{name}.ipynb"
    made, shipped = (json.loads((f / notebook).read_bytes()) for f in (tmp_path, edition_root()))
    assert made["metadata"]["lsq_questions"] == shipped["metadata"]["lsq_questions"]
    assert origin.is_generated(edition_root() / notebook)


def test_students_get_no_secret_and_their_self_checks_work(tiny_course):
    source = built(tiny_course, SECRETIVE)
    assert run(source).keys() == {"square_written1"}  # A person marks the plot.
    notebook = blank(tiny_course)
    assert not re.search("777|SECRET|hidden_helper|right='A'", readable(notebook))

    side = load_questions(tiny_course, "hw4")["square"].numbers_for("R1")["side"]
    answers = {
        "roll_number": "ROLL_NUMBER = 'R1'",
        "inside_answer": f"inside = {side * side}",
        "again_answer": "again = 2",
        "cost_answer": "cost = 1",
        "twice_answer": "def twice(n): return n + n",
        # On the site, whole numbers would overflow here.
        "fixed_answer": "fixed = 1; assert x.dtype == float and x[1] ** 3 == 8e12",
    }
    said = self_checks(append(notebook, answers))
    assert [said[part][0] for part in ("inside", "again", "twice")] == ["✓", "✗", "✓"]
    assert "marked after you hand in" in said["cost"]


@pytest.mark.parametrize(
    ("code", "is_refused"),
    [
        ("g, key = 9.81, 777", True),
        ("key = g = 777", True),
        ("key = 0\ng = 0\nfor v in [1]: key += 777 * v\nfor v in [2]: g += v", True),
        ("g = np.sqrt(4)\nkey = 777\nnp.testing.assert_equal(key, 777)", False),
        ("g = np.sqrt(4)\nkey = 777\nfor n in [777]: np.testing.assert_equal(key, n)", False),
    ],
)
def test_a_secret_that_shares_code_with_a_self_check_does_not_go_out(tiny_course, code, is_refused):
    parts = "Number('a', right=g), Number('b', hidden=True, right=key)"
    file = f"{IMPORTS}import numpy as np\n{code}\nq: Question = Question(**{{}}, parts=[{parts}])"
    if is_refused:
        with pytest.raises(CourseError, match="key is a secret"):
            built(tiny_course, file)
    else:
        built(tiny_course, file)
        assert "777" not in readable(blank(tiny_course))


def test_working_that_repeats_the_right_option_does_not_single_it_out(tiny_course):
    choice = "Choice('pick', options=['It grows.', 'It stays.'], right='B', working='It stays.')"
    built(tiny_course, f"{IMPORTS}first = Question(parts=[{choice}])")
    assert "options=['It grows.', 'It stays.'])" in readable(blank(tiny_course))


def test_words_that_a_solution_repeats_stay_in_the_students_numbers(tiny_course):
    draw = "draw=lambda dice: {'metal': dice.choice('mild steel', 'pure iron')}"
    part = "Written('Which is harder?', solution='mild steel')"
    built(tiny_course, f"{IMPORTS}first = Question('{{metal}}', {draw}, parts=[{part}])")
    assert "dice.choice('mild steel', 'pure iron')" in readable(blank(tiny_course))


@pytest.mark.parametrize(
    "parts",
    [
        "[Choice(name, options=['a', 'b'], right=key) for name, key in [('pick', 'B')]]",
        "[(lambda key: Number('n', hidden=True, right=key))(5)]",
        "[Number('n', **{'hidden': True, 'right': 0})]",
        "[Written('Why?', rubric=f'{n} marks for friction') for n in [2]]",
        "[(lambda word: Written('Why?', solution=word))('Friction')]",
        "[Plot('Plot it.', solution='plot(x' + end) for end in [')']]",
    ],
)
def test_a_key_that_cannot_be_cut_out_is_refused(tiny_course, parts):
    with pytest.raises(CourseError, match="has a secret"):
        built(tiny_course, f"{IMPORTS}first = Question(parts={parts})")
    assert not (tiny_course / NOTEBOOK).exists()


@pytest.mark.parametrize(
    "name", ["notes.txt", "old/assignments/questions/hw9.py", "assignments/paper/hw9/key-1.html"]
)
def test_the_file_itself_is_known_as_a_leak(tiny_course, name):
    built(tiny_course, ONE)
    content = ONE.replace("\n", "\r\n") if name == "notes.txt" else "an earlier version"
    assert "with their answers" in LeakFinder(tiny_course, {}).leak_in(name, content.encode())


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (ONE + "second = Question(", "hw4.py, line 3: Python cannot read"),
        (ONE + "second = Qestion()", "hw4.py, line 3: NameError"),
        (ONE.replace("right=4", "rigth=4"), "line 2: TypeError.*rigth.*docs/questions.md"),
        (ONE.replace("right=4", "right=lambda: side"), "line 2: NameError.*after lambda"),
        (ONE.replace("right=4", "right=2^2"), r"line 2: .*write \*\* and not \^"),
        (ONE.replace("right=4", "right=lambda: 1 / 0"), "line 2: ZeroDivisionError"),
        (ONE.replace("Two and", "{one} and"), "no number called one"),
        (IMPORTS, "no question"),
        (ONE + "long = Question(parts=[Written('Why?')] * 27)", "more than 26 parts"),
        (ONE + "Question('Lost.')", "a name of its own"),
        (ONE + "first = Question()", "first is used twice"),
        (ONE + "second = Question(parts=[Number('total', right=5)])", "total.* is used twice"),
        (ONE + "second = Question(parts=[Written('Why?', id='total')])", "total is used twice"),
        (ONE + "second = Question(parts=[Function('f', tries=[1], gives=[1])])", "`starter`"),
    ],
)
def test_a_fault_in_the_file_is_named_and_stops_no_other_homework(tiny_course, code, words):
    put(tiny_course / FILE, code)
    with pytest.raises(CourseError, match=words):
        open_homework(tiny_course, "hw4")
    assert open_homework(tiny_course, "hw1").assignment.total_max == 3


def test_a_course_with_nbgraders_own_settings_is_told_the_lines_to_add(tiny_course):
    put(tiny_course / NBGRADER_CONFIG, "")
    with pytest.raises(CourseError) as refusal:
        built(tiny_course, SECRETIVE)
    put(tiny_course / NBGRADER_CONFIG, str(refusal.value).partition("\n")[2])
    built(tiny_course, SECRETIVE)
    assert "NotImplemented" not in readable(blank(tiny_course))


def test_check_reports_a_broken_file_once(tiny_course):
    put(tiny_course / FILE, "first = (")
    assert sum("hw4" in fault for fault in check_course(tiny_course, run=False).faults) == 1


def test_check_forgets_the_faults_of_an_earlier_version(tiny_course):
    built(tiny_course, ONE.replace("Two and two.", "[A link](nowhere.ipynb)"))
    assert any("nowhere" in fault for fault in check_course(tiny_course, run=False).faults)
    put(tiny_course / FILE, ONE + "second = (")
    (fault,) = (each for each in check_course(tiny_course, run=False).faults if "hw4" in each)
    assert "Python cannot read" in fault


def test_a_written_answer_stays_with_its_prompt_when_parts_change(tiny_course):
    def ids(*parts):
        """The id of the answer cell that follows each prompt."""
        listed = ", ".join(each if "(" in each else f"Written({each!r})" for each in parts)
        cells = built(tiny_course, f"{IMPORTS}first = Question(parts=[{listed}])").cells
        pairs = list(pairwise(cells))
        return {p: after.id for p in parts for text, after in pairs if text.source.endswith(p)}

    number = "Number('n', right=1)"
    why, how = ids(number, "Why?", "How?").values()
    assert ids("Why?", "How?") == {"Why?": why, "How?": how}
    when, *others = ids("When?", number, "How?", "Why?").values()
    assert others == [how, why] and when not in others
    assert [*ids("When now?", "How?", "Why so?").values()] == [when, how, why]
    assert ids("When now?") == ids(number, "When now?") == {"When now?": when}
    assert ids("When then?") == {"When then?": when}
    assert ids("When then?", "Where?")["Where?"] not in (when, how, why)
    assert ids("When then?", "Where?", "How?")["How?"] == how
    assert ids("Who?")["Who?"] not in (when, how, why)


def test_check_tries_many_draws_and_knows_the_topics(tiny_course):
    draw = "draw=lambda dice: {'n': dice.between(2, 9)}"
    part = "Number('s', right=lambda n: n * n, mistakes={Mistake('doubled', 'x'): lambda n: 2 * n})"
    built(tiny_course, f"{IMPORTS}first = Question('{{n}}', {draw}, parts=[{part}])")
    (fault,) = try_questions(tiny_course, "hw4")
    assert re.search('hw4.py, first: .*"doubled" would pass.*n = 2', fault)
    assert any("'x' is not a topic" in f for f in check_course(tiny_course, run=False).faults)


def test_commands_use_the_file_and_the_deadline_as_they_are_now(tiny_course):
    put(tiny_course / FILE, "\ufeff" + ONE.replace("\n", "\r\n"))
    put(tiny_course / "course.toml", "[homework.hw4]\ndue = 2027-02-05T23:59:00+05:30")
    assert open_homework(tiny_course, "hw4").assignment.total_max == 1
    assert (
        "**Due:** Friday 5 February 2027, 23:59 (UTC+05:30)" in blank(tiny_course).cells[0].source
    )
    put(tiny_course / FILE, ONE.replace("right=4", "right=4, marks=2.5"))
    assert open_homework(tiny_course, "hw4").assignment.total_max == 2.5
    put(tiny_course / "course.toml", "")
    assert "Due" not in readable(blank(tiny_course))


def test_new_wording_changes_no_code(tiny_course):
    """So the grader runs nobody again."""
    before = built(tiny_course, ONE)
    after = built(tiny_course, ONE.replace("Add them.", "Find the sum.") + "# A remark.\n")
    changed = [a.id for a, b in zip(before.cells, after.cells, strict=True) if a != b]
    assert changed == ["first_text"]


def test_a_notebook_that_was_edited_by_hand_is_never_overwritten(tiny_course):
    def run_and_save(notebook):
        cell(notebook, "total").update(execution_count=1, outputs=[new_output("stream", text="4")])
        notebook.metadata.language_info = {"name": "python"}

    built(tiny_course, ONE)
    edit_notebook(tiny_course / NOTEBOOK, run_and_save)
    assert "Three" in cell(built(tiny_course, ONE.replace("Two", "Three")), "first_text").source

    edit_notebook(tiny_course / NOTEBOOK, lambda n: n.cells.append(new_markdown_cell("Mine.")))
    mine = (tiny_course / NOTEBOOK).read_bytes()
    assert "edited or written by hand" in next(try_questions(tiny_course, "hw4"))
    put(tiny_course / FILE, ONE)
    result = lsq("publish", tiny_course.parent / "public")
    assert result.exit_code == 1 and "move the notebook out" in result.output
    assert (tiny_course / NOTEBOOK).read_bytes() == mine


@pytest.mark.parametrize("name", ["hw1", "HW1", "my work", "../hw4", ".hw4", "hw4.py"])
def test_new_homework_refuses_a_name_that_is_taken_or_unsafe(tiny_course, name):
    before = snapshot(tiny_course)
    assert lsq("new-homework", name).exit_code == 1 and snapshot(tiny_course) == before


@pytest.mark.slow
def test_the_example_passes_lsq_check(tmp_path, monkeypatch):
    assert lsq("init", tmp_path).exit_code == 0
    monkeypatch.chdir(tmp_path)
    assert lsq("new-homework", "hw4").exit_code == 0
    assert lsq("check", "hw4").output.strip() == "No faults found."


@pytest.mark.parametrize("is_edited", [False, True])
def test_update_brings_questions_only_on_request_and_never_over_an_edit(
    tmp_path, monkeypatch, is_edited
):
    release, mine = write_course(tmp_path / "release"), tmp_path / "mine"
    configure(release)
    monkeypatch.setattr(origin, "edition_root", lambda: release)
    lsq("init", mine)
    monkeypatch.chdir(mine)
    file, notebook = (name.replace("hw4", "hw1") for name in (FILE, NOTEBOOK))
    if is_edited:
        edit_notebook(mine / notebook, lambda n: n.cells.append(new_markdown_cell("Mine.")))

    def ship(code):
        put(release / file, code)
        write_notebook(release, "hw1")

    (release / notebook).unlink()
    ship(ONE)
    before = snapshot(mine / "assignments")
    lsq("update")
    assert snapshot(mine / "assignments") == before
    lsq("update", "--homework", "hw1")
    if is_edited:
        assert snapshot(mine / "assignments") == before and (mine / "updates" / file).exists()
        return
    # The deadline makes the notebook differ from the release's, but that is no edit.
    put(mine / "course.toml", "[homework.hw1]\ndue = 2027-02-05T23:59:00Z")
    assert open_homework(mine, "hw1").assignment.total_max == 1
    ship(ONE.replace("right=4", "right=4, marks=2"))
    assert "differs" not in lsq("update", "--homework", "hw1").output
    assert open_homework(mine, "hw1").assignment.total_max == 2
