"""A Jupyter server extension, for two things that only the server can do as a notebook opens.

A saved widget output points into the kernel that made it. Once that kernel is gone, Jupyter
shows "model not found" instead of the picture stored beside the pointer. Dropping dead pointers
as the notebook opens, and not as it is saved, keeps live widgets live across a page reload.

The other is to put an uploaded homework where the course's links look for it: see `uploads`.
"""

import os
from collections.abc import Collection
from contextlib import suppress
from inspect import iscoroutinefunction
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from .uploads import take_up_upload

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# The key under which an output of the lesson page holds its widget's state.
STATE = "lsq_state"
KERNEL_PID = "lsq_kernel_pid"
KERNEL_FILE = "lsq_kernel_file"


def this_kernel() -> dict[str, Any]:
    """An output's mark. A restart changes only the pid, and a new Binder maybe only the file."""
    application = getattr(getattr(get_ipython(), "kernel", None), "parent", None)
    connection_file = Path(getattr(application, "connection_file", ""))
    return {KERNEL_PID: os.getpid(), KERNEL_FILE: connection_file.name}


def drop_dead_views(notebook: dict[str, Any], pids: Collection[int] = (), file: str = "") -> None:
    """Leave only the picture of each of our widgets, unless the kernel described here made it."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            mark = output.get("metadata", {})
            is_live = mark.get(KERNEL_PID) in pids and mark.get(KERNEL_FILE) == file
            if KERNEL_PID in mark and not is_live:
                output["data"].pop(WIDGET_VIEW, None)
                del mark[KERNEL_PID]
                mark.pop(KERNEL_FILE, None)


def pids_under(launcher: int | None) -> list[int]:
    """On Windows, and under `conda run` or `uv run`, the kernel is a child of what was launched."""
    import psutil

    if launcher:
        with suppress(psutil.Error):
            children = psutil.Process(launcher).children(recursive=True)
            return [launcher, *(child.pid for child in children)]
    return []


async def _running_kernel(server: Any, path: str) -> tuple[list[int], str]:
    for session in await server.session_manager.list_sessions():
        if session["path"] == path:
            kernel = server.kernel_manager.get_kernel(session["kernel"]["id"])
            launcher = getattr(kernel.provisioner, "pid", None)
            return pids_under(launcher), Path(kernel.connection_file).name
    return [], ""


def _load_jupyter_server_extension(server: Any) -> None:
    # Jupyter has hooks for saving a file but none for opening one.
    read = server.contents_manager.get

    async def reopen(path: str, *args: Any, **kwargs: Any) -> dict[str, Any]:
        model = await read(path, *args, **kwargs)
        if model["type"] == "notebook" and model["content"]:
            if take_up_upload(Path(server.root_dir), model["path"]):
                model = await read(path, *args, **kwargs)
            drop_dead_views(model["content"], *await _running_kernel(server, model["path"]))
        return model

    # A synchronous manager calls its own `get` and could not wait for ours.
    if iscoroutinefunction(read):
        server.contents_manager.get = reopen


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
