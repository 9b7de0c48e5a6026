from datetime import UTC, datetime, timedelta, timezone

import pytest

from lsq_widgets.grading.model import Mark, Marks, Policy, Result, Student, Verdict, final_grade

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


def test_the_days_late_are_the_days_that_are_charged():
    grade = final_grade(RESULT, MARKED, Policy(DUE, 10, handed_in=DUE + timedelta(days=13.1)))
    assert "late by 14 days" in grade.late and "For 14 days, that is 100%" in grade.late_reason


def at(day, hour, minute=0):
    """As Moodle's worksheet shows it to a teacher in India: with no zone."""
    return datetime(2027, 1, day, hour, minute)


def india(*time):
    return at(*time).replace(tzinfo=DUE.tzinfo)


@pytest.mark.parametrize("zone", [5.5, 0, -5, 8])
@pytest.mark.parametrize(
    ("listed", "hours", "extension", "typed", "percent"),
    [
        (at(15, 16, 59), 0, None, None, 0),
        (at(19, 12), 0, None, None, 0),  # Moodle has an extension.
        (at(15, 17, 12), 0.2, None, None, 0),  # The grace is 15 minutes.
        (at(15, 18), 1, None, None, 10),
        (at(16, 17, 30), 24, None, None, 20),  # Moodle says "1 day late".
        (at(19, 21), 28, None, None, 20),  # Moodle's extension ended on the 18th.
        (None, 28, None, None, 20),
        (at(16, 23), 30, india(16, 23, 30), None, 0),
        (at(16, 23), 30, india(16, 22), None, 10),
        (at(19, 21), 28, india(18, 17), None, 20),  # The same extension, given in both places.
        (at(19, 21), 28, india(16, 17), None, 20),  # Moodle's is the longer one.
        (at(19, 12), 0, india(16, 17), None, 0),
        (at(16, 23), 30, None, india(15, 16), 0),
        (at(16, 23), 30, None, india(25, 16), 20),
        (at(15, 16), 0, None, india(25, 16), 0),
        (at(19, 21), 28, None, at(17, 10), 0),  # Before Moodle's extension ended.
        (at(19, 21), 28, None, at(19, 10), 10),
        (at(19, 21), 28, india(16, 17), at(17, 10), 0),
    ],
)
def test_no_penalty_goes_beyond_the_lms_in_any_zone(zone, listed, hours, extension, typed, percent):
    late_by = timedelta(hours=hours) or None
    student = Student(
        "s", "s", handed_in=typed, late=hours > 0, late_by=late_by, listed_time=listed
    )
    rule = Policy(DUE.astimezone(timezone(timedelta(hours=zone))), 10, 15)
    grade = final_grade(RESULT, MARKED, rule.for_student(student, extension))
    assert grade.late_penalty == 20 * percent / 100


@pytest.mark.parametrize(
    ("listed", "typed", "penalty"),
    [(at(16, 23, 40), at(15, 17, 20), 2), (at(17, 5), at(15, 22), 0)],
    ids=["the status leaves out 40 minutes", "an extension of six hours"],
)
def test_a_typed_time_counts_from_the_students_own_deadline(listed, typed, penalty):
    student = Student("s", "s", handed_in=typed, late_by=timedelta(hours=30), listed_time=listed)
    policy = Policy(DUE, 10).for_student(student, None)
    assert final_grade(RESULT, MARKED, policy).late_penalty == penalty


def test_work_that_the_lms_calls_in_time_has_no_penalty_from_any_rule():
    facts = {"handed_in": DUE + timedelta(days=3), "labelled_late": False}
    for policy in (Policy(DUE, 10, **facts), Policy(DUE, other_rule=lambda *_: 5, **facts)):
        assert final_grade(RESULT, Marks(MARKED.parts, late_penalty=3), policy).total == 20
