"""What each learning management system calls its files and its students: one file for each."""

# Other packages import these names from here.
# ruff: noqa: F401

from .class_list import (
    DRAFT,
    FOLDER,
    LIST,
    ROLL,
    STUDENT_NUMBER,
    ClassList,
    Column,
    Match,
    Member,
    unpadded,
)
from .headings import plain_title
from .interface import Download
from .moodle import keep_status_if_reopened
from .names import names_agree, names_differ
from .sheets import Sheet, SheetError
from .systems import class_list_in, origins, read_class_list, system
