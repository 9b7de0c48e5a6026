"""Packs: the marking page as one file for each marker, with no student's name in it."""

import re
from base64 import b64encode
from hashlib import sha256
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from lsq_widgets.notebook.saving import write_atomically

from ...model import Attempt, GradingError, Standing, digest
from ..terminal import counted, say, shown
from .pages import SCRIPTS, TEMPLATES
from .state import Marking, waits

# pack.js stands in for server.js. It fills in the forms, so it comes before marking.js.
_MODULES = ("drafts.js", "pack.js", "mark_form.js", "marking.js")
_PICTURE_PIXELS = (2000, 2000)


def write_packs(marking: Marking, folder: Path, markers: int, by_question: bool) -> None:
    """Packs hold the written answers that still wait for a mark."""
    ledger, assignment = marking.ledger, marking.ledger.assignment
    everyone = list(marking.standings.values())
    names = [
        name
        for name, part in assignment.parts.items()
        if not part.is_test and any(waits(standing, name) for standing in everyone)
    ]
    if not names:
        raise GradingError(f"No written answer of {assignment.name} waits for a mark.")
    if by_question and markers > len(names):
        raise GradingError(
            f"There are more markers than questions to mark ({len(names)}). "
            "Leave out --by-question, so that each marker gets a share of the class."
        )
    # A page that is opened as a file cannot import modules, so they are joined into one.
    script = "".join((SCRIPTS / name).read_text(encoding="utf-8") for name in _MODULES)
    script = re.sub(r"^(import .*|export )", "", script, flags=re.MULTILINE)
    for place in range(1, markers + 1):
        share = everyone if by_question else marking.share(place, markers)
        questions = names[place - 1 :: markers] if by_question else names
        answers = {name: _waiting(share, name) for name in questions}
        path = folder / f"{assignment.name}-pack-{place}-of-{markers}.html"
        page = TEMPLATES.get_template("pack.html.j2").render(
            assignment=assignment,
            marking=marking,
            answers=answers,
            pack=path.stem,
            scope=digest(str(assignment.folder), path.name)[:12],
            embedded=lambda file: _data_address(file, ledger.file(file)),
            script=script,
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
        write_atomically(path, page)
        say(f"{shown(path)}: {counted(sum(map(len, answers.values())), 'answer')}")


def _waiting(share: list[Standing], name: str) -> list[Standing]:
    """Not in the order of the class list, which would hint at whose an answer is."""
    found = (standing for standing in share if waits(standing, name))
    return sorted(found, key=lambda standing: standing.student.result_key)


def _data_address(file: Attempt, path: Path) -> str:
    """A PDF, or a picture that is small enough to send. It is "" for any other file."""
    if file.name.lower().endswith(".pdf"):
        return f"data:application/pdf;base64,{b64encode(path.read_bytes()).decode()}"
    try:
        picture = ImageOps.exif_transpose(Image.open(path, formats=("PNG", "JPEG", "GIF", "WEBP")))
        picture.thumbnail(_PICTURE_PIXELS)
        # Unlike JPEG, WebP keeps a transparent background, which would otherwise turn black.
        picture.save(smaller := BytesIO(), "WEBP")
    except (OSError, Image.DecompressionBombError):
        return ""
    return f"data:image/webp;base64,{b64encode(smaller.getvalue()).decode()}"
