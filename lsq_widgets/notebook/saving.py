"""The one way in which the package writes a file that it may have written before."""

from pathlib import Path
from uuid import uuid4


def write_atomically(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, so that a killed program leaves the old one or the new."""
    data = content if isinstance(content, bytes) else content.encode(errors="replace")
    if path.is_file() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid4().hex}.draft")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    except PermissionError as error:
        reason = "it is read-only, or open in another program"
        raise PermissionError(error.errno, reason, str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
