"""Every version of every file that pushing a git repository could make public."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from ...errors import CourseError

# git's lines for the site's copies of JupyterLite and Pyodide, which are too large to search.
_LIBRARY = re.compile(rb"(?m)^\w+ (app/(build|extensions)/|pyodide-\w+/).*\n")


def committed_files(folder: Path) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file on any branch or tag of the repository in `folder`."""
    if not (folder / ".git").exists():
        return
    if not shutil.which("git"):
        raise CourseError(f"Install git, so that the history in {folder} can be checked.")
    git = ["git", "-C", str(folder)]
    listing = subprocess.run([*git, "rev-list", "--all", "--objects"], capture_output=True)
    if listing.returncode:
        reason = listing.stderr.decode(errors="replace").strip()
        raise CourseError(f"The history in {folder} cannot be checked. git says: {reason}")
    reader = [*git, "cat-file", "--batch=%(objecttype) %(objectsize) %(rest)"]
    objects = BytesIO(subprocess.check_output(reader, input=_LIBRARY.sub(b"", listing.stdout)))
    for header in objects:
        kind, size, name = header.decode(errors="replace").split(" ", 2)
        content = objects.read(int(size) + 1)[:-1]
        if kind == "blob":
            yield name.rstrip("\n"), content
