"""The list of what the student edition holds. Whatever is not named here stays behind."""

import json
import re
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import jinja2

from ...content.edition import STUDENT_VIEW, Files, edition_root, read_files, root_with
from ...content.handout import Handout
from ..lesson_page.page import lesson_pages
from ..site import builder

INSTRUCTORS_WINGS = ("course", "classroom", "grading", "lms")
# All that the widgets need. SciPy, Matplotlib and Jupyter are the student edition's extra.
CORE = (
    "anywidget",
    "charset-normalizer",
    "ipython",
    "ipywidgets",
    "latex2mathml",
    "markdown-it-py",
    "mdit-py-plugins",
    "numpy",
    "python-calamine",
    "python-dateutil",
    "traitlets",
    "uncertainties",
)

_PACKAGES_HOME = Path(__file__).resolve().parents[4]
_TEMPLATES = Path(__file__).with_name("templates")
_PACKAGE_SUFFIXES = (".py", ".js", ".css", ".json", ".toml", ".typed")
_REQUIREMENTS = "binder/requirements.txt"
_HOSTING_FILES = (
    _REQUIREMENTS,
    "binder/runtime.txt",
    "binder/postBuild",
    "constraints.txt",
    STUDENT_VIEW,
)
_IGNORED = b".ipynb_checkpoints/\n.lsq_saved/\n.venv/\n__pycache__/\n"


def students_links(repo: str) -> dict[str, str]:
    """The addresses of the course on GitHub Pages and on Binder."""
    owner, name = repo.split("/")
    host = f"{owner.lower()}.github.io"
    start = "urlpath=lab/tree/notebooks/00_start_here.ipynb"
    return {
        "site_link": f"https://{host}/" + ("" if name.lower() == host else f"{name}/"),
        "launch_link": f"https://mybinder.org/v2/gh/{repo}/HEAD?{start}",
    }


def student_edition(course: Path, handout: Handout, repo: str | None) -> Files:
    files = handout.files | lesson_pages(handout)
    for name, content in read_files(_PACKAGES_HOME, "lsq_widgets").items():
        if name.endswith(_PACKAGE_SUFFIXES) and name.split("/")[1] not in INSTRUCTORS_WINGS:
            files[name] = content
    for part in _HOSTING_FILES:
        for name, content in read_files(root_with(course, part), part).items():
            # A script that git on Windows has given CRLF line ends would not run on Binder.
            files[name] = content.replace(b"\r\n", b"\n")
    # The workflow runs this builder, which is no part of what students install.
    for name, content in read_files(Path(builder.__file__).parent, ".").items():
        files[f".github/site_builder/{name}"] = content

    title = handout.title or "Least squares"
    outline = {"title": title, "lessons": handout.lessons, "homework": handout.homework}
    installed = distribution("lsq-widgets")
    shipped = _requirements((edition_root() / _REQUIREMENTS).read_bytes())
    return files | {
        ".github/workflows/pages.yml": (_TEMPLATES / "pages.yml").read_bytes(),
        ".gitignore": _IGNORED,
        "LICENSE": (installed.read_text("licenses/LICENSE") or "").encode(),
        "README.md": _render("README.md", **outline, **students_links(repo) if repo else {}),
        builder.OUTLINE: json.dumps(outline | {"files": sorted(handout.files)}, indent=1).encode(),
        "pyproject.toml": _render(
            "pyproject.toml",
            version=installed.version,
            core=[line for line in shipped if re.split(r"[^\w-]", line)[0] in CORE],
            course=_requirements(files[_REQUIREMENTS]),
        ),
    }


def _requirements(content: bytes) -> list[str]:
    """The packages in a requirements file, without its comments and its options for pip."""
    lines = (line.partition("#")[0].strip() for line in content.decode("utf-8-sig").splitlines())
    return [line for line in lines if line and not line.startswith("-")]


def _render(name: str, **values: Any) -> bytes:
    text = (_TEMPLATES / f"{name}.j2").read_text(encoding="utf-8")
    return (
        jinja2.Template(text, trim_blocks=True, keep_trailing_newline=True).render(values).encode()
    )
