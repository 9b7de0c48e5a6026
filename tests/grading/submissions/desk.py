"""Downloads taken in, with nothing written and no notebook run."""

from copy import deepcopy
from functools import cache
from pathlib import Path

from lsq_widgets import lms
from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.grading.autograde import survey
from lsq_widgets.grading.model import Inbox, Survey, digest
from lsq_widgets.grading.submissions import gather_students, receive, settle
from tests.course.scratch import put
from tests.grading.classes import write_zip


@cache
def homework():
    return load_assignment(Path(__file__).parents[3], "hw1")


@cache
def _survey(content):
    return survey(homework(), content)


class Desk:
    def __init__(self, folder, roster=None, **limits):
        self.folder, self.copies = folder, {}
        rows = lms.read_class_list(put(folder / "roster.csv", roster)).sheet.rows if roster else []
        self.inbox = Inbox(roster=rows, limits=limits)

    def keep(self, content):
        self.copies[digest(content)] = content
        return digest(content)

    def survey(self, attempt):
        return (
            Survey(fault=attempt.fault) if attempt.fault else _survey(self.copies[attempt.content])
        )

    def read(self, source):
        return receive(source, homework(), self.inbox, self.keep, self.survey)

    def take(self, *downloads):
        """Each download in turn, as a zip unless it is a path. Gives the students by id."""
        for files in downloads:
            source = (
                write_zip(self.folder / "download.zip", files) if type(files) is dict else files
            )
            self.inbox.add(self.read(source))
        students, self.left_out = gather_students(homework(), self.inbox, self.survey)
        return {student.id: student for student in students}

    def settle(self, who, **wish):
        students = list(self.take().values())
        path = Path(wish.get("file", ""))
        on_disk = self.read(path) if path.is_file() else []
        settled = deepcopy(self.inbox)  # A command that is refused saves nothing.
        settle(settled, students, who, self.survey, on_disk, **wish)
        self.inbox = settled
        return self.take()
