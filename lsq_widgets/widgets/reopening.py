"""A Jupyter server extension: a reopened notebook shows a picture where a widget has died.

A saved widget output points into the kernel that made it. Once that kernel is gone, Jupyter
shows "model not found" instead of the picture stored beside the pointer. Dropping dead pointers
as the notebook opens, and not as it is saved, keeps live widgets live across a page reload.
"""

from inspect import iscoroutinefunction
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
KERNEL_PID = "lsq_kernel_pid"


def drop_dead_views(notebook: dict[str, Any], live_pid: int | None = None) -> None:
    """Leave only the picture of each of our widgets that the kernel `live_pid` did not make."""
    for cell in notebook.get("cells", []):
        for output in cell.get("outputs", []):
            metadata = output.get("metadata", {})
            if KERNEL_PID in metadata and metadata[KERNEL_PID] != live_pid:
                output["data"].pop(WIDGET_VIEW, None)
                del metadata[KERNEL_PID]


async def _kernel_pid(server: Any, path: str) -> int | None:
    for session in await server.session_manager.list_sessions():
        if session["path"] == path:
            kernel = server.kernel_manager.get_kernel(session["kernel"]["id"])
            return getattr(kernel.provisioner, "pid", None)
    return None


def _load_jupyter_server_extension(server: Any) -> None:
    # Jupyter has hooks for saving a file but none for opening one.
    read = server.contents_manager.get

    async def read_without_dead_views(path: str, *args: Any, **kwargs: Any) -> dict[str, Any]:
        model = await read(path, *args, **kwargs)
        if model["type"] == "notebook" and model["content"]:
            drop_dead_views(model["content"], await _kernel_pid(server, model["path"]))
        return model

    # A synchronous manager calls its own `get` and could not wait for ours.
    if iscoroutinefunction(read):
        server.contents_manager.get = read_without_dead_views


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
