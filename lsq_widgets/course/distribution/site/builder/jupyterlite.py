"""JupyterLite's notebook app, with only the extensions that the course uses."""

import json
import subprocess
import sys
import tempfile
from importlib.metadata import files as installed_files
from pathlib import Path

from lsq_widgets.notebook.saving import write_atomically
from lsq_widgets.widgets.core.assets import WIDGETS

from . import Files, SiteError

# The others that are installed, such as nbgrader's, need a server.
_EXTENSIONS = ("anywidget", "jupyterlab-widgets", "jupyterlite-pyodide-kernel")
_BOXES = str(WIDGETS / "answer_boxes")
_OURS = {
    "name": "lsq-site",
    "version": "1.0.0",
    "jupyterlab": {"_build": {"load": "entry.js", "extension": "./extension"}},
}
_DISABLED = [
    "@jupyter-notebook/console-extension:scratchpad-console",
    "@jupyter-notebook/notebook-extension:checkpoints",
    "@jupyter-notebook/notebook-extension:kernel-logo",
    "@jupyter-notebook/notebook-extension:scroll-output",
    "@jupyter-notebook/notebook-extension:tab-icon",
    "@jupyter-notebook/notebook-extension:trusted",
    "@jupyterlab/cell-toolbar-extension",
    "@jupyterlite/application-extension:service-worker-manager",  # see page/mirror.js
    # Our bar shows the kernel's state. These two would be redrawn twice at each step of a drag.
    "@jupyter-notebook/notebook-extension:kernel-status",
    "@jupyterlite/apputils-extension:kernel-status",
]
_SETTINGS = {
    "@jupyter-notebook/application-extension:top": {"visible": "no"},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # see page/autosave.js
    "@jupyterlab/filebrowser-extension:browser": {"singleClickNavigation": True},  # for phones
    "@jupyterlab/notebook-extension:panel": {
        "toolbar": [
            {"name": "interrupt", "disabled": True},  # it cannot stop a running cell
            {"name": "executionProgress", "disabled": True},
        ]
    },
    "@jupyterlab/notebook-extension:tracker": {
        "autoRenderMarkdownCells": True,  # a phone has no Shift+Enter
        "autoStartDefaultKernel": True,
        "codeCellConfig": {"lineWrap": True},
    },
}


def files_in(folder: Path, prefix: str = "") -> Files:
    return {
        prefix + path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    }


def build_app(title: str, entry: bytes) -> Files:
    """`entry` is the script that starts the site's own extension."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_atomically(folder / "site/entry.js", entry)
        build = {
            "apps": ["notebooks", "tree", "edit"],
            "federated_extensions": [*map(_extension, _EXTENSIONS), "site", _BOXES],
            "ignore_sys_prefix": True,
            "no_sourcemaps": True,
            "output_dir": "app",
        }
        page = {
            "appName": title,
            "appUrl": "./tree",
            "disabledExtensions": _DISABLED,
            "showLoadingIndicator": True,
        }
        for name, settings in {
            "site/package.json": _OURS,
            "jupyter_lite_config.json": {"LiteBuildConfig": build},
            "jupyter-lite.json": {"jupyter-lite-schema-version": 0, "jupyter-config-data": page},
            "overrides.json": _SETTINGS,
        }.items():
            write_atomically(folder / name, json.dumps(settings))
        command = [sys.executable, "-m", "jupyterlite_core", "build"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise SiteError(f"JupyterLite could not be built. It says:\n{done.stderr[-2000:]}")
        return files_in(folder / "app")


def _extension(distribution: str) -> str:
    for file in installed_files(distribution) or []:
        if file.name == "package.json" and "labextensions" in file.parts[-4:-2]:
            return str(Path(file.locate()).parent.resolve())
    raise SiteError(f"{distribution} is installed without its JupyterLab extension. Reinstall it.")
