"""Cells in, outputs and values out, confined. It knows nothing of marks."""

from .channel import Stopped
from .inside.values import NO_CHECK, final_value
from .launcher import CannotStart, Launcher, kill_family
from .protection import (
    PROTECTIONS,
    Sandbox,
    available_protections,
    choose_protection,
    package_folders,
)
from .remote import Variables
from .scratch import remove_leftovers, scratch_folder
from .session import CellRun, Session

__all__ = [
    "NO_CHECK",
    "PROTECTIONS",
    "CannotStart",
    "CellRun",
    "Launcher",
    "Sandbox",
    "Session",
    "Stopped",
    "Variables",
    "available_protections",
    "choose_protection",
    "final_value",
    "kill_family",
    "package_folders",
    "remove_leftovers",
    "scratch_folder",
]
