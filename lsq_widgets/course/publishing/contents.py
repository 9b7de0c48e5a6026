"""The list of what the student edition holds. Whatever is not named here stays behind."""

import re
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

import jinja2

from lsq_widgets.course.edition import STUDENT_VIEW, Files, course_path, visible_files
from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.material import (
    homework_files,
    lecture_files,
    lecture_paths,
    notebook_bytes,
    read_notebook,
)
from lsq_widgets.course.offline import lecture_page

_PACKAGE = Path(__file__).resolve().parents[2]
_PACKAGE_SUFFIXES = {".py", ".js", ".css", ".json", ".toml", ".typed"}
_BINDER_FILES = ("requirements.txt", "runtime.txt", "postBuild")
_IGNORED = b".ipynb_checkpoints/\n.lsq_saved/\n.venv/\n__pycache__/\n"
_HOMEWORK_LINK = re.compile(r"\[([^\]]*)\]\(\.\./(homework/[^)#]+)[^)]*\)")


def launch_link(repo: str) -> str:
    return f"https://mybinder.org/v2/gh/{repo}/HEAD?urlpath=lab/tree/notebooks/00_start_here.ipynb"


def student_edition(course: Path, homework: list[str], repo: str | None) -> Files:
    blanks = homework_files(course, homework)
    files = lecture_files(course) | blanks | _package_files() | _binder_files(course)
    lectures = []
    for path in lecture_paths(course):
        notebook = read_notebook(path)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = _unlink_withheld(cell.source, blanks)
        files[f"notebooks/{path.name}"] = notebook_bytes(notebook)
        files[f"offline/{path.stem}.html"] = lecture_page(path).encode()
        text = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        heading = re.search(r"^# +(.+)", text, re.MULTILINE)
        lectures.append((path.stem, (heading[1] if heading else path.stem).replace("|", r"\|")))
    if not lectures:
        raise CourseError(f"There are no lectures in {course / 'notebooks'} to publish.")

    installed = distribution("lsq-widgets")
    return files | {
        ".gitignore": _IGNORED,
        "LICENSE": (installed.read_text("licenses/LICENSE") or "").encode(),
        "README.md": _render(
            "README.md",
            launch_link=repo and launch_link(repo),
            lectures=lectures,
            homework=[name for name in blanks if PurePosixPath(name).suffix == ".ipynb"],
        ),
        "pyproject.toml": _render(
            "pyproject.toml",
            version=installed.version,
            requirements=_requirements(files["binder/requirements.txt"].decode("utf-8-sig")),
        ),
    }


def _unlink_withheld(markdown: str, blanks: Files) -> str:
    def link_or_note(link: re.Match[str]) -> str:
        return link[0] if unquote(link[2]) in blanks else f"{link[1]} (handed out separately)"

    return _HOMEWORK_LINK.sub(link_or_note, markdown)


def _package_files() -> Files:
    return {
        path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes()
        for path in visible_files(_PACKAGE)
        if path.suffix in _PACKAGE_SUFFIXES and not path.is_relative_to(_PACKAGE / "course")
    }


def _binder_files(course: Path) -> Files:
    paths = {f"binder/{name}": course_path(course, f"binder/{name}") for name in _BINDER_FILES}
    view = course_path(course, STUDENT_VIEW)
    for path in visible_files(view):
        paths[(STUDENT_VIEW / path.relative_to(view)).as_posix()] = path
    # A script that git on Windows has given CRLF line ends would not run on Binder.
    return {name: path.read_bytes().replace(b"\r\n", b"\n") for name, path in paths.items()}


def _requirements(text: str) -> list[str]:
    lines = (line.partition("#")[0].strip() for line in text.splitlines())
    return [line for line in lines if line]


def _render(name: str, **values: Any) -> bytes:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    return templates.get_template(f"{name}.j2").render(values).encode()
