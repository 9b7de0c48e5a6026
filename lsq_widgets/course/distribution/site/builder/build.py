"""Puts the site together, in memory: the front page, JupyterLite, the course and its Python."""

import json
from collections import Counter
from hashlib import sha256
from pathlib import Path

import jinja2
import nbformat

from . import OUTLINE, Files
from .jupyterlite import build_app, files_in
from .runtime import AT_START, CDN, carried_runtime
from .wheels import course_wheels

_HERE = Path(__file__).parent
_KERNEL_WHEELS = ("ipykernel-", "piplite-", "pyodide_kernel-")


def build_site(edition: Files, pyodide: Path | None) -> Files:
    """With `pyodide`, a folder that holds its distribution, the site makes no outside request."""
    outline = json.loads(edition[OUTLINE])
    material = {
        name: _as_served(edition[name]) if name.endswith(".ipynb") else edition[name]
        for name in outline["files"]
    }
    runtime: Files = {}
    if pyodide:
        print(f"Copying Python from {pyodide}...")
        runtime = carried_runtime(pyodide, material)
    print("Packing the widgets...")
    wheels = course_wheels(edition, files_in(_HERE / "kernel", "lsq_site/"))
    assets = files_in(_HERE / "page") | wheels
    # Homework has no widget until its end, and a widget is what brings these rules elsewhere.
    assets["site.css"] += edition["lsq_widgets/widgets/core/js/jupyter.css"]
    print("Building JupyterLite...")
    app = build_app(outline["title"], assets.pop("entry.js"))

    # A folder is named after what it holds, so that no browser mixes an old file with new ones.
    assets_at, runtime_at = f"assets-{_version(assets)}", f"pyodide-{_version(runtime)}"
    course = outline | {
        "assets": assets_at,
        "files": {name: _version({name: content}) for name, content in material.items()},
        "pyodide": f"{runtime_at}/" if runtime else CDN,
        "carriesPython": bool(runtime),
        "packages": AT_START,
        "wheels": [
            *(f"{assets_at}/{name}" for name in wheels),
            *(f"app/{name}" for name in app if Path(name).name.startswith(_KERNEL_WHEELS)),
        ],
    }
    course["version"] = _version({"course": json.dumps(course).encode()})
    front = jinja2.Template((_HERE / "front.html.j2").read_text("utf-8"), autoescape=True)
    folders = {"app": app, "app/files": material, assets_at: assets, runtime_at: runtime}
    return {
        ".nojekyll": b"",
        **{f"{at}/{name}": data for at, files in folders.items() for name, data in files.items()},
        **{name: content for name, content in edition.items() if name.startswith("offline/")},
        "course.json": json.dumps(course).encode(),
        "index.html": front.render(course).encode(),
    }


def _version(files: Files) -> str:
    parts = (name.encode() + sha256(files[name]).digest() for name in sorted(files))
    return sha256(b"".join(parts)).hexdigest()[:12]


def _as_served(content: bytes) -> bytes:
    """A notebook as a Jupyter server would give it, trusted, and with an id on every cell.

    Ids tie a student's cells to the published ones. An older notebook's come from its text.
    """
    notebook = nbformat.reads(content.decode(), as_version=4)
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        name = _version({"": cell.source.encode()})
        seen[name] += 1
        cell.setdefault("id", f"{name}-{seen[name]}")
        if cell.cell_type == "code":
            cell.metadata.trusted = True
    return json.dumps(notebook, ensure_ascii=False).encode()
