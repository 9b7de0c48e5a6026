"""`lsq init`: copy the instructor's edition out of the installed package."""

from pathlib import Path

from ..content.edition import edition_root, homework_of, homework_sources, write_missing
from ..content.origin import Version, edited_files, read_origin, shipped_files, write_origin
from ..errors import CourseError


def copy_edition(folder: Path) -> None:
    """Give the edition to a folder that has never had it."""
    if folder.resolve() == edition_root():
        raise CourseError(
            f"{edition_root()} is the instructor's edition already. Name a new folder."
        )
    if origin := read_origin(folder):
        print(
            f"{folder.resolve()} is a course already, so nothing was changed. "
            "`lsq update` brings in newer lessons."
        )
    else:
        # With this empty record, an interrupted copy is not taken for a course of deletions.
        write_origin(folder, {})
        files, own = shipped_files(), homework_sources(folder)
        write_missing(folder, {name: files[name] for name in files if homework_of(name) not in own})
        origin = {name: Version.of(name, files[name]) for name in files}
        write_origin(folder, origin)
        print(
            f"The instructor's edition is in {folder.resolve()}.\nIt holds the solutions, so keep "
            "it private. In that folder, `lsq start` shows what students see and `lsq publish` "
            "writes their edition."
        )
    if kept := edited_files(folder, origin):
        print(f"Kept your own version of {', '.join(kept)}.")
    if ".gitignore" in kept:
        print("Check that your .gitignore keeps students' records in assignments/ out of git.")
