"""Fetches a large package at the moment that something imports it."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Lack:
    """A package that an import did not get. With no `reason`, it was only put off."""

    name: str
    reason: str = ""


class Fetcher:
    """The last of Python's import finders. `lack` tells of the latest import that it let fail."""

    def __init__(self, host: Any) -> None:
        self._host = host
        self.put_off: Sequence[str] = ()
        self.lack: Lack | None = None

    def find_spec(self, module: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if module not in ON_DEMAND:
            return None
        package, name = ON_DEMAND[module]
        if not self._host.has(package):
            self.lack = Lack(name, "which this site does not have")
        elif module in self.put_off:
            self.lack = Lack(name)
        elif not self._host.install(package, name):
            self.lack = Lack(name, "which could not be fetched. Check your connection")
        else:
            importlib.invalidate_caches()
            return PathFinder.find_spec(module)
        return None
