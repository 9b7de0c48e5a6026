"""The kernel's copy of a student's work: a file for each widget, beside the notebook.

The browser keeps a copy too, which outlives a Binder server. This one is there so that Python
sees the work at once, even in "Run All", when cells run before any widget has been drawn.
"""

import hashlib
import json
import os
from collections import defaultdict
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from lsq_widgets.notebook.saving import write_atomically

Json = dict[str, Any]

FORMAT = 2
FOLDER = ".lsq_saved"

_keys_taken_by_run: defaultdict[str, set[str]] = defaultdict(set)


def notebook_path() -> Path | None:
    """Where the notebook was when its kernel started, if the editor says.

    A student's `os.chdir` cannot move it.
    """
    in_vs_code = getattr(get_ipython(), "user_ns", {}).get("__vsc_ipynb_file__")
    name = in_vs_code or os.environ.get("JPY_SESSION_NAME")
    return Path(name).absolute() if name else None


def running_cell() -> tuple[str, str]:
    """The id of the running cell, which is empty if the editor sends none, and that of this run."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    return request.get("metadata", {}).get("cellId", ""), request.get("header", {}).get(
        "msg_id", ""
    )


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def _read(path: Path) -> Json:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}


class SavedWork:
    """The file of one widget that the running cell makes.

    Its key is the cell's id, the kind of widget, and a number that counts such widgets in the cell.
    `content` is what the cell's code gave the widget. It only helps a widget to keep its number
    when another in the same cell is moved or deleted, and finds what was saved in format 1.
    """

    def __init__(self, kind: str, content: object) -> None:
        cell_id, run = running_cell()
        taken = _keys_taken_by_run[run]
        notebook = notebook_path()
        self._folder = (notebook.parent if notebook else Path.cwd()) / FOLDER

        def first_free(name: str) -> str:
            return next(key for number in count(1) if (key := f"{name}-{number}") not in taken)

        self._content_key = first_free(digest([cell_id, [f"{kind}.js", content]]))
        name = digest([cell_id, kind])
        own_keys = (
            path.stem
            for path in self._folder.glob(f"{name}-*")
            if path.stem not in taken and _read(path).get("content") == self._content_key
        )
        self._path = self._folder / f"{next(own_keys, first_free(name))}.json"
        taken |= {self._content_key, self._path.stem}
        self._last_seen: tuple[int, ...] = ()

    def in_browser(self) -> Json:
        """Where the browser keeps its copy."""
        # A Hub's users may share a browser. Binder invents a new user name at each launch.
        on_binder = os.environ.get("BINDER_REPO_URL")
        owner = on_binder or [os.environ.get("JUPYTERHUB_USER"), str(self._folder)]
        scope = os.environ.get("LSQ_SITE") or digest(owner)
        keys = {"key": self._path.stem, "format1Key": self._content_key}
        return {"scope": scope, "format": FORMAT, **keys}

    def _file_status(self) -> tuple[int, ...]:
        with suppress(OSError):
            status = self._path.stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
        return ()

    def read_if_changed(self) -> Json | None:
        """The work, if it has been written since this widget last read or wrote it."""
        before, self._last_seen = self._last_seen, self._file_status()
        return None if self._last_seen == before else _read(self._path).get("work")

    def read_format_1(self) -> Json | None:
        return _read(self._path.with_stem(self._content_key)).get("work")

    def write(self, work: Json) -> None:
        saved = {"format": FORMAT, "content": self._content_key, "work": work}
        # In a read-only folder the widget still works, on the browser's copy.
        with suppress(OSError):
            write_atomically(self._path, json.dumps(saved))
            self._last_seen = self._file_status()

    def erase_all(self, until: float | None) -> None:
        """Erase every widget's file, or those that have not changed since the time `until`."""
        for path in self._folder.glob("*"):
            time = str(_read(path).get("work", {}).get("stamp", 0)).partition("-")[0]
            if until is None or float(time) <= until:
                path.unlink(missing_ok=True)
