"""Lets a cell that lacks a package say so and keep its picture, while the notebook runs on."""

import dis
import json
import sys
from types import CodeType
from typing import Any

import numpy as np
from IPython.display import display_html
from pyodide.code import find_imports
from pyodide_js import loadPackagesFromImports
from pyodide_kernel import ipython_shell as shell
from pyodide_kernel import kernel

from .packages import ON_DEMAND


class Cells:
    """Making one hooks it into the kernel's shell, which exists only in the browser."""

    def __init__(self, host: Any) -> None:
        self._host = host
        self._run_statement = shell.run_code
        self._opening = False  # whether the page, and not the student, is running the cell
        self._pictures: list[Any] = []  # those that are stored with it
        self._missing: list[str] = []  # the modules that it has lacked
        self._skipped = False  # whether a statement of it was skipped for that reason
        self._unset: dict[str, str] = {}  # by name, the module that its statement lacked
        sys.meta_path.append(self)
        kernel._load_packages_from_imports = self.before
        shell.run_code = self.run_statement
        shell.events.register("post_run_cell", self.after)

    def find_spec(self, module: str, *_: Any) -> None:
        """As the last of Python's import finders, this hears of each module that was not found."""
        if module in ON_DEMAND:
            self._missing.append(module)
            if not self._opening:
                self._host.download(ON_DEMAND[module][0])

    async def before(self, code: str) -> None:
        """Takes the place of the kernel's step that downloads what a cell imports."""
        cell_id = shell.kernel.get_parent()["metadata"].get("cellId")
        self._opening, self._pictures = json.loads(await self._host.beforeCell(cell_id))
        self._missing, self._skipped = [], False
        for module in find_imports(code):
            if not (self._opening and module.partition(".")[0] in ON_DEMAND):
                await loadPackagesFromImports(f"import {module}")

    async def run_statement(self, code: CodeType, result: Any, *, async_: bool = False) -> bool:
        """IPython's `run_code`, which is true if the statement failed."""
        names = [step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"]
        missing_before = len(self._missing)
        failed = await self._run_statement(code, result, async_=async_)
        error = result.error_in_exec
        if isinstance(error, NameError) and error.name in self._unset:
            self.find_spec(self._unset[error.name])
        # An error in showing a value is not in `result`, but the kernel notes every one.
        if len(self._missing) == missing_before or not shell._last_traceback:
            for name in names:
                _warn_of_overflow(name, shell.user_ns.get(name))
            return failed
        shell._last_traceback = result.error_in_exec = None
        self._skipped = True
        for name in names:
            # Its value from an earlier cell would pass for this one's.
            shell.user_ns.pop(name, None)
            self._unset[name] = self._missing[-1]
        return False

    def after(self, _: object) -> None:
        opening, self._opening = self._opening, False
        if not self._missing:
            return
        package, name = ON_DEMAND[self._missing[0]]
        words = f"This cell needs {name}. It will run again after the download."
        if not self._host.has(package):
            words = f"This cell needs {name}, which this site does not have."
        elif opening:
            words = f"This cell needs {name}. Press Run to download it."
        if self._skipped and self._pictures:
            words += " The picture is a stored one."
            for picture in self._pictures:
                shell.display_pub.publish(picture["data"], picture["metadata"])
        display_html(f'<p class="lsq-site-skipped">{words}</p>', raw=True)


def _warn_of_overflow(name: str, value: object) -> None:
    """Here NumPy's integers have 32 bits. Least squares multiplies sums, such as n·Σx²."""
    if not (isinstance(value, np.ndarray) and value.dtype == np.int32):
        return
    if value.size * np.square(value, dtype=float).sum() >= 2**31:
        print(
            f"Take care: {name} holds large whole numbers. In a browser, NumPy gives wrong "
            "products for those. Make it with dtype=float: np.array([1, 2, 3], dtype=float)."
        )
