"""Pyodide's files: fetched on first use or taken from a folder, and checked every time."""

import hashlib
import json
from collections.abc import Mapping, Set
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path
from rich.progress import BarColumn, DownloadColumn, Progress

from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError

VERSION = "314.0.8"
ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full"
# SHA-256, from the npm package of this version. The lock file has the hash of every other file.
CORE = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
LOCK = "pyodide-lock.json"
LOCK_HASH = "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010"
# What the sandbox and the students' edition of this package use.
_ALWAYS = (
    "charset-normalizer ipython matplotlib numpy python-calamine python-dateutil scipy "
    "typing-extensions uncertainties"
)
_GET_A_FOLDER = (
    f"unpack pyodide-{VERSION}.tar.bz2 from https://github.com/pyodide/pyodide/releases, "
    "and add --pyodide FOLDER"
)


def cache_folder() -> Path:
    return user_cache_path("lsq-widgets", appauthor=False) / f"pyodide-{VERSION}"


def pyodide_files(folder: Path | None, imported: Set[str]) -> dict[str, bytes]:
    """The core, and the packages. A `folder` is the user's own, and so is its lock file.

    A module in `imported` is included if it is installed here too, as in the native sandbox.
    """
    lock = _read(folder, LOCK) if folder else _checked(None, {LOCK: LOCK_HASH})[LOCK]
    try:
        packages = json.loads(lock)["packages"]
        names = _ALWAYS.split()
        for name, package in packages.items():
            if any(map(find_spec, imported.intersection(package["imports"]))):
                names.append(name)
        hashes = dict(CORE)
        for name in names:
            package = packages.get(name.lower().replace("_", "-"))
            if package and package["file_name"] not in hashes:
                hashes[package["file_name"]] = package["sha256"]
                names += package["depends"]
    except (ValueError, KeyError):
        raise _not_pyodide(folder, LOCK) from None
    return _checked(folder, hashes) | {LOCK: lock}


def _checked(folder: Path | None, hashes: Mapping[str, str]) -> dict[str, bytes]:
    files = {name: _read(folder or cache_folder(), name) for name in hashes}
    lacking = [name for name in hashes if _hash(files[name]) != hashes[name]]
    for place, name in enumerate(lacking, 1):
        if folder:
            raise _not_pyodide(folder, name)
        files[name] = _download(name, f"Fetching Pyodide, {place} of {len(lacking)}")
        if _hash(files[name]) != hashes[name]:
            raise _not_fetched(name, "what came is not the right file, and was thrown away")
        write_atomically(cache_folder() / name, files[name])
    return files


def _download(name: str, label: str) -> bytes:
    # Not urllib: the Python from python.org has no certificates on a Mac, and requests has its own.
    import requests

    content = bytearray()
    try:
        with (
            requests.get(f"{ADDRESS}/{name}", stream=True, timeout=30) as response,
            Progress(label, BarColumn(), DownloadColumn(), name.split("-")[0]) as bar,
        ):
            response.raise_for_status()
            task = bar.add_task(name, total=response.raw.length_remaining)
            for chunk in response.iter_content(2**16):
                content += chunk
                bar.update(task, completed=response.raw.tell())
    except requests.HTTPError as error:
        raise _not_fetched(name, str(error)) from None
    except requests.RequestException as error:
        why = f"there is no connection, or it was cut ({type(error).__name__})"
        raise _not_fetched(name, why) from None
    return bytes(content)


def _read(folder: Path, name: str) -> bytes:
    return (folder / name).read_bytes() if (folder / name).is_file() else b""


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _not_fetched(name: str, why: str) -> GradingError:
    return GradingError(
        f"The sandbox needs Pyodide, which is fetched only once. {ADDRESS}/{name} did not come: "
        f"{why}. Nothing was graded.\n"
        "Check your connection and run the command again. The files that did come are kept.\n"
        f"Or, with no network, {_GET_A_FOLDER}."
    )


def _not_pyodide(folder: Path | None, name: str) -> GradingError:
    return GradingError(
        f"{name} in {folder} is missing, damaged or from another version than Pyodide {VERSION}. "
        f"Nothing was graded.\nTo get a good copy, {_GET_A_FOLDER}."
    )
