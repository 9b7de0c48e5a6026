"""What a check reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    """A fault fails the check. Anything else is a note, which may be as the instructor meant."""

    text: str
    is_fault: bool = True


def in_cell(file: str, index: int, source: str, problem: str, is_fault: bool = True) -> Finding:
    """Jupyter shows no cell numbers, so the cell's first words are given too."""
    words = " ".join(source.split())
    start = words if len(words) <= 40 else f"{words[:39]}…"
    return Finding(f"{file}, cell {index + 1} ({start}): {problem}", is_fault)
