"""What each learning management system calls its files and its students: one file for each."""

from .class_list import FOLDER, LIST, ROLL, ClassList, Column, Match, Member, Person, unpadded
from .headings import plain_title
from .interface import Download, Glimpse, Origin
from .names import names_agree, names_differ
from .sheets import Sheet, SheetError, read_sheets
from .systems import class_list_in, origins, read_class_list, system

__all__ = [
    "FOLDER",
    "LIST",
    "ROLL",
    "ClassList",
    "Column",
    "Download",
    "Glimpse",
    "Match",
    "Member",
    "Origin",
    "Person",
    "Sheet",
    "SheetError",
    "class_list_in",
    "names_agree",
    "names_differ",
    "origins",
    "plain_title",
    "read_class_list",
    "read_sheets",
    "system",
    "unpadded",
]
