"""The templates of the marking pages, for the server and for packs."""

import mimetypes
from functools import partial
from pathlib import Path
from urllib.parse import quote

from ...reports.problems import shown_cells
from ...reports.rendering import templates
from .rubric import leading_up_to, rubric_for, without_delimiters
from .state import waits

# Any other kind of file could run a script as one of these pages, so it is only downloaded.
SHOWN_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
SCRIPTS = Path(__file__).with_name("static")

TEMPLATES = templates(Path(__file__).with_name("templates"))
TEMPLATES.filters.update(without_delimiters=without_delimiters, segment=partial(quote, safe=""))
TEMPLATES.globals.update(
    rubric_for=rubric_for, leading_up_to=leading_up_to, shown_cells=shown_cells, embedded=None
)
TEMPLATES.tests.update(
    waiting=waits, picture=lambda name: mimetypes.guess_type(name)[0] in SHOWN_PICTURES
)
