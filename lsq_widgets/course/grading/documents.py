"""Read a handed-in notebook, however an editor has left it. Only its cells matter."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

_MARKER = re.compile(r"^[ \t]*(?:#|<!--)[ \t]*answer:[ \t]*([\w-]*\w)[ \t]*(?:-->)?", re.M | re.I)
_BASE64 = r"[A-Za-z0-9+/=\s]+"
_PASTED = re.compile(rf"data:image/(png|jpeg);base64,({_BASE64})")
MOST_CELLS = 2000


class Unreadable(Exception):
    """The message completes a sentence that begins with the file's name."""


@dataclass
class HandedCell:
    type: str
    text: str
    id: str = ""
    nbgrader: dict[str, Any] = field(default_factory=dict)
    run_order: int = 0
    pictures: list[tuple[str, str]] = field(default_factory=list)

    @property
    def grade_id(self) -> str:
        return str(self.nbgrader.get("grade_id", ""))

    @property
    def marker(self) -> str:
        found = _MARKER.search(self.text)
        return found[1] if found else ""


def read_cells(content: bytes) -> list[HandedCell]:
    try:
        notebook = json.loads(content, strict=False)
    except (ValueError, RecursionError):
        raise Unreadable("is cut off or damaged, as by an upload that did not finish") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Unreadable("is not a Jupyter notebook")
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"has more than {MOST_CELLS:,} cells")
    return [read_cell(cell) for cell in cells if isinstance(cell, dict)]


def without_marker(text: str) -> str:
    return _MARKER.sub("", text).strip()


def squeezed(text: str) -> str:
    """Text to compare by: editors differ in their line endings and trailing spaces."""
    return " ".join(text.split())


def writable(text: str) -> str:
    """Without half characters, which JSON and file names can hold but UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def read_cell(cell: dict[str, Any]) -> HandedCell:
    kind = "code" if cell.get("cell_type") == "code" else "markdown"
    text = _joined(cell.get("source")).replace("\r\n", "\n")
    read = HandedCell(kind, text, str(cell.get("id") or _part(cell, "metadata").get("id") or ""))
    read.nbgrader = _part(_part(cell, "metadata"), "nbgrader")
    if isinstance(count := cell.get("execution_count"), int):
        read.run_order = count
    if kind == "markdown":
        # A proof is often a photograph pasted into the answer.
        read.pictures = _PASTED.findall(text)
        read.text = _PASTED.sub("picture", text)
        for name in (attachments := _part(cell, "attachments")):
            for form in ("png", "jpeg"):
                data = _joined(_part(attachments, name).get(f"image/{form}"))
                read.pictures += [(form, data)] if re.fullmatch(_BASE64, data) else []
    return read


def _part(mapping: dict[str, Any], key: str) -> dict[str, Any]:
    return mapping[key] if isinstance(mapping.get(key), dict) else {}


def _joined(text: object) -> str:
    return writable("".join(map(str, text)) if isinstance(text, list) else str(text or ""))
