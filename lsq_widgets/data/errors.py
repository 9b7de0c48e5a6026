"""What goes wrong with data, in words that a first-year student can act on."""


class DataError(ValueError):
    """The data cannot be used as given. The message names the cause and the way out."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook prints: the package's own lines would only bury the message."""
        return [f"DataError: {self}"]


class AmbiguousComma(DataError):
    """A number such as 1,250 has two readings, and nothing else in the table decides."""


def quoted(value: object) -> str:
    """A user's value, short enough to stand in a message."""
    text = str(value)
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"
