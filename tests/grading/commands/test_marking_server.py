"""The marking server on made-up records. tests/browser/test_marking.py drives the real command."""

import asyncio
import re
import socket
from dataclasses import replace
from html import unescape
from types import SimpleNamespace

import pytest
from tornado.httpclient import AsyncHTTPClient
from tornado.httpserver import HTTPServer

from lsq_widgets.grading.commands.marking.access import Access
from lsq_widgets.grading.commands.marking.rubric import rubric_for
from lsq_widgets.grading.commands.marking.server import application, listen
from lsq_widgets.grading.commands.marking.state import Marking
from lsq_widgets.grading.model import Attempt, Mark
from lsq_widgets.grading.store import Course, Records
from tests.course.scratch import lsq
from tests.grading.reports.records import HOMEWORK, result, standing


def member(name, file=None, **marks):
    one, attempt = standing(result(), name, **marks), Attempt(file or name, "")
    return replace(one, student=replace(one.student, counted={"hw": attempt}, attempts=(attempt,)))


@pytest.fixture
def start(tmp_path):
    """Starts marking afresh, on the same records."""

    def started(standings):
        ledger = SimpleNamespace(
            homework=None,
            assignment=HOMEWORK,
            records=Records(Course(tmp_path, "", "", "", "", ""), HOMEWORK),
            standings=lambda: standings,
            result=lambda _: result(),
        )
        return Marking(ledger, lambda: None)

    return started


def shares(marking, markers):
    return [[s.student.id for s in marking.share(n + 1, markers)] for n in range(markers)]


def test_next_answers_lead_through_the_class_once_while_others_mark(start):
    standings = [member(f"s{n:02}") for n in range(50)]

    async def visit():
        (listening,) = listen("127.0.0.1", 0)
        port, path, pages = listening.getsockname()[1], "/question/why", []
        server = HTTPServer(application(start(standings), access := Access(port)))
        server.add_sockets([listening])
        while path != "/":
            cookie = {"Cookie": f"{access.cookie}={access.token}"}
            reply = await AsyncHTTPClient().fetch(f"http://127.0.0.1:{port}{path}", headers=cookie)
            page = reply.body.decode()
            pages.append(list(map(int, re.findall(r'action="/mark/s(\d+)/why"', page))))
            path = unescape(re.search('class="onward" href="([^"]*)"', page)[1])
            for n in (0, 1, 20):
                standings[n] = member(f"s{n:02}", why=Mark(1, points=4))
        server.stop()
        return pages

    assert asyncio.run(visit()) == [[*range(20)], [*range(21, 41)], [*range(41, 50)]]


@pytest.mark.parametrize("markers", [1, 2, 3, 9])
def test_the_shares_hold_each_piece_of_work_once(start, markers):
    marking = start([*(member(f"s{n}") for n in range(10)), member("partner", file="s3")])
    dealt = shares(marking, markers)
    assert sorted(who for share in dealt for who in share) == [f"s{n}" for n in range(10)]
    assert max(map(len, dealt)) - min(map(len, dealt)) <= 1
    assert marking.labels["s3"] == "s3, partner"


def test_nobody_moves_between_shares_as_work_comes_goes_or_is_renamed(start):
    assert shares(start([*map(member, "bdfh")]), 2) == [["b", "f"], ["d", "h"]]
    assert shares(start([*map(member, "abcdfh")]), 2) == [["a", "b", "f"], ["c", "d", "h"]]
    again = member("h", file="second attempt").student
    again = replace(again, attempts=(*again.attempts, Attempt("h", "")))
    later = [member("c"), member("f"), replace(member("h"), student=again), member("z", file="b")]
    assert shares(start(later), 2) == [["f", "z"], ["c", "h"]]


def test_a_comment_keeps_its_letter_as_others_come_and_go_and_through_a_restart(start):
    def listed(*comments):
        marked = [member(f"s{n}", why=Mark(comment=text)) for n, text in enumerate(comments)]
        marking = start(marked)
        marking.share(1, 1)
        return marking.used_comments("why")

    assert listed("Vague.\n\nGood.", "Good.") == [("a", "Good.", 2), ("b", "Vague.", 1)]
    assert listed("New.", "New.", "Vague.") == [("b", "Vague.", 1), ("c", "New.", 2)]
    # Only when the alphabet runs out does the letter of a comment that nobody has come free.
    many = listed("New.", *(f"Comment {n}" for n in range(26)))
    letters = {text: letter for letter, text, _ in many}
    assert [letters[text] for text in ("New.", "Comment 0", "Comment 22")] == ["c", "d", "z"]
    assert [letters[f"Comment {n}"] for n in (23, 24, 25)] == ["a", "b", ""]


def test_a_later_part_comes_with_the_problems_data_and_its_own_model_answer():
    question, _, model = rubric_for(HOMEWORK, HOMEWORK.parts["choice"])
    assert [cell.name for cell in question] == ["q1", "q1a", "q1b"]
    assert [cell.name for cell in model] == ["choice_answer"]
    assert [cell.name for cell in rubric_for(HOMEWORK, HOMEWORK.parts["why"])[1]] == ["rubric"]


def test_the_token_on_the_browsers_command_line_works_once():
    access = Access(1)
    once = access.single_use_token
    assert [access.admits(token) for token in ("", once, once)] == [False, True, False]


def test_a_taken_port_gives_way_to_the_next_and_an_impossible_one_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with listen("127.0.0.1", port)[0] as other:
            assert other.getsockname()[1] > port
    refused = lsq("mark", "hw1", "--port", 70_000)
    assert refused.exit_code and "65535" in refused.output
