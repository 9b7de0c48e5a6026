"""What goes wrong with data, in words that a first-year student can act on."""

from collections.abc import Sequence


class DataError(ValueError):
    """The data cannot be used as given. The message names the cause and the way out."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook prints: the package's own lines would only bury the message."""
        return [f"DataError: {self}"]


class DataWarning(UserWarning):
    """The data were read, but something in them was left out or read in one of two ways."""


def quoted(value: object) -> str:
    """A user's value, short enough to stand in a message."""
    text = str(value)
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def listed(items: Sequence[object], most: int = 6) -> str:
    """Items as a sentence lists them: 3, 5 and 7."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
