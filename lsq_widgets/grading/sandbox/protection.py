"""What a student's code may see, and the command that starts it with no more than that."""

import json
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import lsq_widgets
from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError
from .channel import Message

PROTECTIONS = {
    "bubblewrap": "bubblewrap. Students' code has no network and sees none of your files",
    "landlock": "Landlock. Students' code has no network and can read none of your files",
    "portable": "portable (Pyodide in Deno). Students' code has no network and sees none of your "
    "files.\nIt runs Python 3.14 with Pyodide's packages, is several times slower, and cannot "
    "start threads or programs. Work that loses marks by that is held (docs/sandbox.md)",
    "none": "NONE. Students' code can read and change your files and use the network",
}
_NO_SANDBOX = """\
This computer has no sandbox of its own, and the package deno, which the portable sandbox needs,
is not installed. Nothing was graded. Try: pip install deno
If there is none for this computer and you trust every notebook, add --no-sandbox."""
PYTHON_SETTINGS = {
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "NBGRADER_EXECUTION": "autograde",
}

_PACKAGE = Path(lsq_widgets.__file__).resolve().parent
_WITHHELD = shutil.ignore_patterns("course", "grading", "lms", "subjects")
_PROGRAMS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec")
_SETTINGS = ("alternatives", "fonts", "ld.so.cache", "localtime", "mime.types")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_MACHINE_FACTS = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat")
# As process 1 of its namespace, the template is out of reach of its forks' signals.
_BUBBLEWRAP = ("--unshare-all", "--as-pid-1", "--die-with-parent", "--cap-drop", "ALL")
_BUBBLEWRAP_MOUNTS = ("--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev")


def choose_protection(wanted: bool, portable: bool = False) -> str:
    if not wanted:
        if portable:
            raise GradingError(
                "--no-sandbox cannot go with --portable or --pyodide. Give only one."
            )
        return "none"
    if not portable and (protections := available_protections()):
        return protections[0]
    if find_spec("deno"):
        return "portable"
    raise GradingError(_NO_SANDBOX)


def available_protections() -> list[str]:
    """The native sandboxes that work here, best first."""
    if sys.platform != "linux":
        return []
    from .inside.confine import landlock_abi
    from .inside.seccomp import MACHINES

    found = []
    if os.uname().machine in MACHINES and (bwrap := shutil.which("bwrap")):
        trial = [bwrap, *_BUBBLEWRAP, "--ro-bind", "/", "/", *_BUBBLEWRAP_MOUNTS, "true"]
        if subprocess.run(trial, capture_output=True, check=False).returncode == 0:
            found.append("bubblewrap")
    return [*found, "landlock"] if landlock_abi() else found


class Sandbox:
    """Lays out the students' edition of the package in `scratch`, and lists what Python needs.

    `shown` can be read, apart from the `hidden` folders inside it.
    """

    forks = sys.platform == "linux"

    def __init__(self, protection: str, scratch: Path, private: Iterable[Path] = ()) -> None:
        self.protection, self.scratch = protection, scratch
        library = copy_library(scratch)
        pythons = {Path(sys.prefix), Path(sys.base_prefix)}
        roots = [Path("/"), Path("/usr"), Path("/usr/local"), *sorted(pythons)]
        shown = [
            *(root / part for root in roots for part in _PROGRAMS),
            *(Path("/etc", part) for part in _SETTINGS),
            *(Path("/usr/share", part) for part in ("fonts", "fontconfig", "zoneinfo", "locale")),
            Path(sys.prefix, "pyvenv.cfg"),
            *package_folders(),
        ]
        shown = [path for path in dict.fromkeys(shown) if path.exists()]
        shown = [path for path in shown if not set(path.parents).intersection(shown)]
        editions = ("lsq_widgets", "python*/*-packages/lsq_widgets")
        secrets = {
            *(path.resolve() for path in (*private, Path.home(), _PACKAGE)),
            *(path.resolve() for root in shown for name in editions for path in root.glob(name)),
        }
        # Under every name by which it is shown: a venv's lib64 is a link to its lib.
        self.hidden = [
            root / secret.relative_to(root.resolve())
            for root in shown
            for secret in secrets
            if secret.is_dir() and secret.is_relative_to(root.resolve())
        ]
        self.shown = [*shown, library]

    def command(self, home: Path, settings: dict[str, Any]) -> list[str | Path]:
        """The command that runs lsq_inside, able to write in `home` alone."""
        settings = {**settings, "sandbox": self.protection}
        prefix: list[str | Path] = []
        if self.protection == "landlock":
            settings["rules"] = [
                *self._landlock_rules(self.shown),
                *(("read", path) for path in _MACHINE_FACTS),
                *(("write", path) for path in (home, *_DEVICES)),
            ]
        elif self.protection == "bubblewrap":
            prefix = [shutil.which("bwrap") or "bwrap", *_BUBBLEWRAP, *_BUBBLEWRAP_MOUNTS]
            for shown in self.shown:
                prefix += ["--ro-bind", shown, shown]
            for hidden in sorted(self.hidden, reverse=True):
                prefix += ["--tmpfs", hidden, "--remount-ro", hidden]
            prefix += ["--bind", home, home, "--remount-ro", "/"]
        return [
            *prefix,
            sys.executable,
            "-P",
            "-m",
            "lsq_inside",
            json.dumps(settings, default=str),
        ]

    def environment(self, home: Path) -> dict[str, str]:
        """Built from nothing, so that no token of the instructor's gets in."""
        kept = ("SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT", "LD_LIBRARY_PATH")
        return {
            **{name: os.environ[name] for name in kept if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(home)),
            **{f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")},
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "PYTHONPATH": str(self.scratch / "library"),
            "PYTHONUSERBASE": site.getuserbase(),
            "IPYTHONDIR": str(home / ".ipython"),
            "MPLCONFIGDIR": str(home / ".matplotlib"),
            "PIP_NO_INDEX": "1",
            **PYTHON_SETTINGS,
        }

    def hand_over(self, home: Path, files: Mapping[str, bytes]) -> Message:
        """Write a student's files. Gives the first message to their Python."""
        work = home / "homework"
        work.mkdir()
        for name, content in files.items():
            if work in (path := (work / name).resolve()).parents:
                with suppress(OSError):  # A student's file may have a name that cannot be used.
                    write_atomically(path, content)
        return {}

    def _landlock_rules(self, paths: Iterable[Path]) -> Iterator[tuple[str, Path]]:
        """Landlock can only allow, so a hidden folder is left out by allowing all around it."""
        for path in paths:
            if not any(hidden.is_relative_to(path) for hidden in self.hidden):
                yield "read", path
            elif path not in self.hidden:
                yield "list", path
                # A rule on a link would open whatever it points to.
                yield from self._landlock_rules(p for p in path.iterdir() if not p.is_symlink())


def copy_library(scratch: Path) -> Path:
    """A copy, because the real package knows the answers, and may lie beside the solutions."""
    library = scratch / "library"
    shutil.copytree(_PACKAGE, library / "lsq_widgets", ignore=_WITHHELD)
    shutil.copytree(Path(__file__).with_name("inside"), library / "lsq_inside")
    return library


def package_folders() -> list[Path]:
    own = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    return [Path(folder) for folder in (*site.getsitepackages(), *own)]
