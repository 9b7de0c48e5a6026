"""Who may see the marking pages: whoever has opened the address that `lsq mark` printed."""

import secrets
from typing import Any, NoReturn

from tornado.web import Finish, RequestHandler

from ...model import GradingError

_TOLD_TO_MARKER = (GradingError, OSError)
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class Access:
    """The browser is started with the single-use token: other users can read a command line."""

    def __init__(self, port: int) -> None:
        self.cookie = f"lsq-mark-{port}"  # browsers share cookies between ports
        self.token = secrets.token_hex(24)
        self.single_use_token = secrets.token_hex(24)

    def admits(self, token: str) -> bool:
        if secrets.compare_digest(token.encode(), self.single_use_token.encode()):
            self.single_use_token = secrets.token_hex(24)
            return True
        return secrets.compare_digest(token.encode(), self.token.encode())


class Guarded(RequestHandler):
    def set_default_headers(self) -> None:
        self.set_header("Content-Security-Policy", _POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Referrer-Policy", "no-referrer")
        self.set_header("Cache-Control", "no-store")

    def prepare(self) -> None:
        access: Access = self.settings["access"]
        if self.request.path == "/" and access.admits(self.get_query_argument("token", "")):
            self.set_cookie(access.cookie, access.token, httponly=True, samesite="Lax")
            self.redirect("/")
            raise Finish
        if not access.admits(self.get_cookie(access.cookie) or ""):
            self.refuse(403, "Open the address that lsq mark printed when it last started.")

    def refuse(self, status: int, reason: str) -> NoReturn:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        raise Finish(reason)

    def log_exception(self, kind: Any, error: Any, trace: Any) -> None:
        if not isinstance(error, _TOLD_TO_MARKER):
            super().log_exception(kind, error, trace)

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details["exc_info"][1]
        reason = (
            f"The server could not do that (error {status_code}). "
            "Reload the page, or see the terminal of lsq mark."
        )
        if isinstance(error, _TOLD_TO_MARKER):
            self.set_status(422)
            reason = str(error)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(reason)
