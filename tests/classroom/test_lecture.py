"""Each phone's latest answer counts once, and is kept."""

import csv
import json
import os
import random
import re

import pytest

from lsq_widgets import FitExplorer
from lsq_widgets.classroom import lecture as module
from lsq_widgets.classroom.activities import Activity, Vote
from lsq_widgets.classroom.lecture import Lecture, Message, answers_folder
from tests.classroom.test_activities import from_text, from_widget

ACTIVITIES = {
    "which": Vote("Which?", ["=1+1", "Down"], "Because.", 1),
    "pair": Activity("Give a pair.", ["Span", "Height"]),
}


def show(lecture, key, stage=0, round=1, hidden=()):
    lecture.record("teacher", key, {"stage": stage, "round": round, "hidden": list(hidden)})
    lecture.record("teacher", "place", {"slide": 1, "step": 0, "key": key})


def answer(lecture, phone, numbers, poll="which-vote1", time=0):
    lecture.take(Message(phone, poll=poll, answer=numbers, time=time))


def counted(lecture, key="which"):
    return list(lecture.votes(key)[-1].values())


@pytest.fixture
def lecture(tmp_path):
    lecture = Lecture(ACTIVITIES, tmp_path)
    show(lecture, "which")
    return lecture


def test_the_latest_answer_counts_once_through_repeats_and_restarts(lecture, tmp_path):
    chance, latest = random.Random(1), {}
    for time in range(300):
        phone = f"phone {chance.randrange(20)}"
        latest[phone] = [chance.randrange(2)]
        for _ in range(chance.randint(1, 3)):
            answer(lecture, phone, latest[phone], time=time)
        if chance.random() < 0.05:
            with lecture.journal.open("a") as journal:
                journal.write('\n["which-vote1", "cut sh')
            lecture = Lecture(ACTIVITIES, tmp_path)
    assert counted(lecture) == list(latest.values())
    assert {phone: lecture.for_phone(phone)["mine"] for phone in latest} == latest


def test_a_delayed_message_does_not_undo_a_later_one(lecture):
    answer(lecture, "one", [1], time=2)
    answer(lecture, "one", [0], time=1)
    assert counted(lecture) == [[1]]


@pytest.mark.parametrize(
    ("key", "numbers"),
    [
        *(("which", each) for each in ([], [2], [-1], [0.5], [0, 1])),
        *(("pair", each) for each in ([], [1], [1, 2, 3], [1, 1e200])),
    ],
)
def test_what_is_no_answer_leaves_the_earlier_one(lecture, key, numbers):
    show(lecture, key)
    good = [1] if key == "which" else [18, 170]
    answer(lecture, "one", good, f"{key}-vote1")
    answer(lecture, "one", numbers, f"{key}-vote1")
    assert counted(lecture, key) == [good]


@pytest.mark.parametrize("poll", ["pair-vote1", "which-vote2", "place-vote1", "teacher", ""])
def test_only_a_poll_that_the_teacher_opened_takes_answers(lecture, poll):
    before = lecture.journal.read_text()
    answer(lecture, "one", [1, 1] if "pair" in poll else [1], poll)
    assert lecture.journal.read_text() == before


def test_an_answer_on_its_way_counts_until_the_poll_closes(lecture):
    show(lecture, "pair")
    answer(lecture, "one", [0])
    show(lecture, "which", stage=1)
    answer(lecture, "one", [1])
    answer(lecture, "two", [1])
    assert counted(lecture) == [[0]]


def test_a_full_poll_still_lets_its_voters_change(lecture, monkeypatch):
    monkeypatch.setattr(module, "MOST_ANSWERS", 2)
    for phone, option in [("one", 0), ("two", 0), ("three", 0), ("one", 1)]:
        answer(lecture, phone, [option])
    assert counted(lecture) == [[1], [0]]


def test_the_projector_has_only_a_count_until_the_reveal_and_then_both_votes(lecture):
    for phone, option in enumerate([0, 0, 0, 1]):
        answer(lecture, str(phone), [option])
    view = lecture.for_projector("")
    assert "4 answered" in view["html"]
    assert "%" not in view["html"]
    assert view["answers"] == []
    show(lecture, "which", round=2)
    assert lecture.for_phone("0")["mine"] is None
    answer(lecture, "0", [1], "which-vote2")
    show(lecture, "which", stage=2, round=2)
    bars = re.findall(r"\d \(\d+%\)", lecture.for_projector("")["html"])
    assert bars == ["3 (75%)", "0 (0%)", "1 (25%)", "1 (100%)"]
    assert "Because" not in json.dumps(lecture.for_phone("0"))


def test_what_is_saved_is_anonymous_text_and_leaves_out_hidden_points(lecture, tmp_path):
    answer(lecture, "first-phone", [1])
    show(lecture, "pair")
    answer(lecture, "first-phone", [18.5, 170], "pair-vote1")
    answer(lecture, "second-phone", [999, -1], "pair-vote1")
    first, silly = lecture.votes("pair")[0]
    show(lecture, "pair", hidden=[silly])
    lecture.save()

    def sheet(name):
        return list(csv.reader((tmp_path / name).read_text("utf-8-sig").splitlines()))

    assert sheet("pair-vote1.csv") == [["Span", "Height"], ["18.5", "170"]]
    assert sheet("which-vote1.csv") == [["Option", "Votes"], ["'=1+1", "0"], ["Down", "1"]]
    assert "phone" not in lecture.journal.read_text()
    assert first not in lecture.votes("which")[0]


def test_only_a_recent_lecture_carries_on(tmp_path):
    earlier = Lecture({}, tmp_path / "class-answers/lesson/2020-01-01-090000").journal
    assert answers_folder(tmp_path, "lesson", new=False) == earlier.parent
    assert answers_folder(tmp_path, "lesson", new=True) != earlier.parent
    os.utime(earlier, (0, earlier.stat().st_mtime - 4 * 3600))
    assert answers_folder(tmp_path, "lesson", new=False) != earlier.parent


@pytest.mark.parametrize("key", ["line", "guess", "pair"])
def test_no_number_from_a_phone_can_break_the_picture(tmp_path, key):
    activities = {
        "line": from_widget(FitExplorer([1, 2, 1e9], [2, 4, 5], show=["guess", "fit"]))[0],
        "guess": from_text("How many?", "guess=0")[0],
        **ACTIVITIES,
    }
    extremes, chance = [0, 5e-324, 1e-300, 1, -1e100, 1e100, 1e300], random.Random(2)
    lecture = Lecture(activities, tmp_path)
    for round in range(1, 30):
        show(lecture, key, round=round)
        for phone in range(chance.randint(1, 3)):
            numbers = chance.choices(extremes, k=len(activities[key].headings))
            answer(lecture, str(phone), numbers, f"{key}-vote{round}")
        show(lecture, key, stage=2, round=round)
        # A browser cannot read NaN or Infinity in JSON.
        assert json.dumps(lecture.for_projector(""), allow_nan=False)
