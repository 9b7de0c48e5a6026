"""IPython without a kernel: cells mean what they mean in a notebook, and start far sooner."""

import base64
import io
import subprocess
import sys
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Outputs:
    """What one cell shows, as text and PNG pictures only, up to `limit` characters."""

    def __init__(self, limit: int) -> None:
        self.room = limit
        self.has_warning = False
        self._items: list[tuple[str, list[str]]] = []

    @property
    def items(self) -> list[tuple[str, str]]:
        return [(kind, "".join(parts)) for kind, parts in self._items]

    def write(self, text: str) -> int:
        if self.room > 0:
            if not self._items or self._items[-1][0] != "text":
                self._items.append(("text", []))
            self._items[-1][1].append(text[: self.room])
        self.room -= len(text)
        return len(text)

    def show(self, data: dict[str, Any]) -> None:
        if picture := data.get("image/png"):
            text = base64.b64encode(picture).decode() if isinstance(picture, bytes) else picture
            self.room -= len(text)
            if self.room >= 0:
                self._items.append(("png", [text]))
        else:
            formats = ("text/markdown", "text/plain", "text/html")
            self.write(f"{next((data[name] for name in formats if name in data), '')}\n")


class _Stream(io.TextIOBase):
    """Writes to the running cell, even through a logger that an earlier cell made."""

    encoding = "utf-8"

    def __init__(self, is_stderr: bool) -> None:
        self._is_stderr = is_stderr

    def write(self, text: str) -> int:
        outputs = Shell.instance().outputs
        outputs.has_warning |= self._is_stderr and bool(text)
        return outputs.write(text)


def _leave_alone(*_: Any, **__: Any) -> None:
    """For what IPython would do to a window, or to a notebook's page. There is neither."""


class _ShowResult(DisplayHook):
    write_output_prompt = _leave_alone

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().outputs.show(format_dict)


class _ShowDisplay(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        Shell.instance().outputs.show(data)

    clear_output = _leave_alone


class Shell(InteractiveShell):
    """`shown_error` is set even where a magic, such as %run or %%capture, goes on after it."""

    outputs = Outputs(0)
    shown_error: BaseException | None = None
    custom_exceptions = ()

    def system(self, cmd: str) -> None:
        """`!cmd`. IPython's own version needs a terminal, which the sandbox has not."""
        command = self.var_expand(cmd, depth=1)
        try:
            code, text = subprocess.getstatusoutput(command, errors="replace")
        except OSError:
            # The cell goes on, as after a `!pip install` that fails. If marks are lost, it is held.
            code, text = 127, "No program can be started during marking."
            self.ev("__lsq_caught__(False)")
        self.user_ns["_exit_code"] = code
        if text:
            self.outputs.write(f"{text}\n")

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        """`%matplotlib widget` and the like draw pictures, as there is no window."""
        return super().enable_matplotlib("inline")

    def showtraceback(self, *_: Any, **__: Any) -> None:
        self.shown_error = self.shown_error or sys.exception()

    ask_exit = enable_gui = init_virtualenv = showsyntaxerror = set_custom_exc = _leave_alone


def start_shell() -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(
        config=config, displayhook_class=_ShowResult, display_pub_class=_ShowDisplay
    )
    sys.stdout, sys.stderr = _Stream(False), _Stream(True)
    return shell
