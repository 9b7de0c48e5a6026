"""Checks the student edition, builds its site, and only then touches the folder."""

import re
from collections.abc import Callable
from pathlib import Path

from lsq_widgets.course.distribution.publishing.release import Release
from lsq_widgets.course.distribution.site.builder import SiteError
from lsq_widgets.course.distribution.site.builder.build import build_site
from lsq_widgets.course.errors import CourseError

_LIBRARY = re.compile(r"app/(build|extensions)/|pyodide-\w+/")


def write_site(
    course: Path,
    folder: Path,
    pyodide: Path | None,
    homework: list[str] | None,
    say: Callable[[str], None],
) -> None:
    say("Checking the student edition...")
    release = Release("site", course, folder, None, homework)
    try:
        files = build_site(release.edition, pyodide, say)
    except SiteError as error:
        raise CourseError(f"Nothing was published. {error}") from error
    say("Writing the site...")
    release.write(files, is_library=lambda name: bool(_LIBRARY.match(name)))
    source = "the site itself" if pyodide else "Pyodide's CDN, so students need the internet"
    for line in release.report("The site"):
        say(line)
    say(f"Python comes from {source}.")
    say("Copy the folder to any web host. To try it here, run this and open http://localhost:8000")
    say(f'  python -m http.server --bind 127.0.0.1 --directory "{release.folder}"')
