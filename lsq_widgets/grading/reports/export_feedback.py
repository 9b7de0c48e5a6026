"""Every finished student's feedback in one zip, named so that their LMS hands it back."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from lsq_widgets import lms

from ..model import Assignment, Result, Standing
from .feedback import feedback_notebook, feedback_page


def feedback_zip(assignment: Assignment, finished: Iterable[tuple[Standing, Result]]) -> bytes:
    return _zipped(file for each in finished for file in _replies(assignment, *each))


def _replies(
    assignment: Assignment, standing: Standing, result: Result
) -> Iterator[tuple[str, bytes]]:
    student, page = standing.student, f"{assignment.name}-feedback.html"
    page_name, uploads = "", defaultdict(list)
    for notebook, counted in student.counted.items():
        # A file that the instructor added goes back in place of one that came through the LMS.
        for attempt in (counted, *student.attempts):
            system = lms.system(attempt.system)
            name = system.feedback_name(PurePosixPath(attempt.path), page)
            if not system.returns_notebooks:
                page_name = page_name or name
            elif name.lower().endswith((".ipynb", ".zip")):
                uploads[name].append(notebook)
                break
    for name, notebooks in uploads.items():
        files = [
            (f"{n}.ipynb", feedback_notebook(assignment, standing, result, n)) for n in notebooks
        ]
        yield name, _zipped(files) if name.lower().endswith(".zip") else files[0][1]
    if not uploads:
        text = feedback_page(assignment, standing, result)
        yield page_name or f"{student.key}_{page}", text.encode(errors="replace")


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """The members of a group share one upload, and so one reply."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files:
            if name not in archive.namelist():
                archive.writestr(name, data)
    return content.getvalue()
