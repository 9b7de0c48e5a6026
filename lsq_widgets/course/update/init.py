"""`lsq init`: copy the instructor's edition out of the installed package."""

from pathlib import Path

from ..content.edition import edition_root, homework_of, homework_sources, write_missing
from ..content.origin import Version, present_version, read_origin, shipped_files, write_origin
from ..errors import CourseError


def copy_edition(folder: Path) -> list[str]:
    """Give the edition to a folder that has never had it. Returns what to tell the instructor."""
    if folder.resolve() == edition_root():
        raise CourseError(
            f"{edition_root()} is the instructor's edition already. Name a new folder."
        )
    files = shipped_files()
    shipped = {name: Version.of(name, content) for name, content in files.items()}
    if origin := read_origin(folder):
        lines = [
            f"{folder.resolve()} is a course already, so nothing was changed. "
            "`lsq update` brings in newer lessons."
        ]
    else:
        # With this empty record, an interrupted copy is not taken for a course of deletions.
        write_origin(folder, {})
        own = homework_sources(folder)
        write_missing(
            folder, {n: content for n, content in files.items() if homework_of(n) not in own}
        )
        write_origin(folder, origin := shipped)
        lines = [
            f"The instructor's edition is in {folder.resolve()}.",
            "It holds the solutions, so keep it private. In that folder, `lsq start` shows what "
            "students see and `lsq publish` writes their edition.",
        ]
    kept = [
        name
        for name, given in origin.items()
        if (present := present_version(folder, name)) and present.writing != given.writing
    ]
    if kept:
        lines.append(f"Kept your own version of {', '.join(kept)}.")
    if ".gitignore" in kept:
        lines.append(
            "Check that your .gitignore keeps students' records in assignments/ out of git."
        )
    return lines
