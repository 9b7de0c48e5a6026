from datetime import UTC, datetime

import pytest

from lsq_widgets.course.content.settings import HomeworkSettings, LateRule, read_settings
from lsq_widgets.course.errors import CourseError
from tests.course.scratch import lsq, put, snapshot

DUE = "[homework.hw1]\ndue = 2027-01-15T17:00:00+05:30\n"


def settings(course, text):
    put(course / "course.toml", text)
    return read_settings(course)


def test_a_course_needs_no_file(tiny_course):
    found = read_settings(tiny_course)
    assert found.title is None
    assert found.homework("hw1") == HomeworkSettings(None, LateRule(0, 0))
    assert found.follows_through("hw1")


@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_a_deadline_and_its_late_rule(tiny_course, saved):
    text = f'title = "सांख्यिकी"\n{DUE}late = {{ percent_per_day = 10, grace_minutes = 15 }}'
    found = settings(tiny_course, saved(text))
    assert found.title == "सांख्यिकी"
    assert found.homework("hw1") == HomeworkSettings(
        datetime(2027, 1, 15, 11, 30, tzinfo=UTC), LateRule(10, 15)
    )
    assert found.homework("hw2") == HomeworkSettings()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("follow_through = false\n" + DUE, [False, False]),
        ("[homework.hw1]\nfollow_through = false", [False, True]),
        ("follow_through = false\n[homework.hw2]\nfollow_through = true", [False, True]),
    ],
)
def test_follow_through_is_turned_off_for_all_or_for_one(tiny_course, text, expected):
    found = settings(tiny_course, text)
    assert [found.follows_through(name) for name in ("hw1", "hw2")] == expected


@pytest.mark.parametrize(
    ("text", "key", "expected"),
    [
        ('titel = "x"', "titel", "title"),
        ("title = 3", "title is 3", "words in quotes"),
        ('follow_through = "no"', "follow_through", "true or false"),
        ("[homework.hw9]", "homework.hw9", "hw1, hw2"),
        ("[[homework]]", "homework is", "a table"),
        (DUE + 'title = "x"', "homework.hw1.title", "due, late"),
        (DUE.replace("+05:30", ""), "homework.hw1.due is 2027-01-15T17:00:00.", "zone"),
        ("homework.hw1.due = 2027-01-15", "homework.hw1.due", "date and time"),
        ('homework.hw1.due = "Friday"', "homework.hw1.due", "no quotes"),
        ("homework.hw1.late.percent_per_day = 5", "homework.hw1.due is missing", "`late`"),
        (DUE + "late = 10", "homework.hw1.late is 10", "percent_per_day"),
        (DUE + "late = {}", "homework.hw1.late", "percent_per_day"),
        (DUE + "late.percent = 10", "homework.hw1.late.percent ", "percent_per_day"),
        *(
            (f"{DUE}late.percent_per_day = {value}", "late.percent_per_day", "0 to 100")
            for value in (-1, 101, "nan", "true", '"10%"')
        ),
        (DUE + "late.grace_minutes = inf", "late.grace_minutes", "a number"),
        ('files.include = "notebooks/a"', "files.include", "a list"),
        ('files.include = ["notebooks/../roster.csv"]', "files.include", "in notebooks/"),
        ('files.include = ["assignments/grades"]', "files.include", "in notebooks/"),
        ('files.exclude = ["notebooks/key.cvs"]', "files.exclude", "matches no file"),
        ("\nhomework.hw1.due = 15/01/2027", "line 2", "2027-01-15T"),
        ('title = "é"'.encode("utf-16"), "course.toml", "UTF-8"),
    ],
)
def test_a_mistake_names_its_key_and_what_was_expected(tiny_course, text, key, expected):
    with pytest.raises(CourseError) as refusal:
        settings(tiny_course, text)
    assert key in str(refusal.value) and expected in str(refusal.value)


def test_every_mistake_is_reported_at_once(tiny_course):
    with pytest.raises(CourseError) as refusal:
        settings(tiny_course, "title = 1\ncolour = 2\nhomework.hw1.due = 3")
    assert len(str(refusal.value).splitlines()) == 3


@pytest.mark.parametrize("command", ["start", "publish", "site"])
def test_a_command_that_meets_a_mistake_changes_nothing(tiny_course, command):
    put(tiny_course / "course.toml", DUE.replace("+05:30", ""))
    before = snapshot(tiny_course.parent)
    result = lsq(command, tiny_course.parent / "out")
    assert result.exit_code == 1 and "homework.hw1.due" in result.output
    assert snapshot(tiny_course.parent) == before
