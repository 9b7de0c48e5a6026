"""The kernel's copy of a student's work: a file for each widget, beside the notebook.

The browser keeps a copy too, which outlives a Binder server. This one is there so that Python
sees the work at once, even in "Run All", when cells run before any widget has been drawn.
"""

import hashlib
import json
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from lsq_widgets.notebook.saving import write_atomically

FORMAT = 1
FOLDER = ".lsq_saved"

_made_by_request: Counter[tuple[str, str]] = Counter()


def notebook_path() -> Path | None:
    """Where the notebook was when its kernel started, if the editor says.

    A student's `os.chdir` cannot move it.
    """
    in_vs_code = getattr(get_ipython(), "user_ns", {}).get("__vsc_ipynb_file__")
    name = in_vs_code or os.environ.get("JPY_SESSION_NAME")
    return Path(name).absolute() if name else None


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


def _work_in(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())["work"]
    except (OSError, ValueError, KeyError):
        return {}


class Place:
    """Where one widget's work is kept."""

    def __init__(self, folder: Path, key: str) -> None:
        self.folder, self.key = folder, key
        self.path = folder / f"{key}.json"
        self._last_seen: tuple[int, ...] = ()

    def in_browser(self) -> dict[str, Any]:
        # A Hub's users may share a browser. Binder invents a new user name at each launch.
        on_binder = os.environ.get("BINDER_REPO_URL")
        owner = on_binder or [os.environ.get("JUPYTERHUB_USER"), str(self.folder)]
        scope = os.environ.get("LSQ_SITE") or _digest(owner)
        return {"scope": scope, "key": self.key, "format": FORMAT}

    def _fingerprint(self) -> tuple[int, ...]:
        with suppress(OSError):
            status = self.path.stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
        return ()

    def news(self) -> dict[str, Any]:
        """The work, if it has been written since this widget last read or wrote it."""
        before, self._last_seen = self._last_seen, self._fingerprint()
        return {} if self._last_seen == before else _work_in(self.path)

    def write(self, work: dict[str, Any]) -> None:
        # In a read-only folder the widget still works, on the browser's copy.
        with suppress(OSError):
            write_atomically(self.path, json.dumps({"format": FORMAT, "work": work}))
            self._last_seen = self._fingerprint()

    def erase_all(self, until: float | None = None) -> None:
        """Erase every widget's file, or those that have not changed since the stamp `until`."""
        for path in self.folder.glob("*"):
            if until is None or _work_in(path).get("stamp", 0) <= until:
                path.unlink(missing_ok=True)


def place_for(identity: object) -> Place | None:
    """The place of a widget made by the running cell, or None when no person is running it.

    The cell's id keeps two like widgets apart. The identity, which holds the starting data,
    makes a cell whose data were edited show the new data.
    """
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    cell_id = request.get("metadata", {}).get("cellId")
    if not cell_id:
        return None
    name = _digest([cell_id, identity])
    twins = (request["header"]["msg_id"], name)
    _made_by_request[twins] += 1
    notebook = notebook_path()
    folder = notebook.parent if notebook else Path.cwd()
    return Place(folder / FOLDER, f"{name}-{_made_by_request[twins]}")
