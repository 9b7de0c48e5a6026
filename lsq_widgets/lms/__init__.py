"""What each learning management system calls its files and its students: one file for each."""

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
    Person,
    unpadded,
)
from .headings import plain_title
from .interface import Download
from .names import names_agree, names_differ
from .sheets import Sheet, SheetError
from .systems import class_list_in, origins, read_class_list, system

__all__ = [
    "DRAFT",
    "FOLDER",
    "LIST",
    "ROLL",
    "STUDENT_NUMBER",
    "ClassList",
    "Column",
    "Download",
    "Match",
    "Member",
    "Person",
    "Sheet",
    "SheetError",
    "class_list_in",
    "names_agree",
    "names_differ",
    "origins",
    "plain_title",
    "read_class_list",
    "system",
    "unpadded",
]
