"""The Pyodide that tests of the portable sandbox use."""

import json
import os
from pathlib import Path

import pytest

from lsq_widgets.grading.sandbox import pyodide

FOLDER = Path(os.environ.get("LSQ_PYODIDE", ""))


def pyodide_for_tests(tmp_path_factory):
    """Its folder. From here on, one cache serves this run's tests, in place of the user's."""
    if "LSQ_PYODIDE" not in os.environ:
        pytest.skip("LSQ_PYODIDE is not set: see tests/pyodide_runtime.py")
    run = tmp_path_factory.getbasetemp()
    cache = (run.parent if "PYTEST_XDIST_WORKER" in os.environ else run) / "cache"
    cache = Path(os.environ.get("LSQ_TEST_CACHE", cache))
    pyodide.CACHE = cache / "lsq-widgets" / pyodide.VERSION
    return FOLDER


def pyodide_has(package):
    return package in json.loads((FOLDER / pyodide.LOCK).read_bytes())["packages"]
