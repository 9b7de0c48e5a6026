"""`lsq publish`: the student edition as a repository, for GitHub Pages and Binder."""

import re
from pathlib import Path

from ...errors import CourseError
from .contents import launch_link, site_link
from .destination import Record
from .publication import write_edition

_REPO = re.compile(
    r"(?:(?:https://)?(?:www\.)?github\.com/|git@github\.com:)?"
    r"([A-Za-z0-9-]+/[A-Za-z0-9_.-]+?)(?:\.git)?/?"
)


def publish(
    course: Path, folder: Path, repo: str | None = None, homework: list[str] | None = None
) -> str:
    """Says what was done, and what the instructor does next."""
    if repo is not None:
        if not (match := _REPO.fullmatch(repo.strip())):
            raise CourseError(
                f"--repo takes a GitHub repository as OWNER/NAME, and {repo!r} is not."
            )
        repo = match[1]
    record = Record(repo, homework)
    lines = write_edition(course, folder, record)
    (folder / "binder/postBuild").chmod(0o755)
    return "\n".join(lines + _next_steps(folder, record.repo))


def _next_steps(folder: Path, repo: str | None) -> list[str]:
    if not repo:
        return ["For the site's and Binder's links, publish again with --repo OWNER/NAME."]
    lines = [
        "",
        f"Once only, at https://github.com/{repo}/settings/pages, set Source to GitHub Actions.",
        "To put the course online, run these in that folder:",
    ]
    if not (folder / ".git").exists():
        lines += ["  git init -b main", f"  git remote add origin https://github.com/{repo}.git"]
    return [
        *lines,
        '  git add -A\n  git commit -m "Publish the course"\n  git push -u origin HEAD',
        f"In a few minutes the site is up. Give your students its link:\n  {site_link(repo)}",
        f"The same course on Binder:\n  {launch_link(repo)}",
    ]
