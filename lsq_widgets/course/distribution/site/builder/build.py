"""Puts the site together, in memory: the front page, JupyterLite, the course and its Python."""

import gzip
import json
from collections import Counter
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

import jinja2
import nbformat

from lsq_widgets.notebook.wheels import wheels_with

from . import OUTLINE, Files, page_name
from .jupyterlite import build_app, files_in
from .runtime import AT_START, CDN, carried_runtime

_HERE = Path(__file__).parent
# A first visit to a notebook, with Python and NumPy, from a host that compresses what it sends.
NOTEBOOK_MEGABYTES = 18
# Until our own scripts have come, only JupyterLite's splash screen can say what is happening.
_OPENING = (
    f"Downloading the notebook. The first time, it is {NOTEBOOK_MEGABYTES} MB. "
    'If nothing happens for a minute, <a href=""><u>try again</u></a>. Your work is kept.'
)
_NOTEBOOK_PAGE = "notebooks/index.html"
_KERNEL_WHEELS = ("ipykernel-", "piplite-", "pyodide_kernel-")


def build_site(edition: Files, pyodide: Path | None) -> Files:
    """With `pyodide`, a folder that holds its distribution, the site makes no outside request."""
    outline = json.loads(edition[OUTLINE])
    material = {
        name: _json(as_served(edition[name])) if name.endswith(".ipynb") else edition[name]
        for name in outline["files"]
    }
    runtime: Files = {}
    if pyodide:
        print(f"Copying Python from {pyodide}...")
        runtime = carried_runtime(pyodide, material)
    wheels = _wheels(edition)
    assets = files_in(_HERE / "page") | wheels
    assets["dom.js"] = edition["lsq_widgets/widgets/core/js/dom.js"]
    # Homework has no widget until its end, and a widget is what brings these rules elsewhere.
    assets["site.css"] += edition["lsq_widgets/widgets/core/js/jupyter.css"]
    print("Building JupyterLite...")
    app = build_app(outline["title"], assets.pop("entry.js"))
    app[_NOTEBOOK_PAGE] = app[_NOTEBOOK_PAGE].replace(b"Loading JupyterLite...", _OPENING.encode())
    # A lesson page that is told this size knows that it is on a site, and links to its notebook.
    size = f'data-megabytes="{NOTEBOOK_MEGABYTES}"'.encode()
    pages = {name: page_name(name) for name in outline["lessons"]}
    html = {page: edition[page].replace(b'data-megabytes=""', size, 1) for page in pages.values()}

    # A folder is named after what it holds, so that no browser mixes an old file with new ones.
    assets_at, runtime_at = f"assets-{_version(assets)}", f"pyodide-{_version(runtime)}"
    course = outline | {
        "assets": assets_at,
        "pages": pages,
        "files": {
            name: f"app/files/{quote(name)}?v={_version({name: content})}"
            for name, content in material.items()
        },
        "pyodide": f"{runtime_at}/" if runtime else CDN,
        "carriesPython": bool(runtime),
        "packages": AT_START,
        "wheels": [
            *(f"{assets_at}/{name}" for name in wheels),
            *(f"app/{name}" for name in app if Path(name).name.startswith(_KERNEL_WHEELS)),
        ],
    }
    course["version"] = _version({"course": _json(course)})
    front = jinja2.Template((_HERE / "front.html.j2").read_text("utf-8"), autoescape=True)
    sizes = {name: len(gzip.compress(page)) / 1e6 for name, page in html.items()}
    folders = {"app": app, "app/files": material, assets_at: assets, runtime_at: runtime}
    return {
        ".nojekyll": b"",
        **{f"{at}/{name}": data for at, files in folders.items() for name, data in files.items()},
        **html,
        "course.json": _json(course),
        "index.html": front.render(course, sizes=sizes, notebook_size=NOTEBOOK_MEGABYTES).encode(),
    }


def _wheels(edition: Files) -> Files:
    ours = {name: content for name, content in edition.items() if name.startswith("lsq_widgets/")}
    about = {
        "lsq_site-0.dist-info/METADATA": b"Metadata-Version: 2.1\nName: lsq-site\nVersion: 0\n",
        "lsq_site-0.dist-info/LICENSE": edition["LICENSE"],
    }
    return wheels_with("lsq-site", ours | files_in(_HERE / "kernel", "lsq_site/") | about)


def _version(files: Files) -> str:
    parts = (name.encode() + sha256(files[name]).digest() for name in sorted(files))
    return sha256(b"".join(parts)).hexdigest()[:12]


def _json(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def as_served(content: bytes) -> nbformat.NotebookNode:
    """A notebook as a Jupyter server would give it, trusted, and with an id on every cell.

    Ids tie a student's cells to the published ones. An older notebook's come from its text.
    """
    notebook = nbformat.reads(content.decode(), as_version=4)
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    # A cell with this tag has advice for another way to run the course, such as Binder.
    notebook.cells = [c for c in notebook.cells if "not-on-site" not in c.metadata.get("tags", [])]
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        name = _version({"": cell.source.encode()})
        seen[name] += 1
        cell.setdefault("id", f"{name}-{seen[name]}")
        if cell.cell_type == "code":
            cell.metadata.trusted = True
    return notebook
