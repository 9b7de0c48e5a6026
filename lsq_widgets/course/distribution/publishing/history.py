"""Every version of every file that pushing a git repository could make public."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from ...errors import CourseError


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
    with subprocess.Popen(reader, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        for line in listing.stdout.splitlines(keepends=True):
            process.stdin.write(line)
            process.stdin.flush()
            kind, size, name = process.stdout.readline().decode(errors="replace").split(" ", 2)
            content = process.stdout.read(int(size) + 1)[:-1]
            if kind == "blob":
                yield name.rstrip("\n"), content
