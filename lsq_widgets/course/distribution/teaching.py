"""Finds and runs the lesson for `lsq teach`, and hands its page to the classroom."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from nbclient.exceptions import DeadKernelError
from tornado.netutil import bind_sockets

from lsq_widgets.classroom.finding import activities_of
from lsq_widgets.classroom.lecture import Lecture, answers_folder
from lsq_widgets.classroom.pages import projector_head
from lsq_widgets.classroom.phones import ClassServer
from lsq_widgets.classroom.projector import Projector
from lsq_widgets.data import DataError

from ..content.edition import SOURCES, write_missing
from ..content.handout import Handout, hand_out
from ..content.notebooks import about_cell, notebook_bytes, read_notebook
from ..content.refresh import notebook_client
from ..errors import CourseError
from .lesson_page.page import code_html, lesson_page
from .lesson_page.running import store_states
from .site.builder.build import as_served
from .site.server import allow_many_connections


def find_lesson(course: Path, wanted: str) -> tuple[Handout, str]:
    """The lesson's name is a full path if it is no part of what students get."""
    # A fault in another of the course's files must not stop a lecture.
    handout, path = hand_out(course, [], checking=True), Path(wanted).resolve()
    if path.is_file() and path not in handout.sources.values():
        name, content = str(path), notebook_bytes(read_notebook(path))
        return replace(handout, files={name: content}, lessons={name: path.stem}), name
    lines = {name: f"\n  {name}: {title}" for name, title in handout.lessons.items()}
    found = [name for name in lines if path.name.lower() in lines[name].lower()]
    if len(found) != 1:
        choices = "".join(lines[name] for name in found or lines)
        raise CourseError(f"{wanted} does not name one lesson. Choose from:{choices}")
    return handout, found[0]


def own_address() -> str:
    found = [
        each.address
        for each in chain(*psutil.net_if_addrs().values())
        # IPv4, but not the loopback address, nor one that a computer with no network makes up.
        if re.fullmatch(r"(?!127\.|169\.254\.)[\d.]+", each.address)
    ]
    if len(found) != 1:
        raise CourseError(
            "Say which address of this computer is on the class's network, with --host ADDRESS. "
            f"It has: {', '.join(found) or 'none, so connect to the Wi-Fi first'}."
        )
    return found[0]


def present(wanted: str, host: str, port: int, url: str, new: bool, browser: bool) -> None:
    here = Path.cwd()
    course = next((each for each in [here, *here.parents] if (each / SOURCES).is_dir()), here)
    handout, lesson = find_lesson(course, wanted)
    address = url or (host and f"http://{own_address() if host == '0.0.0.0' else host}:{port}")
    allow_many_connections()
    try:
        sockets = bind_sockets(port, host or "127.0.0.1", backlog=1024)
    except OSError as error:
        raise CourseError(f"Cannot listen there: {error}. Try another --port or --host.") from None
    print(f"Join at {address}" if address else "To let phones join, add --host 0.0.0.0.")
    print(f"Running {lesson} …")
    notebook = as_served(handout.files[lesson])

    async def run(copy: Path) -> None:
        # In a copy, so that a file which the lesson writes never lands among the course's own.
        # A lesson with a full path stays where it is.
        write_missing(copy, handout.files)
        client = notebook_client(notebook, (copy / lesson).parent, allow_errors=True)
        activities = {}
        try:
            await client.async_execute(cleanup_kc=False)
            store_states(client, dict)
            for index, cell in enumerate(notebook.cells):  # noqa: B007
                for number, activity in enumerate(activities_of(cell), 1):
                    activities[f"{cell.id}.{number}"] = activity
            folder = answers_folder(course, Path(lesson).stem, new)
            phones = ClassServer(Lecture(activities, folder))
            phones.add_sockets(sockets)
            head = projector_head(activities, bool(address))
            page = lesson_page(handout, lesson, notebook.cells, head)
            await Projector(phones, client, page, address, code_html).run(browser)
        except DataError as error:
            raise CourseError(about_cell(lesson, index, cell.source, str(error))) from None
        except DeadKernelError:
            raise CourseError(f"Python stopped while it was running {lesson}.") from None
        finally:
            if client.km:
                await client.km.shutdown_kernel(now=True)  # type: ignore[misc]

    # While the lesson starts, nbclient turns Ctrl+C into a cancellation.
    with TemporaryDirectory() as copy, suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(run(Path(copy)))
