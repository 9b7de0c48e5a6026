"""`lsq site`: checks the student edition, builds its site, and only then touches the folder."""

from pathlib import Path

from ..site.builder.build import build_site
from .destination import Record
from .publication import write_edition


def write_site(
    course: Path, folder: Path, pyodide: Path | None, homework: list[str] | None
) -> None:
    print("Checking the student edition...")
    record = Record(homework=homework, command="site")
    lines = write_edition(course, folder, record, lambda edition: build_site(edition, pyodide))
    source = "the site itself" if pyodide else "Pyodide's CDN, so students need the internet"
    print(
        *lines,
        f"Python comes from {source}.",
        f'Copy the folder to any web host. To try it here, run: lsq serve "{folder}"',
        sep="\n",
    )
