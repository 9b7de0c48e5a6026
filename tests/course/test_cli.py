import errno
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
import sqlalchemy

from lsq_widgets.course.errors import CourseError
from tests.course.scratch import lsq, run


def test_help_begins_with_the_first_ten_minutes_and_has_a_place_for_every_command():
    output = lsq("--help").output
    commands = re.findall(r"^│ ([a-z][\w-]+) ", output, re.MULTILINE)
    assert commands[:4] == ["init", "start", "demo", "publish"]
    assert re.findall(r"╭─ (.+?) ─", output)[:2] == ["Options", "The first ten minutes"]
    assert "─ More ─" not in output


def wrapped(error):
    outer = CourseError("Something else failed.")
    outer.__cause__ = error
    return outer


def sqlite_is_full():
    """The error that SQLAlchemy really raises, from a database that may not grow."""
    with sqlalchemy.create_engine("sqlite://").connect() as database:
        database.exec_driver_sql("pragma max_page_count = 1")
        with pytest.raises(sqlalchemy.exc.OperationalError) as caught:
            database.exec_driver_sql("create table marks (mark)")
    return caught.value


@pytest.mark.parametrize(
    "error",
    [
        lambda: OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)),
        lambda: OSError(errno.ENOSPC, "in another language"),
        lambda: OSError(errno.EDQUOT, os.strerror(errno.EDQUOT), "marks.json"),
        lambda: shutil.Error([("a", "b", str(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))))]),
        lambda: wrapped(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))),
        sqlite_is_full,
    ],
)
def test_a_full_disk_gets_one_line(tmp_path, monkeypatch, error):
    def fail(*_):
        raise error()

    monkeypatch.setattr(Path, "write_bytes", fail)
    result = lsq("init", tmp_path)
    (line,) = result.output.splitlines()
    assert result.exit_code == 1 and line.startswith("The disk is full")


def test_a_command_that_reads_no_notebook_imports_no_notebook_library():
    code = "import sys, lsq_widgets.course.cli, lsq_widgets.course.content.settings\n"
    loaded = run(sys.executable, "-c", code + "print(*sys.modules)").split()
    assert "typer" in loaded and not {"nbgrader", "nbformat", "jsonschema"}.intersection(loaded)
