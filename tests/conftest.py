import os
import signal
import sys
from pathlib import Path

# Plain nbgrader looks for `alembic` on the path, and `.venv/bin/pytest` does not put it there.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
# A background job ignores Ctrl+C, and would pass that on to the servers that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that both workers finish together."""

    def is_quick(item):
        installs = any(map(item.get_closest_marker, ["wheel", "binder"]))
        return not installs, "browser" not in item.path.parts, "course" not in item.path.parts

    rank = {}
    for item in items:
        rank[item.path] = min(rank.get(item.path, is_quick(item)), is_quick(item))
    items.sort(key=lambda item: rank[item.path])
