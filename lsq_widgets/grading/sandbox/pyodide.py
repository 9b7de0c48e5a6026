"""Pyodide's files: fetched on first use or taken from a folder, and checked every time."""

import json
import os
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path

import requests
from platformdirs import user_cache_path
from rich.progress import Progress

from lsq_widgets.notebook.saving import write_atomically

from ..model import GradingError

VERSION = "314.0.8"
ADDRESS = os.environ.get("LSQ_PYODIDE_URL", f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full")
# SHA-256, from the npm package of this version. The lock file has the hash of every other file.
CORE = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
}
LOCK = "pyodide-lock.json"
LOCK_HASH = "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010"
CACHE = user_cache_path("lsq-widgets", appauthor=False) / VERSION
_GET_A_FOLDER = (
    f"unpack pyodide-{VERSION}.tar.bz2 from https://github.com/pyodide/pyodide/releases, "
    "and add --pyodide FOLDER"
)


def pyodide_files(folder: Path | None) -> dict[str, bytes]:
    """The core, and Pyodide's own build of each package that is installed here.

    So students' code can import what it could natively. A `folder` is the user's own, and its lock
    file may list other packages than the pinned one.
    """
    lock = _read(folder / LOCK) if folder else _checked(None, {LOCK: LOCK_HASH})[LOCK]
    hashes = dict(CORE)
    try:
        packages = json.loads(lock)["packages"]
        names = [name for name in packages if any(distributions(name=name))]
        for name in names:
            package = packages[name.lower().replace("_", "-")]
            hashes[package["file_name"]] = package["sha256"]
            names += [need for need in package["depends"] if need not in names]
    except (ValueError, KeyError, TypeError):
        raise _not_pyodide(folder, LOCK) from None
    return _checked(folder, hashes) | {LOCK: lock}


def _checked(folder: Path | None, hashes: dict[str, str]) -> dict[str, bytes]:
    files = {name: _read((folder or CACHE) / name) for name in hashes}
    lacking = [name for name in hashes if sha256(files[name]).hexdigest() != hashes[name]]
    if folder and lacking:
        raise _not_pyodide(folder, lacking[0])
    with Progress(disable=not lacking) as bar:
        for name in bar.track(lacking, description="Fetching Pyodide"):
            files[name] = _download(name, hashes[name])
            write_atomically(CACHE / name, files[name])
    return files


def _download(name: str, right_hash: str) -> bytes:
    try:
        # Not urllib: on a Mac, python.org's Python has no certificates. requests has its own.
        response = requests.get(f"{ADDRESS}/{name}", timeout=30)
        response.raise_for_status()
        if sha256(response.content).hexdigest() != right_hash:
            raise OSError("what came is not the right file, and was thrown away")
    except OSError as error:
        raise GradingError(
            f"The sandbox needs Pyodide, which is fetched only once, but {ADDRESS}/{name} did not "
            "come. Nothing was graded.\n"
            "Check your connection and run the command again. The files that came are kept.\n"
            f"Or, to do without a network, {_GET_A_FOLDER}.\n"
            f"The cause: {error}"
        ) from None
    return response.content


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _not_pyodide(folder: Path | None, name: str) -> GradingError:
    return GradingError(
        f"{name} in {folder} is missing, damaged or from another version than Pyodide {VERSION}. "
        f"Nothing was graded.\nTo get a good copy, {_GET_A_FOLDER}."
    )
