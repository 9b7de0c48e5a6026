"""The marking server. It reads what was graded, and runs no student's code."""

import asyncio
import errno
import mimetypes
import socket
import webbrowser
from contextlib import suppress
from ipaddress import ip_address
from threading import Thread

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application

from ...model import MB, GradingError
from ..terminal import say
from .access import Access
from .handlers import ROUTES
from .pages import SCRIPTS
from .state import Marking

_PORTS_TRIED = 20


def application(marking: Marking, access: Access) -> Application:
    # The registry of Windows can call scripts plain text, which a browser refuses to run.
    mimetypes.add_type("text/javascript", ".js")
    return Application(
        ROUTES,
        marking=marking,
        access=access,
        static_path=SCRIPTS,
        xsrf_cookies=True,
        xsrf_cookie_name=f"{access.cookie}-xsrf",
        log_function=lambda _: None,  # a log of addresses would hold the token
    )


def serve(marking: Marking, host: str, port: int, open_browser: bool) -> None:
    """Runs until Ctrl+C. If `port` is taken, the next free one serves."""
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve(marking, host, port, open_browser))


async def _serve(marking: Marking, host: str, port: int, open_browser: bool) -> None:
    sockets = listen(host, port)
    host, port = sockets[0].getsockname()[:2]
    access = Access(port)
    server = HTTPServer(application(marking, access), max_body_size=MB)
    server.add_sockets(sockets)
    listening = ip_address(host)
    if listening.is_unspecified:
        host = "::1" if listening.version == 6 else "127.0.0.1"
    origin = f"http://[{host}]:{port}" if listening.version == 6 else f"http://{host}:{port}"
    say(f"Mark {marking.ledger.assignment.name} at\n  {origin}/?token={access.token}")
    if not listening.is_loopback:
        say("Other computers can reach this port, unencrypted: see docs/marking.md.")
    say("Each mark is saved as you give it. When you have finished, press Ctrl+C here.")
    if open_browser:
        address = f"{origin}/?token={access.single_use_token}"
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
    try:
        await asyncio.Event().wait()
    finally:
        server.stop()


def listen(host: str, port: int) -> list[socket.socket]:
    for candidate in range(port, min(port + _PORTS_TRIED, 2**16)):
        try:
            return bind_sockets(candidate, host)
        except OSError as error:
            # Windows keeps some ports for itself, and refuses them with EACCES.
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise GradingError(f"Cannot listen on {host}, port {candidate}: {error}") from None
    raise GradingError(f"Ports {port} to {candidate} are all in use. Choose another with --port.")
