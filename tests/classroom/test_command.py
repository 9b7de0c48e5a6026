"""Choosing the lesson and the address, and keeping the class's answers out of what is published."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from lsq_widgets.classroom.lecture import Lecture, answers_folder
from lsq_widgets.course.content.handout import hand_out
from lsq_widgets.course.distribution.teaching import find_lesson, own_address, present
from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.update.init import copy_edition

pytestmark = pytest.mark.slow
FIRST = "notebooks/01_least_squares_line.ipynb"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("teach") / "course"
    copy_edition(folder)
    return folder


@pytest.mark.parametrize("wanted", ["01", "lecture 24", FIRST, "01_least_squares_line"])
def test_a_lesson_is_found_by_its_file_or_title(course, wanted, monkeypatch):
    monkeypatch.chdir(course)
    assert find_lesson(course, wanted)[1] == FIRST


@pytest.mark.parametrize("wanted", ["correlation", "nothing-like-it"])
def test_a_doubtful_name_lists_the_choices(course, wanted):
    with pytest.raises(CourseError, match=r"(?s)does not name one lesson.*06_pear.*07_spear"):
        find_lesson(course, wanted)


def test_the_class_s_answers_are_neither_handed_out_nor_asked_about(course):
    before = hand_out(course, []).files
    Lecture({}, answers_folder(course, "lesson", new=True)).journal.with_name("a.csv").touch()
    assert hand_out(course, []).files == before


def networks(monkeypatch, *addresses):
    made_up = {"made up": [SimpleNamespace(address=each) for each in addresses]}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: made_up)


def test_the_only_address_is_found_and_none_is_guessed(monkeypatch):
    networks(monkeypatch, "127.0.0.1", "::1", "169.254.3.4", "00-11-22-33-44-55", "192.0.2.7")
    assert own_address() == "192.0.2.7"
    networks(monkeypatch, "192.0.2.7", "198.51.100.2")
    with pytest.raises(CourseError, match=r"It has: 192.0.2.7, 198.51.100.2"):
        own_address()


def test_a_port_in_use_is_explained(course, monkeypatch):
    monkeypatch.chdir(course)
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(CourseError, match="--port"),
    ):
        present("01", "", taken.getsockname()[1], "", new=False, browser=False)
