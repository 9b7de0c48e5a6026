"""Fetches a large package at the moment that something imports it."""

import importlib
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

# By module: its package in Pyodide, and its name for a student.
ON_DEMAND = {
    "PIL": ("pillow", "Pillow"),
    "charset_normalizer": ("charset-normalizer", "charset-normalizer"),
    "dateutil": ("python-dateutil", "dateutil"),
    "matplotlib": ("matplotlib", "Matplotlib"),
    "python_calamine": ("python-calamine", "python-calamine"),
    "scipy": ("scipy", "SciPy"),
    "uncertainties": ("uncertainties", "uncertainties"),
}
PUT_OFF = "A stored picture. Run this cell to draw it afresh."


class Fetcher:
    """The last of Python's import finders. `lack` tells a student why the latest import failed."""

    def __init__(self, host: Any) -> None:
        self._host = host
        self.puts_off_drawing = False
        self.lack = ""

    def find_spec(self, module: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if module not in ON_DEMAND:
            return None
        package, name = ON_DEMAND[module]
        if not self._host.has(package):
            self.lack = f"This cell needs {name}, which this site does not have."
        elif module == "matplotlib" and self.puts_off_drawing:
            self.lack = PUT_OFF
        elif not self._host.install(package, name):
            self.lack = (
                f"This cell needs {name}, which could not be fetched. Check your connection."
            )
        else:
            importlib.invalidate_caches()
            return PathFinder.find_spec(module)
        return None
