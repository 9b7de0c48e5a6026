"""What the HTML pages share. Whatever a student wrote is escaped or typeset, never passed on."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lsq_widgets.notebook.cells import MARKER

from ..model import number
from .problems import pictures
from .prose import as_typed, prose


def templates(*folders: Path) -> Environment:
    """The reports' templates, and those in `folders`."""
    environment = Environment(
        loader=FileSystemLoader([*folders, Path(__file__).with_name("templates")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(
        number=number, prose=prose, as_typed=as_typed, unlabelled=unlabelled, pictures=pictures
    )
    return environment


def render(template: str, **values: object) -> str:
    return _REPORTS.get_template(template).render(values)


def macros(template: str) -> Any:
    return _REPORTS.get_template(template).module


def unlabelled(text: str) -> str:
    """An answer without the line that names its cell."""
    return MARKER.sub("", text).strip("\n").rstrip()


_REPORTS = templates()
