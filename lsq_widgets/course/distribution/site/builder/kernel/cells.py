"""Lets a cell that lacks a package say so and keep its picture, while the notebook runs on."""

import dis
import json
import sys
from html import escape
from types import CodeType
from typing import Any

from pyodide_kernel import ipython_shell as shell

from .packages import PUT_OFF, Fetcher


class Cells:
    """Making one hooks it into the kernel's shell, which exists only in the browser."""

    def __init__(self, host: Any) -> None:
        self._host, self._fetcher = host, Fetcher(host)
        self._run_statement = shell.run_code
        self._about: dict[str, Any] = {}
        self._lack = ""
        self._unset: dict[str, str] = {}  # names that a statement passed over would have set
        sys.meta_path.append(self._fetcher)
        shell.kernel.lite_transform_manager.cleanup_transforms.append(self.before)
        shell.run_code = self.run_statement
        shell.events.register("post_run_cell", self.after)

    async def before(self, lines: list[str]) -> list[str]:
        """Asks the page about this cell. The kernel's only step that can wait is this transform."""
        cell_id = shell.kernel.get_parent()["metadata"].get("cellId")
        self._about = json.loads(await self._host.beforeCell(cell_id))
        self._lack = ""
        return lines

    async def run_statement(self, code: CodeType, result: Any, *, async_: bool = False) -> bool:
        """IPython's `run_code`, which is true if the statement failed."""
        fetcher = self._fetcher
        names = [step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"]
        # As a lesson opens, its stored pictures will do, and no widget waits for Matplotlib.
        fetcher.puts_off_drawing = self._about["opening"] and self._about["pictures"] and not names
        fetcher.lack = ""
        failed = await self._run_statement(code, result, async_=async_)
        fetcher.puts_off_drawing = False

        error = result.error_in_exec
        lack = self._unset.get(error.name or "") if isinstance(error, NameError) else fetcher.lack
        # An error in showing a value is not in `result`, but the kernel notes every one.
        if not (lack and shell._last_traceback):
            return failed
        shell._last_traceback = result.error_in_exec = None
        self._lack = self._lack or lack
        for name in names:
            # Its value from an earlier cell would pass for this one's.
            shell.user_ns.pop(name, None)
            self._unset[name] = lack
        return False

    def after(self, _: object) -> None:
        if not self._lack:
            return
        pictures = self._about["pictures"]
        for picture in pictures:
            shell.display_pub.publish(picture["data"], picture["metadata"])
        words = self._lack
        if pictures and words != PUT_OFF:
            words += " The picture is a stored one."
        html = f'<p class="lsq-site-skipped">{escape(words)}</p>'
        shell.display_pub.publish({"text/plain": words, "text/html": html}, {})
