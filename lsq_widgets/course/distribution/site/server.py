"""`lsq serve`: gives a site that `lsq site` wrote to a whole class at once.

It has a thread for each connection, as an event loop on Windows stops at 512 sockets.
"""

import gzip
import io
import mimetypes
import socket
import sys
import threading
from functools import cache, partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO

from ...errors import CourseError

# Python's own list. The Windows registry can call JavaScript plain text, which stops the site.
_TYPES = mimetypes.MimeTypes().types_map[True]
_COMPRESSING = threading.Lock()


@cache
def _compressed(file: Path, _version: str) -> bytes:
    """A whole class shares this one copy."""
    return gzip.compress(file.read_bytes(), 6)


class SiteHandler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 120  # seconds, after which a phone that has left gives its thread back

    def send_head(self) -> BinaryIO | None:
        name = self.translate_path(self.path)
        file = Path(name, "index.html") if name.endswith("/") else Path(name)
        if not file.is_file() or "/." in f"/{file.relative_to(self.directory).as_posix()}":
            self.send_error(HTTPStatus.NOT_FOUND)
            return None
        version = f'W/"{file.stat().st_mtime_ns}"'
        is_cached = self.headers["If-None-Match"] == version
        self.send_response(HTTPStatus.NOT_MODIFIED if is_cached else HTTPStatus.OK)
        if "gzip" in self.headers.get("Accept-Encoding", ""):
            self.send_header("Content-Encoding", "gzip")
            with _COMPRESSING:
                content = _compressed(file, version)
        else:
            content = file.read_bytes()
        self.send_header("Content-Type", _TYPES.get(file.suffix, "application/octet-stream"))
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", version)
        self.end_headers()
        return None if is_cached else io.BytesIO(content)

    def log_message(self, *_: Any) -> None:
        """A class makes thousands of requests, which would bury the address."""


class SiteServer(ThreadingHTTPServer):
    request_queue_size = socket.SOMAXCONN
    # On Windows this would let a second server take the same port.
    allow_reuse_address = sys.platform != "win32"

    def handle_error(self, *request: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a phone has left
            super().handle_error(*request)


def allow_many_connections() -> None:
    """A Mac allows a program 256 open files, and each browser opens six connections."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(most, 10_000)), most))


def open_server(folder: Path, host: str, port: int) -> SiteServer:
    # Any other folder, such as the course itself, could hold solutions.
    if not (folder / "course.json").is_file():
        raise CourseError(f"{folder} does not hold a site. Write one with `lsq site DIR`.")
    allow_many_connections()
    try:
        return SiteServer((host, port), partial(SiteHandler, directory=str(folder.resolve())))
    except OSError as error:
        raise CourseError(
            f"Cannot serve at {host}, port {port}: {error.strerror}. Try another --host or --port."
        ) from error
