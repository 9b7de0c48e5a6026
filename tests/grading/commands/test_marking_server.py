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
from lsq_widgets.grading.commands.marking.desk import Desk, Share
from lsq_widgets.grading.commands.marking.guide import guide
from lsq_widgets.grading.commands.marking.server import application, listen
from lsq_widgets.grading.model import Attempt, GradingError, Mark
from tests.grading.reports.records import HOMEWORK, result, standing


def member(name, file=None, **marks):
    one = standing(result(), name, **marks)
    return replace(one, student=replace(one.student, counted={"hw": Attempt(file or name, "")}))


def ledger(standings):
    return SimpleNamespace(
        assignment=HOMEWORK, standings=lambda: standings, result=lambda _: result()
    )


def test_next_answers_lead_through_the_class_once_while_others_mark():
    standings = [member(f"s{n:02}") for n in range(50)]

    async def visit():
        (listening,) = listen("127.0.0.1", 0)
        port, path, pages = listening.getsockname()[1], "/question/why", []
        server = HTTPServer(application(ledger(standings), access := Access(port)))
        server.add_sockets([listening])
        while path != "/":
            cookie = {"Cookie": f"{access.cookie}={access.token}"}
            reply = await AsyncHTTPClient().fetch(f"http://127.0.0.1:{port}{path}", headers=cookie)
            page = reply.body.decode()
            pages.append(list(map(int, re.findall(r'action="/mark/s(\d+)/why"', page))))
            path = unescape(re.search('id="onward" href="([^"]*)"', page)[1])
            for n in (0, 1, 20):
                standings[n] = member(f"s{n:02}", why=Mark(1, points=4))
        server.stop()
        return pages

    assert asyncio.run(visit()) == [[*range(20)], [*range(21, 41)], [*range(41, 50)]]


@pytest.mark.parametrize("markers", [1, 2, 3, 9])
def test_the_shares_hold_each_piece_of_work_once(markers):
    desk = Desk(ledger([*(member(f"s{n}") for n in range(10)), member("partner", file="s3")]))
    shares = [desk.students(Share.read(f"{n}-{markers}")) for n in range(1, markers + 1)]
    assert sorted(s.student.id for share in shares for s in share) == [f"s{n}" for n in range(10)]
    assert max(map(len, shares)) - min(map(len, shares)) <= 1
    assert desk.labels["s3"] == "s3, partner"


def test_a_comment_keeps_its_letter_as_others_come_and_go():
    def listed(**comments):
        desk.standings = {n: member(n, why=Mark(comment=text)) for n, text in comments.items()}
        return [(each.letter, each.text, each.students) for each in desk.used_comments("why")]

    desk = Desk(ledger([]))
    assert listed(s1="Vague.\n\nGood.", s2="Good.") == [("a", "Good.", 2), ("b", "Vague.", 1)]
    assert listed(s1="New.", s2="New.", s3="Vague.") == [("b", "Vague.", 1), ("c", "New.", 2)]


def test_a_later_part_comes_with_the_problems_data_and_its_own_model_answer():
    found = guide(HOMEWORK, HOMEWORK.parts["choice"])
    assert [cell.name for cell in found.question] == ["q1", "q1a", "q1b"]
    assert [cell.name for cell in found.answers] == ["choice_answer"]
    assert [cell.name for cell in guide(HOMEWORK, HOMEWORK.parts["why"]).rubric] == ["rubric"]


def test_the_token_on_the_browsers_command_line_works_once():
    access = Access(1)
    once = access.single_use_token
    assert [access.admits(token) for token in ("", once, once)] == [False, True, False]


def test_a_taken_port_gives_way_to_the_next_and_an_impossible_one_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with listen("127.0.0.1", port)[0] as other:
            assert other.getsockname()[1] > port
    with pytest.raises(GradingError, match="70000"):
        listen("127.0.0.1", 70_000)
