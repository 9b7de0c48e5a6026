"""Wheels of what Pyodide does not have, for the site and the portable sandbox.

They are made from the installed copies, with no network.
"""

import io
import zipfile
from importlib.metadata import distribution
from pathlib import Path

# Pure Python, or with Python's source beside whatever is compiled.
PACKED = (
    "anywidget",
    "comm",
    "ipywidgets",
    "latex2mathml",
    "markdown-it-py",
    "mdit-py-plugins",
    "mdurl",
    "psygnal",
    "uncertainties",  # Pyodide's copy brings half a megabyte that it does not use
)
_LEFT_OUT = {"..", "__pycache__", "tests", "RECORD", "WHEEL", "direct_url.json"}
_COMPILED = (".so", ".pyd")


def wheels_with(name: str, files: dict[str, bytes]) -> dict[str, bytes]:
    """By file name: a wheel of `files`, and one of each package in PACKED."""
    return dict([_wheel(name, "0", files), *map(_repacked, PACKED)])


def _repacked(name: str) -> tuple[str, bytes]:
    installed = distribution(name)
    files = {
        file.as_posix(): Path(file.locate()).read_bytes()
        for file in installed.files or []
        if _LEFT_OUT.isdisjoint(file.parts) and file.suffix not in _COMPILED
    }
    return _wheel(name, installed.version, files)


def _wheel(name: str, version: str, files: dict[str, bytes]) -> tuple[str, bytes]:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path in sorted(files):
            # A ZipInfo bears a fixed date, so the same files always give the same wheel.
            archive.writestr(zipfile.ZipInfo(path), files[path], zipfile.ZIP_DEFLATED)
    return f"{name.replace('-', '_')}-{version}-py3-none-any.whl", buffer.getvalue()
