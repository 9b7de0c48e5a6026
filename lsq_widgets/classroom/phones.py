"""The server that the class can reach. It has one page, and takes only numbers.

A phone posts its answer, or else waits for the next activity, and is told how things stand. Each
request is complete in itself, so a dropped connection or a restart needs only another request.
"""

import asyncio
import sys
from collections import Counter
from datetime import timedelta
from statistics import mode

import msgspec
from tornado.httpserver import HTTPServer
from tornado.ioloop import PeriodicCallback
from tornado.iostream import IOStream
from tornado.locks import Condition
from tornado.web import Application, RequestHandler

from .lecture import Lecture, Message
from .pages import PHONE_PAGE

MOST_BYTES = 1000
MOST_A_SECOND = 10
# Python on Windows can watch only 512 sockets.
MOST_CONNECTIONS = 480 if sys.platform == "win32" else 1000
# Proxies cut off a request that has been silent for a minute or so.
LONGEST_WAIT = timedelta(seconds=20)


class ClassServer(HTTPServer):
    """`changed` wakes the phones. `answered` tells the projector that there is news."""

    def initialize(self, lecture: Lecture) -> None:  # type: ignore[override]
        self.lecture = lecture
        self.changed, self.answered = Condition(), asyncio.Event()
        self.hosts: dict[IOStream, str] = {}
        self.this_second: Counter[str] = Counter()
        PeriodicCallback(self.this_second.clear, 1000).start()
        super().initialize(
            Application([("/", _Phone)], server=self, compress_response=True),
            max_body_size=MOST_BYTES,
            max_buffer_size=100_000,
        )

    def handle_stream(self, stream: IOStream, address: tuple) -> None:
        """A whole class may share one address, so no address has a limit of its own.

        When the server is full, the address with the most connections loses its oldest.
        """
        self.hosts = {each: host for each, host in self.hosts.items() if not each.closed()}
        if len(self.hosts) >= MOST_CONNECTIONS:
            busiest = mode(self.hosts.values())
            next(each for each, host in self.hosts.items() if host == busiest).close()
        self.hosts[stream] = address[0]
        # Tornado is not given the address, so it cannot log it.
        super().handle_stream(stream, ("", 0))


class _Phone(RequestHandler):
    waiting: asyncio.Future | None = None

    def get(self) -> None:
        self.write(PHONE_PAGE)

    async def post(self) -> None:
        server = self.settings["server"]
        try:
            message = msgspec.json.decode(self.request.body, type=Message)
        except ValueError:
            return await self._refuse(400)
        phone = message.phone
        server.this_second[phone] += 1
        if server.this_second[phone] > MOST_A_SECOND:
            return await self._refuse(429)
        server.lecture.take(message)
        if message.seen == server.lecture.for_phone(phone)["version"]:
            self.waiting = server.changed.wait(LONGEST_WAIT)
            await self.waiting
        else:
            server.answered.set()
        return self.write(server.lecture.for_phone(phone))

    async def _refuse(self, status: int) -> None:
        """Slowly, which holds a flood to one message a second on each of its connections."""
        await asyncio.sleep(1)
        self.set_status(status)

    def on_connection_close(self) -> None:
        if self.waiting and not self.waiting.done():
            self.waiting.set_result(False)
