import csv

from lsq_widgets.grading.model import Grade, Standing, Status, Student
from lsq_widgets.grading.reports.totals import term_rows, totals_table


def standing(who, total, name="", **ids):
    student = Student(who, who, name, ids_by_system=ids)
    if isinstance(total, str):
        return Standing(student, Status(total))
    return Standing(student, Status.GRADED, grade=Grade({}, total, 0, 0, total))


def table(missing_as_zero=False, **homeworks):
    content = totals_table(list(homeworks), term_rows(homeworks), missing_as_zero)
    return list(csv.reader(content.decode("utf-8-sig").splitlines()))[1:]


def test_work_without_a_score_is_never_a_silent_zero():
    scores = {"a": 0, "b": "held", "c": "needs_marking", "d": "missing"}
    hw1 = [standing(who, 5, folder=who) for who in "abcde"]
    hw2 = [standing(who, score, folder=who) for who, score in scores.items()]
    assert [row[2:] for row in table(hw1=hw1, hw2=hw2)] == [
        ["0", "5"],
        ["held", ""],
        ["needs_marking", ""],
        ["missing", ""],
        ["missing", ""],
    ]
    assert [row[3] for row in table(True, hw1=hw1, hw2=hw2)] == ["5", "", "", "5", "5"]


def test_moodles_ids_change_with_the_homework_so_roll_numbers_join_them():
    hw1 = [standing("11", 1, moodle="11", roll="R1"), standing("12", 2, moodle="12", roll="R2")]
    hw2 = [standing("12", 10, moodle="12", roll="R1"), standing("13", 20, moodle="13", roll="R2")]
    assert table(hw1=hw1, hw2=hw2) == [["R1", "1", "10", "11"], ["R2", "2", "20", "22"]]


def test_a_mistyped_roll_number_does_not_outweigh_the_lms_id():
    hw1 = [standing("11", 1, canvas="11", roll="R1"), standing("22", 2, canvas="22", roll="R2")]
    hw2 = [standing("11", 10, canvas="11", roll="R2"), standing("33", 30, canvas="33", roll="R2")]
    assert table(hw1=hw1, hw2=hw2) == [
        ["11", "1", "10", "11"],
        ["22", "2", "missing", ""],
        ["33", "missing", "30", ""],
    ]


def test_mailed_work_joins_by_roll_number_but_never_by_name_or_another_systems_id():
    hw1 = [standing("11", 1, "Made Up", canvas="11", roll="R1")]
    hw2 = [standing("R1", 10, roll="R1"), standing("11", 20, "Made Up", roll="11")]
    assert sorted(row[1:] for row in table(hw1=hw1, hw2=hw2)) == [
        ["1", "10", "11"],
        ["missing", "20", ""],
    ]


def test_a_mistyped_roll_number_gives_no_marks_to_a_classmate_of_the_same_surname():
    hw1 = [standing("1", 1, "Made Up", roll="R1"), standing("2", 2, "Dreamt Up", roll="R2")]
    hw2 = [standing("3", 20, "Dreamt Up", moodle="3", roll="R1")]
    assert [row[1:3] for row in table(hw1=hw1, hw2=hw2)] == [
        ["1", "missing"],
        ["2", "missing"],
        ["missing", "20"],
    ]
