"""The teacher's server: the projector's page, the controls, and the link to Python.

It has a port of its own, on this computer alone. So neither a phone nor a proxy in front of the
class's server can reach it, and a flood of connections there takes none from it.
"""

import asyncio
import json
import logging
import secrets
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from html import escape
from typing import Any

import segno
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, Finish, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..widgets.core.widget import Json
from .phones import ClassServer

# Answers that arrive within this many seconds of each other are drawn together.
GATHERING = 0.1


class Projector(Application):
    """Only the page that was opened last is in charge, so that two cannot disagree."""

    link: WebSocketHandler | None = None
    # The number of the page's latest change. It goes back with each view.
    changes = None

    def __init__(
        self, phones: ClassServer, client: Any, page: str, address: str, code_html: Callable
    ) -> None:
        """`client` is nbclient's, and has run the lesson. `code_html` shows one of its cells.

        `address` is empty if no phone can join.
        """
        super().__init__([("/", _Page), ("/link", _Link)])
        self.phones, self.client, self.page, self.code_html = phones, client, page, code_html
        self.lecture, self.token = phones.lecture, secrets.token_hex(24)
        self.invitation = address and (
            f'<img alt="QR code" src="{segno.make_qr(address).svg_data_uri(light="white")}">'
            f"<b>{escape(address.removeprefix('http://'))}</b><br>"
        )

    async def run(self, browser: bool) -> None:
        """Until Ctrl+C."""
        # Otherwise every refused request would be a line in the terminal.
        logging.getLogger("tornado").setLevel(logging.ERROR)
        [own] = bind_sockets(0, "127.0.0.1")
        HTTPServer(self).add_socket(own)

        # The terminal may be on the projector too, so it shows the token only as a last resort.
        plain = f"http://127.0.0.1:{own.getsockname()[1]}/"
        with_token = f"{plain}?token={self.token}"
        is_opened = browser and await asyncio.to_thread(webbrowser.open, with_token)
        print(
            f"The projector's page is {plain if is_opened else with_token}\n"
            "When the lecture is over, press Ctrl+C here.",
            flush=True,
        )
        try:
            await asyncio.gather(self.follow_python(), self.follow_class())
        finally:
            print(self.lecture.save())

    def say(self, message: Json) -> None:
        with suppress(WebSocketClosedError):
            if self.link:
                self.link.write_message(message)

    def show(self) -> None:
        self.say(self.lecture.for_projector(self.invitation) | {"changes": self.changes})

    async def follow_python(self) -> None:
        """Pass on all that the widgets say. This needs a connection that nbclient does not read."""
        connection = self.client.km.client()
        while message := await connection.get_iopub_msg():
            if message["msg_type"] == "comm_msg":
                self.say(message["content"])

    async def follow_class(self) -> None:
        while await self.phones.answered.wait():
            await asyncio.sleep(GATHERING)
            self.phones.answered.clear()
            self.show()


class _Page(RequestHandler):
    application: Projector

    def prepare(self) -> None:
        """The token moves from the address into a cookie, before the address bar can show it."""
        in_address = self.get_query_argument("token", "")
        given = in_address or self.get_cookie("lsq-teach") or ""
        if not secrets.compare_digest(given.encode(), self.application.token.encode()):
            self.set_status(403)
            raise Finish("Only the browser that lsq teach last opened can show this page.")
        if in_address:
            self.set_cookie("lsq-teach", given, httponly=True, samesite="Lax")
            self.redirect("/")

    def get(self) -> None:
        self.write(self.application.page)


class _Link(WebSocketHandler, _Page):  # type: ignore[misc]
    """Tornado refuses a link from a page of any other address or port."""

    def open(self, *_: str, **__: str) -> None:
        projector = self.application
        if projector.link:
            projector.link.close()
        projector.link, projector.changes = self, None
        projector.say({"teacher": projector.lecture.teacher})

    async def on_message(self, text: str | bytes) -> None:
        projector = self.application
        lecture, client = projector.lecture, projector.client
        match json.loads(text):
            case ["widget", message]:
                client.kc.shell_channel.send(client.kc.session.msg("comm_msg", message))
            case ["run", cell_id]:
                for index, cell in enumerate(client.nb.cells):
                    if cell.id == cell_id:
                        await client.async_execute_cell(cell, index)
                        projector.say({"cell": cell_id, "html": projector.code_html(cell, set())})
            case ["save"]:
                projector.say({"notice": lecture.save()})
            case ["set", key, value, number]:
                before, projector.changes = lecture.for_phone(""), number
                lecture.record("teacher", key, value)
                projector.show()
                if lecture.for_phone("") != before:
                    projector.phones.changed.notify_all()
