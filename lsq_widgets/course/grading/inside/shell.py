"""IPython without a kernel: cells mean what they mean in a notebook, and start far sooner."""

import base64
import io
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config


class Outputs(io.TextIOBase):
    """What one cell shows, as text and PNG pictures only, up to `limit` characters."""

    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.room = limit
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


class _ShowResult(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        Shell.instance().outputs.show(format_dict)


class _ShowDisplay(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        Shell.instance().outputs.show(data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class Shell(InteractiveShell):
    outputs = Outputs(0)
    custom_exceptions = ()

    @classmethod
    def start(cls) -> "Shell":
        config = Config({"HistoryManager": {"enabled": False}})
        return cls.instance(
            config=config, displayhook_class=_ShowResult, display_pub_class=_ShowDisplay
        )

    @contextmanager
    def capturing(self, limit: int) -> Iterator[Outputs]:
        self.outputs = outputs = Outputs(limit)
        with redirect_stdout(outputs), redirect_stderr(outputs):
            yield outputs

    def system(self, cmd: str) -> None:
        """`!cmd`. IPython's own version needs a terminal, which the sandbox has not."""
        command = self.var_expand(cmd, depth=1)
        with subprocess.Popen(
            command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace"
        ) as process:
            while process.stdout and (text := process.stdout.read(4096)):
                self.outputs.write(text)
        self.user_ns["_exit_code"] = process.returncode

    def _leave_alone(self, *_: Any, **__: Any) -> None:
        """There is no window to open or close, and errors are read from each cell's result."""

    ask_exit = enable_gui = init_virtualenv = _leave_alone
    showtraceback = showsyntaxerror = set_custom_exc = _leave_alone
