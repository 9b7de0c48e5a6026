import re

from tests.course.scratch import lsq


def test_help_begins_with_the_first_ten_minutes_and_has_a_place_for_every_command():
    output = lsq("--help").output
    commands = re.findall(r"^│ ([a-z][\w-]+) ", output, re.MULTILINE)
    assert commands[:4] == ["init", "start", "demo", "publish"]
    assert re.findall(r"╭─ (.+?) ─", output)[:2] == ["Options", "The first ten minutes"]
    assert "─ More ─" not in output
