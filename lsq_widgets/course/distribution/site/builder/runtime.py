"""Pyodide: on its own CDN, or as much of a local copy as the course can use."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

from jupyterlite_pyodide_kernel.constants import (
    PYODIDE_CDN_URL,
    PYODIDE_LOCK,
    PYODIDE_PYTHON_VERSION,
    PYODIDE_VERSION,
)

from . import Files, SiteError
from .kernel.packages import ON_DEMAND

CDN = f"{PYODIDE_CDN_URL}/"
AT_START = [
    "charset-normalizer",
    "ipython",
    "micropip",
    "numpy",
    "python-dateutil",
    "typing-extensions",
]
_CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
_WANTED = f"Unpack the full distribution of Pyodide {PYODIDE_VERSION}, and name its folder."


def carried_runtime(folder: Path, material: Files) -> Files:
    """Pyodide's core, the widgets' packages, and those that the course's own code imports."""
    try:
        lock = json.loads((folder / PYODIDE_LOCK).read_bytes())
        python, packages = lock["info"]["python"], lock["packages"]
        files = {name: (folder / name).read_bytes() for name in _CORE}
    except (OSError, ValueError, KeyError) as error:
        raise SiteError(f"{folder} does not hold Pyodide ({error}). {_WANTED}") from error
    if not python.startswith(f"{PYODIDE_PYTHON_VERSION}."):
        raise SiteError(f"{folder} holds a Pyodide for Python {python}. {_WANTED}")

    imported = _imports(material)
    wanted = [name for name in packages if imported & set(packages[name]["imports"])]
    there = {
        name: each for name, each in packages.items() if (folder / each["file_name"]).is_file()
    }
    kept: dict[str, Any] = {}
    for name in dict.fromkeys([*AT_START, *dict(ON_DEMAND.values()), *wanted]):
        try:
            kept |= _with_dependencies(name, there)
        except KeyError:
            if name in AT_START:
                raise SiteError(
                    f"{folder} lacks {name}, or a package that it needs. {_WANTED}"
                ) from None
            print(f"That Pyodide lacks {name}. A cell that needs it will say so.")
    for entry in kept.values():
        files[entry["file_name"]] = content = (folder / entry["file_name"]).read_bytes()
        if hashlib.sha256(content).hexdigest() != entry["sha256"]:
            raise SiteError(f"{folder / entry['file_name']} is damaged. {_WANTED}")
    return files | {PYODIDE_LOCK: json.dumps(lock | {"packages": kept}).encode()}


def _with_dependencies(name: str, packages: dict[str, Any]) -> dict[str, Any]:
    """The lock file's entries by name. Raises KeyError if it lacks one."""
    names = [name]
    for each in names:
        needs = packages[each]["depends"]
        names += sorted({need.lower().replace("_", "-") for need in needs}.difference(names))
    return {each: packages[each] for each in names}


def _imports(material: Files) -> set[str]:
    """The words of each import line, in a module or in a notebook's JSON."""
    text = b"\n".join(material.values()).decode(errors="replace")
    lines = re.findall(r"""(?:^|\\n|"source": ")[ \t]*(?:from|import) ([\w., ]+)""", text, re.M)
    return set(re.findall(r"\w+", " ".join(lines)))
