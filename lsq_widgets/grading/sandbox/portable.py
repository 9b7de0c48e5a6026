"""The sandbox for any system: Pyodide, which is Python in WebAssembly, in a Deno with no rights."""

import json
import os
import shutil
import socket
import subprocess
from base64 import b64encode
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError, digest
from .channel import Message
from .protection import PYTHON_SETTINGS, copy_library

# Without --no-npm, an import of "npm:..." would use the network in spite of --deny-net.
_GUARDS = (
    "--no-prompt --no-config --no-lock --no-remote --no-npm --cached-only --deny-write --deny-net "
    "--deny-import --deny-env --deny-run --deny-ffi --deny-sys"
)
# Optimising Python's WebAssembly takes longer than an ordinary notebook runs.
_V8_FLAGS = "--liftoff-only,--max-old-space-size=256"
_PAGES_IN_A_MB, _MOST_MB = 16, 4096
_INSIDE = {"HOME": "/home/student", "PYTHONPATH": "/lib/python3.14/site-packages"}


class PortableSandbox:
    """Lays out Pyodide and the image that each student starts from, and tests the guards.

    `pyodide` is a folder to use in place of the download.
    """

    protection, forks = "portable", False

    def __init__(self, scratch: Path, pyodide: Path | None) -> None:
        # These imports take time, and the workers never need them.
        from deno import find_deno_bin

        from lsq_widgets.notebook.wheels import wheels_with

        from .pyodide import CACHE, pyodide_files

        self.scratch, self._folder, self._deno = scratch, scratch / "pyodide", find_deno_bin()
        library = copy_library(scratch)
        paths = (path for path in library.rglob("*") if path.is_file() and path.suffix != ".pyc")
        ours = {path.relative_to(library).as_posix(): path.read_bytes() for path in paths}
        files = pyodide_files(pyodide) | wheels_with("lsq", ours)
        files["host.js"] = Path(__file__).with_name("host.js").read_bytes()
        self._folder.mkdir()
        for name, content in files.items():
            (self._folder / name).write_bytes(content)
        image, kept = self._folder / "image", CACHE / f"{digest(*files.values())}.image"
        try:
            shutil.copyfile(kept, image)
        except OSError:
            print("Preparing the sandbox. This can take a minute, and is kept for next time.")
            image.write_bytes(self._run(archives=list(files)))
            with suppress(OSError):  # Grading can do without the cache.
                for older in CACHE.glob("*.image"):
                    older.unlink()
                write_atomically(kept, image.read_bytes())
        self._test_guards()

    def command(self, home: Path, settings: dict[str, Any]) -> list[str | Path]:
        """It may read Pyodide's folder, until host.js has loaded it."""
        pages = _PAGES_IN_A_MB * min(settings.get("memory_mb", _MOST_MB), _MOST_MB)
        return [
            self._deno,
            "run",
            *_GUARDS.split(),
            # A relative path, as Deno would split a full one at any comma in the user's name.
            f"--allow-read={os.path.relpath(self._folder, home)}",
            f"--v8-flags={_V8_FLAGS},--wasm-max-mem-pages={pages}",
            self._folder / "host.js",
            json.dumps(settings | {"environment": PYTHON_SETTINGS | _INSIDE}),
        ]

    def environment(self, home: Path) -> dict[str, str]:
        """Deno's web storage ignores --deny-write, but cannot work if its folder is a file."""
        return {
            "DENO_DIR": str(self._folder / "host.js"),
            "DENO_NO_UPDATE_CHECK": "1",
            "NO_COLOR": "1",
            "SYSTEMROOT": os.environ.get("SYSTEMROOT", ""),  # Windows needs it to start a program.
        }

    def hand_over(self, home: Path, files: Mapping[str, bytes]) -> Message:
        """The files go through the pipe, so this computer's rules for names do not matter."""
        return {name: b64encode(content).decode() for name, content in files.items()}

    def _test_guards(self) -> None:
        """The file is in the one folder that Deno could read, so this tests the revoking too."""
        (self._folder / "private.txt").touch()
        with socket.create_server(("127.0.0.1", 0)) as server:
            allowed = self._run(port_to_try=server.getsockname()[1])
        if allowed:
            raise GradingError(
                "The sandbox failed its own test on this computer: students' code could\n"
                f"{allowed.decode()}Nothing was graded. "
                "Install lsq again, with the version of deno in its constraints.txt."
            )

    def _run(self, **settings: Any) -> bytes:
        done = subprocess.run(
            self.command(self.scratch, settings),
            capture_output=True,
            cwd=self.scratch,
            env=self.environment(self.scratch),
        )
        if done.returncode:
            raise GradingError(
                "The sandbox did not start, so nothing was graded. If this happens again, delete "
                "the cache that docs/sandbox.md names. Deno said:\n"
                + done.stderr.decode(errors="replace").strip()[-900:]
            )
        return done.stdout
