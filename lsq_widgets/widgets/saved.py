"""The kernel's copy of a student's work: a file for each widget, beside the notebook.

The browser keeps a copy too, which outlives a Binder server. This one is there so that Python
sees the work at once, even in "Run All", when cells run before any widget has been drawn.
"""

import hashlib
import json
import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

FORMAT = 1
FOLDER = ".lsq_saved"

_made_by_request: Counter[tuple[str, str]] = Counter()


def notebook_path() -> Path:
    """Where the notebook was when its kernel started. A student's `os.chdir` cannot move it."""
    return Path(os.environ.get("JPY_SESSION_NAME", "notebook.ipynb")).absolute()


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:20]


@dataclass(frozen=True)
class Place:
    """Where one widget's work is kept."""

    folder: Path
    key: str

    @property
    def path(self) -> Path:
        return self.folder / f"{self.key}.json"

    def in_browser(self) -> dict[str, Any]:
        # A Hub's users may share a browser. Binder invents a new user name at each launch.
        on_binder = os.environ.get("BINDER_REPO_URL")
        owner = on_binder or [os.environ.get("JUPYTERHUB_USER"), str(self.folder)]
        return {"scope": _digest(owner), "key": self.key, "format": FORMAT}

    def read(self) -> dict[str, Any]:
        try:
            return json.loads(self.path.read_bytes())["work"]
        except (OSError, ValueError, KeyError):
            return {}

    def write(self, work: dict[str, Any]) -> None:
        # In a read-only folder the widget still works, on the browser's copy.
        with suppress(OSError):
            self.folder.mkdir(exist_ok=True)
            draft = self.path.with_suffix(".part")
            draft.write_text(json.dumps({"format": FORMAT, "work": work}), encoding="utf-8")
            draft.replace(self.path)

    def erase_all(self) -> None:
        for path in self.folder.glob("*.json"):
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
    return Place(notebook_path().parent / FOLDER, f"{name}-{_made_by_request[twins]}")
