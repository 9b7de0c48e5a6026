from datetime import UTC, datetime, timedelta, timezone

import pytest

from lsq_widgets.grading.model import Mark, Marks, Policy, Result, Verdict, final_grade

DUE = datetime(2027, 1, 15, 17, tzinfo=timezone(timedelta(hours=5, minutes=30)))
RESULT = Result(
    "", "", (), {"test": Verdict(20, True, 16), "essay": Verdict(4, False, None, answer="a")}
)
MARKED = Marks({"essay": Mark(3, extra_credit=1, answer="a", points=4)})


@pytest.mark.parametrize(
    ("handed_in", "penalty"),
    [
        (datetime(2027, 1, 15, 17, 0), 0),
        (datetime(2027, 1, 15, 17, 15), 0),
        (datetime(2027, 1, 15, 17, 15, 1), 2),
        (datetime(2027, 1, 15, 11, 40, tzinfo=UTC), 0),
        (datetime(2027, 1, 15, 12, 0, tzinfo=UTC), 2),
        (datetime(2027, 1, 16, 17, 0), 2),
        (datetime(2027, 1, 16, 17, 1), 4),
        (datetime(2027, 3, 1), 20),
        (None, 0),
    ],
)
def test_each_day_begun_costs_a_share_of_the_marks_earned(handed_in, penalty):
    grade = final_grade(RESULT, MARKED, Policy(DUE, 10, 15, handed_in=handed_in))
    assert (grade.auto_score, grade.manual_score) == (16, 4)
    assert (grade.late_penalty, grade.total) == (penalty, 20 - penalty)
    assert bool(grade.late_reason) == bool(grade.late) == bool(penalty)


def test_a_label_without_a_time_costs_nothing():
    grade = final_grade(RESULT, MARKED, Policy(DUE, 10, labelled_late=True))
    assert (grade.late, grade.total) == ("late", 20)


def test_no_penalty_takes_a_mark_below_zero():
    assert final_grade(RESULT, Marks(MARKED.parts, late_penalty=99), Policy()).total == 0


@pytest.mark.parametrize(
    "mark",
    [
        Mark(comment="Only a comment.", answer="a", points=4),
        Mark(extra_credit=1, answer="a", points=4),
        Mark(3, answer="another", points=4),
        Mark(3, answer="a", points=3),
        Mark(5, answer="a", points=4),
        Mark(3, answer="a", points=4, doubt="given twice"),
    ],
)
def test_there_is_no_total_until_this_answer_is_marked_out_of_these_points(mark):
    grade = final_grade(RESULT, Marks({"essay": mark}), Policy())
    assert (grade.auto_score, grade.total) == (16, None)
