"""What a check reports."""

from dataclasses import dataclass

from ..content.notebooks import about_cell


@dataclass(frozen=True)
class Finding:
    """A fault fails the check. Anything else is a note, which may be as the instructor meant."""

    text: str
    is_fault: bool = True


def in_cell(file: str, index: int, source: str, problem: str, is_fault: bool = True) -> Finding:
    return Finding(about_cell(file, index, source, problem), is_fault)
