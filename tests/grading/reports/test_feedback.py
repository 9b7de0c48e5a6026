import html
import re
from dataclasses import replace
from datetime import UTC, datetime

import nbformat
import pytest

from lsq_widgets.grading.model import Mark, NamedMistake, Result, Verdict, WorkCell
from lsq_widgets.grading.model.policy import Policy
from lsq_widgets.grading.reports.feedback import feedback_notebook, feedback_page
from lsq_widgets.grading.reports.formgrader_copy import formgrader_copy
from lsq_widgets.grading.reports.prose import prose
from tests.grading.reports.records import HOMEWORK, SECRETS, cell, homework, result, standing

SCRIPT = "<script>alert(1)</script>"
MARKED = Mark(3, comment="Say *why*.", points=4)


def text_of(page):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", page)).split())


def page(graded, **rest):
    return feedback_page(HOMEWORK, standing(graded, **rest), graded)


def notebook(graded, **rest):
    """What a reader of the notebook sees, with its Markdown rendered."""
    written = feedback_notebook(HOMEWORK, standing(graded, **rest), graded, "hw")
    read = nbformat.reads(written.decode(), 4)
    nbformat.validate(read)
    return "\n".join(
        prose(c.source) if c.cell_type == "markdown" else html.escape(f"{c.source} {c.outputs}")
        for c in read.cells
    )


@pytest.fixture(params=[page, notebook])
def feedback(request):
    return lambda *given, **rest: text_of(request.param(*given, **rest))


def test_a_lost_mark_comes_with_its_question_the_work_every_reason_and_the_lesson(feedback):
    wrong = {"score": 0, "hint": "b is 10.\nThat is the intercept."}
    said = feedback(result(slope=wrong, choice={"score": 0, "hint": "You chose B."}))
    in_order = ["The line is", "What is the slope?", "b = 10", "b is 10.", "That is the intercept."]
    in_order += ["See Week 3, section 4.", "It rises.", "It falls.", "c = 'B'", "You chose B."]
    assert re.search(".*".join(map(re.escape, in_order)), said)


def test_a_problem_that_lost_marks_is_open_with_its_data_and_the_others_are_folded():
    shown, folded = page(result(choice={"score": 0})).split("<details>")
    assert "The line is" in shown and "base64,QUJD" in shown and "Why squares?" not in shown
    assert "Why squares?" in folded and "Round last." in folded


def test_nothing_hidden_is_shown(feedback):
    failed = {"score": 0, "detail": "SECRET-DETAIL"}
    said = feedback(result(slope=failed, choice=failed), why=MARKED)
    assert [secret for secret in SECRETS if secret in said] == []
    assert "3 out of 7" in said


def test_a_lesson_that_was_dropped_is_not_cited(feedback):
    mistakes = (NamedMistake("swapped", "dropped"),)
    assert "See " not in feedback(result(slope={"score": 0, "mistakes": mistakes}))


@pytest.mark.parametrize(("automatic", "given"), [(2, 0.5), (0, 2)])
def test_a_changed_mark_is_said_to_be_the_instructors(feedback, automatic, given):
    said = feedback(result(slope={"score": automatic}), slope=Mark(given, points=2))
    assert f"Your instructor changed this mark from {automatic} to {given}." in said
    assert "Not right" not in said and "did not pass" not in said


def test_follow_through_and_extra_credit_are_explained(feedback):
    said = feedback(result(slope={"followed_through": True}), why=replace(MARKED, extra_credit=2))
    assert "right given your own earlier answer" in said and "extra credit of 2" in said
    assert "8 out of 7" in said and "Say why ." in said


def test_extra_credit_is_shown_apart_and_makes_no_answer_right(feedback):
    graded = result(slope={"score": 0}, choice={"score": 0})
    bonus = {"slope": Mark(extra_credit=2, points=2), "why": Mark(0, 5, points=4)}
    said = feedback(graded, **bonus)
    assert "✓" not in said and "Changed" not in said
    assert "slope ✗ Not right 0 / 2" in said and "why ✗ Not right 0 / 4" in said
    assert "Extra credit +7" in said and "7 out of 7" in said


@pytest.mark.parametrize("blank", [{"unanswered": True}, {"maybe_elsewhere": True}])
def test_a_blank_answer_that_was_given_0_is_not_answered(feedback, blank):
    assert "why Not answered 0 / 4" in feedback(result(why=blank), why=Mark(0, points=4))
    assert "why Partly right 1 / 4" in feedback(result(why=blank), why=Mark(1, points=4))


def test_output_that_is_left_out_is_said_to_be(feedback):
    graded = result()
    assert feedback(graded).count("is not shown here") == 1
    cells = tuple(replace(each, is_private=False) for each in graded.cells)
    said = feedback(replace(graded, cells=cells))
    assert "is not shown here" not in said and "SECRET-OUTPUT" in said


def test_a_cell_whose_marker_was_damaged_is_left_out():
    leaking = replace(HOMEWORK.cells[-1], text="SECRET-RUBRIC", is_secret=True)
    damaged, graded = replace(HOMEWORK, cells=(*HOMEWORK.cells[:-1], leaking)), result()
    shown = feedback_page(damaged, standing(graded), graded)
    shown += feedback_notebook(damaged, standing(graded), graded, "hw").decode()
    assert "SECRET-RUBRIC" not in shown and shown.count("Because.") == 2


def test_the_late_penalty_is_shown_and_explained(feedback):
    due, came = datetime(2027, 1, 15, tzinfo=UTC), datetime(2027, 1, 16, 1, tzinfo=UTC)
    said = feedback(result(), policy=Policy(due, 10, handed_in=came), why=MARKED)
    assert "4.8 out of 7" in said and "Late penalty −1.2" in said and "20% of your 6" in said


def test_unfinished_marking_gives_no_total(feedback):
    said = feedback(result())
    assert "3 out of 3 so far" in said and "not your final mark" in said and "of 7" not in said


def test_comments_from_formgrader_are_all_shown(feedback):
    said = feedback(result(), slope_answer=Mark(comment="Neat."), q1=Mark(comment="Thanks."))
    assert "Neat." in said and "Thanks." in said


@pytest.mark.parametrize("show", [page, notebook])
def test_a_hint_that_quotes_the_student_stays_text(show):
    hint = f"You gave {SCRIPT} *2*3* $x$ [a](http://b) \\begin{{a}}\\end{{a}}"
    shown = show(result(slope={"score": 0, "hint": hint}))
    assert hint in html.unescape(re.sub(r"<[^>]*>", "", shown)) and "<script" not in shown


def test_the_feedback_notebook_keeps_the_students_text_and_picture():
    graded = result("See ![](attachment:a.png)", {"a.png": {"image/png": "QUJD"}})
    read = nbformat.reads(feedback_notebook(HOMEWORK, standing(graded), graded, "hw").decode(), 4)
    (answer,) = (each for each in read.cells if each.source.startswith("See !"))
    assert answer.attachments == {"a.png": {"image/png": "QUJD"}}


def test_formgraders_copy_names_each_cell_once_and_makes_the_students_text_inert():
    graded = result(f"{SCRIPT} $\\href{{javascript:a}}{{b}}$\n\n<img src=x onerror=a>")
    split = WorkCell(3, "code", "first = 1", part="slope")
    graded = replace(graded, cells=(*graded.cells[:3], split, *graded.cells[3:]))
    read = nbformat.reads(formgrader_copy(HOMEWORK, graded, "hw"), 4)
    nbformat.validate(read)
    named = [c.metadata.nbgrader.grade_id for c in read.cells if "nbgrader" in c.metadata]
    assert named == ["slope_answer", "slope", "choice_answer", "choice", "why", "rubric"]
    assert not re.search(r"<script|<img|javascript|[$\\\n]", read.cells[-2].source)
    assert "SECRET-RUBRIC" in read.cells[-1].source


def test_each_notebook_of_a_homework_gets_its_own_cells():
    two = homework(*(cell(f"{n}/t", "code", n, notebook=n, grade=True, points=1) for n in "ab"))
    cells = [WorkCell(0, "code", "a", False), WorkCell(None, "code", "mine")]
    verdicts = {"a/t": Verdict(1, True, 1), "b/t": Verdict(1, True, 0)}
    graded = Result("", "", (*cells, WorkCell(1, "code", "b", False)), verdicts)
    for name, code in (("a", ["a", "mine"]), ("b", ["b"])):
        ours = feedback_notebook(two, standing(graded), graded, name).decode()
        for written in (ours, formgrader_copy(two, graded, name)):
            read = nbformat.reads(written, 4)
            assert [each.source for each in read.cells if each.cell_type == "code"] == code
