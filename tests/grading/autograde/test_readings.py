"""A notebook is read in one way, and again only on a roll number that the instructor corrected."""

from dataclasses import replace

import pytest

from tests.grading.autograde.work import grade, hand_in, lost, shipped, wipe
from tests.grading.classes import insert_after, work
from tests.homework.notebooks import cell

pytestmark = pytest.mark.slow

# On another roll number's points, the line still follows from the student's own sums.
PERSONAL = {"p8_sums", "p8_prediction"}
UNREADABLE = {"unquoted": "TRUE", "blank": '"..."', "asked": "input()", "cut": '"TRUE'}
COPIED = "from lsq_widgets.homework import own_points\nmy_x, my_y, my_new_x = own_points(%r, 'hw1')"


def worked_on(numbers, typed, **lines):
    """Answers that fit the points of `numbers`, whatever roll number is in force."""
    notebook = work(typed, **lines)
    sums = cell(notebook, "p8_sums_answer")
    sums.source = f"{COPIED % numbers}\n{sums.source}"
    return notebook


def test_repairs_give_a_lucky_guess_no_second_try(tmp_path):
    """With no sandbox, the notebook can count its own runs."""
    runs = tmp_path / "runs"
    notebook = work("R1", p3_meaning_answer=f"open({str(runs)!r}, 'a').write('.')\nchoice3 = 'A'")
    insert_after(notebook, "p2_data", "hours = [1, 2]")
    insert_after(wipe(notebook, "p1_line_answer"), "p1_line", "b1, a1 = 0.8, 2.2")
    works = {"one": hand_in(tmp_path, {"hw1.ipynb": notebook})}
    result = grade(shipped(tmp_path), works, jobs=1, sandboxed=False)["one"]
    assert (runs.read_text(), lost(result)) == (".", {"p3_meaning"})


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rolls")
    right_on_second_run = "choice3 = 'B' if ROLL_NUMBER == 'TYPED' else 'A'"
    notebooks = {
        "calculated": work("TYPED"),
        "on the typed numbers": worked_on("TYPED", "TYPED"),
        "on the true numbers": worked_on("TRUE", "TYPED"),
        "on a friend's numbers": worked_on("FRIEND", "TYPED"),
        "left blank": wipe(work("-"), "roll_number"),
        "corrected lower down": insert_after(work("TYPED"), "p6_line", "ROLL_NUMBER = 'TRUE'"),
        "lucky": worked_on("TYPED", "TYPED", p3_meaning_answer=right_on_second_run),
    }
    works = {name: hand_in(folder, {"hw1.ipynb": n}, "true") for name, n in notebooks.items()}
    for name, line in UNREADABLE.items():
        notebook = worked_on("TRUE", "-")
        cell(notebook, "roll_number").source = f"# answer: roll_number\nROLL_NUMBER = {line}"
        works[name] = hand_in(folder, {"hw1.ipynb": notebook}, listed="true")
    works["no roster"] = replace(works["unquoted"], listed_roll_number="")
    works["another number"] = replace(works["unquoted"], listed_roll_number="OTHER")
    works["typed and listed"] = hand_in(folder, {"hw1.ipynb": work("TYPED")}, listed="OTHER")
    return grade(shipped(folder), works)


@pytest.mark.parametrize("student", UNREADABLE)
def test_the_roster_gives_a_roll_number_that_cannot_be_read(results, student):
    result = results[student]
    assert (lost(result), result.roll_number, result.hold) == (set(), "TRUE", "")
    assert result.notes[0] == "no roll number in quotes, so the roster's TRUE was used"


# With no roll number at all there are no points, so not even the line can be checked.
@pytest.mark.parametrize(
    ("student", "parts"), [("no roster", {*PERSONAL, "p8_line"}), ("another number", PERSONAL)]
)
def test_personal_marks_that_an_unreadable_roll_number_may_have_cost_are_held(
    results, student, parts
):
    assert lost(results[student]) == parts and "roll number" in results[student].hold


def test_the_roster_never_replaces_a_typed_number(results):
    result = results["typed and listed"]
    assert (lost(result), result.roll_number, result.listed_roll_number) == (set(), "TYPED", None)


@pytest.mark.parametrize(
    ("student", "unearned", "is_noted"),
    [
        ("calculated", set(), False),
        ("on the typed numbers", set(), True),
        ("on the true numbers", set(), False),
        ("on a friend's numbers", PERSONAL, False),
        ("left blank", set(), False),
        ("corrected lower down", set(), False),
        ("lucky", {"p3_meaning"}, True),
    ],
)
def test_only_personal_problems_are_tried_on_the_typed_number(results, student, unearned, is_noted):
    result = results[student]
    assert (lost(result), result.roll_number, result.hold) == (unearned, "TRUE", "")
    assert ("numbers of TYPED" in "".join(result.notes)) == is_noted
