"""Puts the projector and the class's server together, and runs them until Ctrl+C."""

import asyncio
import logging
import webbrowser
from collections.abc import Callable
from html import escape
from pathlib import Path
from typing import Any

import segno
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets

from ..widgets.core.assets import page_head, script_data
from .lecture import Lecture
from .phones import ClassServer
from .projector import Projector

_STYLE, _PHONE, _PROJECTOR = (
    Path(__file__).with_name(name).read_text("utf-8")
    for name in ("classroom.css", "phone.js", "projector.js")
)
PHONE_PAGE = (
    '<!doctype html><html lang="en" class="phone"><meta charset="utf-8"><title>Join in</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1">'
    f'<link rel="icon" href="data:,">{page_head(["explorer"])}<style>{_STYLE}</style>'
    f'<script type="module">{_PHONE}</script>'
    '<p role="status">Joining…</p><form><fieldset class="lsq"></fieldset></form>'
)


async def teach(
    lecture: Lecture,
    client: Any,
    lesson_page: Callable,
    code_html: Callable,
    sockets: list,
    address: str,
    browser: bool,
) -> None:
    """`client` is nbclient's, and has run the lesson. `address` is empty if no phone can join.

    `lesson_page(head)` gives the lesson's page, and `code_html` the HTML of one code cell.
    """
    # Otherwise every refused request would be a line in the terminal.
    logging.getLogger("tornado").setLevel(logging.ERROR)
    phones = ClassServer(lecture, PHONE_PAGE)
    phones.add_sockets(sockets)
    invitation = address and (
        f'<img alt="QR code" src="{segno.make_qr(address).svg_data_uri(light="white")}">'
        f"<b>{escape(address.removeprefix('http://'))}</b><br>"
    )
    # Without lsqMount, the page's own script would mount the widgets with no Python.
    page = lesson_page(
        f"<script>lsqActivities = {script_data(list(lecture.activities))};"
        f"lsqCanJoin = {script_data(bool(address))}; lsqMount = () => {{}}</script>"
        f'<style>{_STYLE}</style><script type="module">{_PROJECTOR}</script>'
    )
    projector = Projector(phones, client, page, invitation, code_html)
    [own] = bind_sockets(0, "127.0.0.1")
    HTTPServer(projector).add_socket(own)

    # The terminal may be on the projector too, so it shows the token only as a last resort.
    plain = f"http://127.0.0.1:{own.getsockname()[1]}/"
    with_token = f"{plain}?token={projector.token}"
    is_opened = browser and await asyncio.to_thread(webbrowser.open, with_token)
    print(
        f"The projector's page is {plain if is_opened else with_token}\n"
        "When the lecture is over, press Ctrl+C here.",
        flush=True,
    )
    try:
        await asyncio.gather(projector.follow_python(), projector.follow_class())
    finally:
        print(lecture.save())
