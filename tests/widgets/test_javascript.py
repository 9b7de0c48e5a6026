"""The JavaScript's own tests, in tests/js/. They need no browser."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

FILES = sorted((Path(__file__).parents[1] / "js").glob("*.test.js"))


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_under_node(file):
    if not shutil.which("node"):
        stop = pytest.fail if os.environ.get("LSQ_REQUIRE_BROWSER") else pytest.skip
        stop("Node.js 20 or later is not on PATH")
    environment = {**os.environ, "LSQ_PYTHON": sys.executable}
    done = subprocess.run(
        ["node", "--test", file], capture_output=True, encoding="utf-8", env=environment
    )
    assert done.returncode == 0, done.stdout + done.stderr
