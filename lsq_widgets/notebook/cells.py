"""A notebook's cells, however an editor has left them."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

MARKER = re.compile(r"^[ \t]*(?:#|<!--)[ \t]*answer:[ \t]*([\w-]*\w)[ \t]*(?:-->)?", re.M | re.I)
MOST_CELLS = 2000
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")


class Unreadable(Exception):
    """The message completes a sentence that begins with the file's name."""


@dataclass
class SavedCell:
    """`run_order` is the number that Jupyter showed beside it, or 0 if it has none.

    `error` is the name of the exception that its saved output shows.
    """

    type: str
    text: str
    id: str = ""
    nbgrader: Mapping[str, Any] = field(default_factory=dict)
    run_order: int = 0
    attachments: dict[str, dict[str, str]] = field(default_factory=dict)
    error: str = ""

    @property
    def grade_id(self) -> str:
        return str(self.nbgrader.get("grade_id", ""))


def read_notebook(content: bytes) -> list[SavedCell]:
    start = content[:200].strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    if start.startswith(b"%PDF"):
        raise Unreadable("is a PDF, not a notebook")
    if start.startswith(b"<"):
        raise Unreadable("is a web page, not a notebook")
    if not start.startswith(b"{"):
        raise Unreadable("is not a notebook" if content else "is empty")
    try:
        return read_cells(json.loads(content, strict=False))
    except (ValueError, RecursionError):
        raise Unreadable("is cut off or damaged, as by an upload that did not finish") from None


def read_cells(notebook: object) -> list[SavedCell]:
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise Unreadable("is not a Jupyter notebook")
    if len(cells) > MOST_CELLS:
        raise Unreadable(f"has more than {MOST_CELLS:,} cells")
    return [_read_cell(cell) for cell in cells if isinstance(cell, dict)]


def marker_in(text: str) -> str:
    """The name in an answer cell's first line, which outlasts its metadata."""
    return found[1] if (found := MARKER.search(text)) else ""


def without_marker(text: str, name: str) -> str:
    """Only the marker for `name` goes: "# Answer: yes" is a student's heading."""
    return MARKER.sub(lambda found: "" if found[1] == name else found[0], text).strip()


def squeezed(text: str) -> str:
    """Text to compare by: editors differ in their line endings and trailing spaces."""
    return " ".join(text.split())


def _read_cell(cell: dict[str, Any]) -> SavedCell:
    metadata, attachments = _part(cell, "metadata"), _part(cell, "attachments")
    count, outputs = cell.get("execution_count"), cell.get("outputs")
    shown = outputs if isinstance(outputs, list) else []
    return SavedCell(
        type="code" if cell.get("cell_type") == "code" else "markdown",
        text=_joined(cell.get("source")).replace("\r\n", "\n"),
        id=str(cell.get("id") or metadata.get("id") or ""),
        nbgrader=_part(metadata, "nbgrader"),
        run_order=count if isinstance(count, int) else 0,
        attachments={_joined(name): _pictures(_part(attachments, name)) for name in attachments},
        error="".join(_joined(output.get("ename")) for output in shown if isinstance(output, dict)),
    )


def _pictures(forms: dict[str, Any]) -> dict[str, str]:
    joined = {_joined(form): _joined(data) for form, data in forms.items()}
    return {form: data for form, data in joined.items() if _BASE64.fullmatch(data)}


def _part(mapping: dict[str, Any], key: str) -> dict[str, Any]:
    return mapping[key] if isinstance(mapping.get(key), dict) else {}


def _joined(text: object) -> str:
    """Without half characters, which JSON can hold but UTF-8 cannot."""
    whole = "".join(map(str, text)) if isinstance(text, list) else str(text or "")
    return whole.encode(errors="replace").decode()
