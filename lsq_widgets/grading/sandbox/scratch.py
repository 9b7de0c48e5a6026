"""The temporary folder in which students' work is run."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PREFIX = "lsq-grading-"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """First removes the folders of graders that were killed. One that is running holds its lock."""
    for lock in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*.lock"):
        with suppress(OSError), _removed_afterwards(lock.with_suffix("")):
            pass
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    with _removed_afterwards(folder):
        yield folder


@contextmanager
def _removed_afterwards(folder: Path) -> Iterator[None]:
    from filelock import FileLock  # Slow to import, and the workers never need it.

    lock = folder.with_suffix(".lock")
    with FileLock(lock, timeout=0, mode=0o600, thread_local=False):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
    lock.unlink(missing_ok=True)
