"""What the instructor's pages say of work that is held for its result."""

import re

import pytest
import requests

from tests.grading.classes import Classroom, work
from tests.grading.marking_server import MarkingServer

pytestmark = pytest.mark.slow


def test_the_overview_and_the_class_report_show_the_provisional_score(tmp_path):
    """The missing module costs the 2 marks of one part, of 26."""
    room, lacking = Classroom(tmp_path), "a2 = 0\nimport not_a_module\na2 = 40"
    room.grade({"one/hw1.ipynb": work("R1", p2_line_answer=lacking)})
    server = MarkingServer(room.folder)
    server.start()
    try:
        overview = requests.Session().get(server.address).text
    finally:
        server.stop()
    for page in (overview, (room.root / "grades/hw1-report.html").read_text("utf-8")):
        held = re.sub(r"<[^>]*>", "", page.partition(">Held")[2])
        assert re.search(r"one: .*not_a_module.*\(provisional score: 24 of 26\)", held)
        assert "lsq settle hw1 one --accept" in held
