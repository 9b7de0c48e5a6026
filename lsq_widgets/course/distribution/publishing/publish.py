"""`lsq publish` and `lsq site`. Everything is checked before anything is written."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from lsq_widgets.grading.store.files import read_record, write_record

from ...content.edition import Files, homework_sources, refuse_overlap
from ...content.handout import hand_out
from ...errors import CourseError
from ..site.builder import SiteError
from ..site.builder.build import build_site
from .contents import student_edition, students_links
from .destination import RECORD, Record, apply, other_files, plan
from .history import committed_files
from .leaks import LeakFinder

_LAST = "assignments/.lsq-homework-out.json"
_REPO = re.compile(
    r"(?:(?:https://)?(?:www\.)?github\.com/|git@github\.com:)?"
    r"([A-Za-z0-9-]+/[A-Za-z0-9_.-]+?)(?:\.git)?/?"
)
_LAST_STEPS = """\
  git add -A
  git commit -m "Publish the course"
  git push -u origin HEAD
In a few minutes the site is up. Give your students its link:
  {site_link}
The same course on Binder:
  {launch_link}"""


def write_repository(
    course: Path, folder: Path, repo: str | None, homework: list[str] | None
) -> None:
    """The student edition as a repository, for GitHub Pages and Binder."""
    if repo is not None:
        if not (match := _REPO.fullmatch(repo.strip())):
            raise CourseError(
                f"--repo takes a GitHub repository as OWNER/NAME, and {repo!r} is not."
            )
        repo = match[1]
    record = Record(repo, homework)
    _write_edition(course, folder, record)
    (folder / "binder/postBuild").chmod(0o755)
    if not (repo := record.repo):
        print("For the site's and Binder's links, publish again with --repo OWNER/NAME.")
        return
    print(
        f"\nOnce only, at https://github.com/{repo}/settings/pages, set Source to GitHub Actions.\n"
        "To put the course online, run these in that folder:"
    )
    if not (folder / ".git").exists():
        print(f"  git init -b main\n  git remote add origin https://github.com/{repo}.git")
    print(_LAST_STEPS.format_map(students_links(repo)))


def write_site(
    course: Path, folder: Path, pyodide: Path | None, homework: list[str] | None
) -> None:
    print("Checking the student edition...")
    record = Record(homework=homework, command="site")
    _write_edition(course, folder, record, lambda edition: build_site(edition, pyodide))
    source = "the site itself" if pyodide else "Pyodide's CDN, so students need the internet"
    print(
        f"Python comes from {source}.\n"
        f'Copy the folder to any web host. To try it here, run: lsq serve "{folder}"'
    )


def _write_edition(
    course: Path, folder: Path, record: Record, build: Callable[[Files], Files] = dict
) -> None:
    """Write what `build` makes of the student edition, and say what was done.

    Where `record` has no repo or homework, it is given the folder's last. A new folder gets the
    homework of the course's last publication, or at first all of it.
    """
    course, folder = course.resolve(), folder.resolve()
    is_chosen = record.homework is not None
    try:
        if Path.home().resolve().is_relative_to(folder):
            raise CourseError(f"All of {folder} would become public. Name a folder of its own.")
        refuse_overlap(folder, course)
        before, available = read_record(folder / RECORD, Record), homework_sources(course)
        if before.files and before.command != record.command:
            raise CourseError(
                f"{folder} was written by `lsq {before.command}`. Name another folder."
            )
        record.repo = record.repo or before.repo
        if record.homework is None:
            last = (before if before.files else read_record(course / _LAST, Record)).homework
            record.homework = [name for name in available if last is None or name in last]

        handout = hand_out(course, record.homework)
        edition = student_edition(course, handout, record.repo)
        finder = LeakFinder(course, edition)
        finder.refuse(edition.items())
        files = build(edition)
        changes = plan(folder, before, files)
        finder.refuse(
            other_files(folder, files, changes),
            f"These files in {folder} must not become public:",
            "Move them away and publish again.",
        )
        finder.refuse(
            committed_files(folder),
            f"The git history in {folder} has files that must not become public:",
            "Deleting a file leaves it in the history. Publish into a new folder and a new "
            "repository. If this one was pushed, take it down.",
            old=True,
        )
    except (CourseError, SiteError) as error:
        raise CourseError(f"Nothing was published. {error}") from error
    apply(folder, files, changes, record)
    held_back = [name for name in available if name not in record.homework]
    with suppress(PermissionError):  # An installed package's course may be read-only.
        if is_chosen or held_back:
            write_record(course / _LAST, Record(homework=record.homework))

    lists = {
        "Not out": held_back,
        "Beside the notebooks, students get": [
            name for name in handout.sources if not re.search(r"\.ipynb$|^notebooks/quizzes/", name)
        ],
        "Kept as you edited them there": changes.edited,
    }
    print(
        f"The student edition is in {folder} "
        f"({len(changes.write)} written, {len(changes.remove)} removed).\n"
        "No solution, hidden test, rubric or student record was found in it.\n"
        f"Homework out: {', '.join(record.homework) or 'none'}. Choose with --homework."
    )
    for heading, names in lists.items():
        if names:
            print(f"{heading}: {', '.join(names)}.")
