"""`lsq mark`: nbgrader's Formgrader alone on a local server, with the written answers in front."""

import logging
import os
import re
from typing import Any
from urllib.parse import quote

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.server_extensions.formgrader import handlers, load_jupyter_server_extension
from tornado import web
from traitlets.config import Config

from ..edition import SOURCES
from ..errors import CourseError
from .assignment import Assignment, without_delimiters
from .course import Course
from .documents import read_cell
from .export import current_standings
from .pages import TEMPLATES, prose
from .standing import NEEDS_MARKING
from .terminal import counted, say

_RUNS_CODE = r"/(formgrader/api/submission/.*/autograde|api/(kernels|sessions).*|notebooks/.*)"
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)


class _Refusal(JupyterHandler):
    """Formgrader's own Autograde and "live notebook" would run a student's code unconfined."""

    async def prepare(self, **_: Any) -> None:
        self.set_status(403)
        await self.finish("This server runs no student's code. Use: lsq grade")


class _NextToMark(JupyterHandler):
    """Formgrader's Next visits everyone in turn. This goes to whoever still needs a mark."""

    @web.authenticated
    def get(self, current: str) -> None:
        directory = self.settings["nbgrader_formgrader"].coursedir
        with Gradebook(directory.db_url, directory.course_id) as book:
            notebook = book.find_submission_notebook_by_id(current).notebook
            waiting = sorted(each.id for each in notebook.submissions if each.needs_manual_grade)
            target = f"gradebook/{quote(notebook.assignment.name)}/{quote(notebook.name)}"
        if others := [each for each in waiting if each != current]:
            target = f"submissions/{min(others, key=lambda each: each < current)}/"
        self.redirect(f"{self.base_url}formgrader/{target}")


def serve_formgrader(course: Course, name: str | None, *, port: int, open_browser: bool) -> None:
    assignment = Assignment(course, name or _graded_last(course))
    with course.locked():
        standings = current_standings(assignment)
    waiting = sorted(s.address for s in standings if s.status == NEEDS_MARKING)
    start = f"/formgrader/gradebook/{quote(assignment.name)}/{quote(assignment.path.stem)}"
    if waiting:
        start = f"/formgrader/submissions/{waiting[0]}/"

    os.chdir(course.root)  # Formgrader reads nbgrader_config.py from the working folder.
    settings = {"ip": "127.0.0.1", "port": port, "open_browser": open_browser, "allow_root": True}
    settings |= {"root_dir": str(course.root), "default_url": start, "terminals_enabled": False}
    # Formgrader's pages would set a log-in cookie that holds for the first page alone.
    config = Config({"ServerApp": settings, "IdentityProvider": {"cookie_options": {"path": "/"}}})
    server = ServerApp.instance(config=config, answer_yes=True)
    server.log_level = logging.ERROR
    server.initialize([], find_extensions=False)
    # Jupyter logs its greeting, and nbgrader the lack of an exchange folder, as critical.
    server.log.addFilter(lambda record: record.levelno < logging.CRITICAL)
    own_pages = [(_RUNS_CODE, _Refusal), (r"/formgrader/submissions/(\w+)/to_mark", _NextToMark)]
    server.web_app.add_handlers(".*$", own_pages)
    load_jupyter_server_extension(server)
    server.web_app.settings["nbgrader_exporter"] = _exporter()

    say(f"{assignment.name}: {counted(len(waiting), 'student')} to mark. Formgrader is at", "bold")
    say(f"  http://127.0.0.1:{server.port}{start}?token={server.identity_provider.token}")
    say("Each mark is saved as you give it. When you have finished, press Ctrl+C here.")
    server.start()

    with course.locked():
        left = sum(s.status == NEEDS_MARKING for s in current_standings(assignment))
    if left:
        say(f"\n{counted(left, 'student')} still to mark. To carry on: lsq mark {assignment.name}")
    else:
        say(f"\nEverything is marked. Next: lsq export {assignment.name}")


def _graded_last(course: Course) -> str:
    names = [folder.name for folder in (course.folder / SOURCES).iterdir()]
    tables = [course.grades(name) for name in names if course.grades(name).exists()]
    if not tables:
        raise CourseError("Nothing has been graded here. First run: lsq grade NAME submissions.zip")
    return max(tables, key=lambda table: table.stat().st_mtime).stem


def _exporter() -> HTMLExporter:
    """It shows a notebook's text as text, even one that plain nbgrader put in autograded/."""
    shown = ["image/png", "image/jpeg", "text/plain"]
    exporter = HTMLExporter(
        config=Config({"NbConvertBase": {"display_data_priority": shown}}),
        template_name="formgrade",
        template_file="formgrade.html.j2",
        extra_template_basedirs=[handlers.template_path],
        extra_template_paths=[str(TEMPLATES), handlers.template_path],
    )
    exporter.register_filter("cell_prose", _cell_prose)
    exporter.register_filter("prose", prose)
    return exporter


def _cell_prose(cell: NotebookNode) -> str:
    read = read_cell(cell)
    written = cell.metadata.get("lsq", {}).get("text")
    if not isinstance(written, str):
        written = _COMMENT.sub("", without_delimiters(read.text))
    return prose(written, read.pictures)
