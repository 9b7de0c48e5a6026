"""The widgets that a notebook has on show, so that Python can reach one that was given no name."""

from typing import Generic, TypeVar

from IPython.core.getipython import get_ipython

Widget = TypeVar("Widget")


class Shelf(Generic[Widget]):
    def __init__(self) -> None:
        self._by_cell: dict[str, tuple[str, list[Widget]]] = {}

    def put(self, widget: Widget) -> None:
        """Running a cell again replaces what it showed before, in the same position."""
        kernel = getattr(get_ipython(), "kernel", None)
        request = kernel.get_parent() if kernel else {}
        run = request.get("header", {}).get("msg_id", "")
        cell = request.get("metadata", {}).get("cellId") or run
        earlier_run, widgets = self._by_cell.get(cell, (run, []))
        self._by_cell[cell] = (run, [*(widgets if earlier_run == run else []), widget])

    def shown(self) -> list[Widget]:
        every = [widget for _, widgets in self._by_cell.values() for widget in widgets]
        return list(dict.fromkeys(every))
