"""The class's server, on loopback, under bad messages and floods."""

import asyncio
import json
import logging

import pytest
from tornado.netutil import bind_sockets

from lsq_widgets.classroom import phones
from lsq_widgets.classroom.lecture import Lecture
from tests.classroom.hall import request
from tests.classroom.test_lecture import ACTIVITIES, counted, show

pytestmark = pytest.mark.slow

MALFORMED = [
    b"",
    b"\xff\xfe",
    b"[]",
    b"[" * 900,
    b'{"phone": 1}',
    b'{"phone": "\\ud800"}',
    *(
        b'{"phone": "one", "poll": "which-vote1", "answer": %s}' % each
        for each in (b"[NaN]", b"[1e999]", b"[true]", b'["0"]', b"[[0]]", b"0", b"null")
    ),
]


@pytest.fixture
def run(tmp_path):
    """Runs `test(server, port)` with a vote open."""

    async def serve(test):
        lecture = Lecture(ACTIVITIES, tmp_path)
        show(lecture, "which")
        server, [socket] = phones.ClassServer(lecture), bind_sockets(0, "127.0.0.1")
        server.add_socket(socket)
        try:
            await asyncio.wait_for(test(server, socket.getsockname()[1]), 60)
        finally:
            server.stop()
            await server.close_all_connections()

    return lambda test: asyncio.run(serve(test))


def vote(port, phone, option):
    message = {"phone": phone, "poll": "which-vote1", "answer": [option]}
    return request(port, json.dumps(message).encode())


def test_bad_messages_change_nothing_and_no_address_is_logged(run, caplog):
    caplog.set_level(logging.DEBUG, "tornado")

    async def test(server, port):
        await vote(port, "one", 1)
        replies = await asyncio.gather(*(request(port, body) for body in MALFORMED))
        assert [status for status, _ in replies] == [400] * len(MALFORMED)
        too_long = json.dumps({"phone": "x" * 1000, "poll": "which-vote1", "answer": [0]})
        assert (await request(port, too_long.encode()))[0] != 200
        assert await request(port, method="GET") == (200, phones.PHONE_PAGE.encode())
        for path in ("/link", "/api/kernels", "/../course.toml", "/notebooks/"):
            assert (await request(port, method="GET", path=path))[0] == 404
        assert counted(server.lecture) == [[1]]

    run(test)
    assert "404" in caplog.text
    assert "127.0.0.1" not in caplog.text


def test_a_flood_from_the_class_s_own_address_holds_up_only_itself(run):
    async def test(server, port):
        flood = [asyncio.create_task(vote(port, "flooder", 0)) for _ in range(100)]
        replies = await asyncio.gather(*(vote(port, f"phone {n}", 1) for n in range(50)))
        assert all(json.loads(body)["mine"] == [1] for _, body in replies)
        assert {status for status, _ in await asyncio.gather(*flood)} == {200, 429}
        assert sorted(counted(server.lecture)) == [[0]] + [[1]] * 50

    run(test)


def test_idle_connections_cannot_keep_a_phone_out(run, monkeypatch):
    monkeypatch.setattr(phones, "MOST_CONNECTIONS", 10)

    async def test(server, port):
        idle = [await asyncio.open_connection("127.0.0.1", port) for _ in range(30)]
        assert (await vote(port, "one", 1))[0] == 200
        assert [await reader.read() for reader, _ in idle[:21]] == [b""] * 21
        for _, writer in idle:
            writer.close()

    run(test)


def test_a_waiting_phone_hears_of_the_next_activity(run):
    async def test(server, port):
        seen = server.lecture.for_phone("")["version"]
        waiting = asyncio.create_task(
            request(port, json.dumps({"phone": "a", "seen": seen}).encode())
        )
        while not server.lecture.joined:
            await asyncio.sleep(0)
        show(server.lecture, "pair")
        server.changed.notify_all()
        assert json.loads((await waiting)[1])["poll"] == "pair-vote1"

    run(test)
