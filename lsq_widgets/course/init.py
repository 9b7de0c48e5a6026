"""`lsq init`: copy the instructor's edition out of the installed package."""

from pathlib import Path

from lsq_widgets.course.edition import (
    NBGRADER_CONFIG,
    SOURCES,
    edition_root,
    visible_files,
    write_missing,
)
from lsq_widgets.course.errors import CourseError

_IGNORED = """\
.ipynb_checkpoints/
.lsq_saved/
.venv/
__pycache__/

# Students' records. In assignments/, only the homework sources and the settings are tracked.
/assignments/*
!/assignments/source/
!/assignments/nbgrader_config.py
*.db
/*.csv
/*.ods
/*.tsv
/*.xls
/*.xlsx
/*.zip
"""


def copy_edition(folder: Path) -> list[str]:
    """Copy the files that `folder` lacks. Returns those that it has in another version."""
    root = edition_root()
    if folder.resolve() == root:
        raise CourseError(f"{root} is the instructor's edition already. Name a new folder.")
    paths = [root / NBGRADER_CONFIG]
    for part in ("notebooks", SOURCES, "binder"):
        paths += visible_files(root / part)
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    return write_missing(folder, files | {".gitignore": _IGNORED.encode()})
