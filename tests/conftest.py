import os
import signal
import sys
from pathlib import Path

import pytest

# Plain nbgrader looks for `alembic` on the path, and `.venv/bin/pytest` does not put it there.
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
# No test may fetch Pyodide from its real address. This one fails before any connection is made.
os.environ["LSQ_PYODIDE_URL"] = "not-in-tests:"
# A background job ignores Ctrl+C, and would pass that on to the servers that tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The slowest files go first, so that the workers finish together."""
    rank = {}
    for item in items:
        uses_browser = "browser" in item.path.parts
        if uses_browser or item.path.suffix == ".ipynb":
            item.add_marker(pytest.mark.slow)
        installs = any(map(item.get_closest_marker, ["wheel", "binder"]))
        slowness = (installs, uses_browser, bool(item.get_closest_marker("slow")))
        rank[item.path] = max(rank.get(item.path, slowness), slowness)
    items.sort(key=lambda item: rank[item.path], reverse=True)
