"""A count of one reads as well as any other."""

from lsq_widgets import DataTable, FitExplorer, Practice, Quiz, ResistorBench
from lsq_widgets.homework import Choice, Question
from tests.widgets.test_quiz_file import GOOD, written


def test_practice_with_one_box():
    shape = Choice("shape", "It is a", options=["circle", "rectangle"], right="B")
    practice = Practice(Question("Think of a square.", parts=[shape]))
    assert practice.result["verdict"] == "Boxes that are right: 0 of 1."


def test_one_point_row_question_or_experiment(tmp_path):
    explorer = FitExplorer([1], [2])
    assert repr(explorer).startswith("FitExplorer with 1 point.")
    assert explorer.still()[0]["description"].endswith("with 1 point.")
    assert repr(DataTable([1], [2])).startswith("DataTable with 1 row.")
    assert repr(Quiz(written(tmp_path, GOOD))) == "Quiz, with 1 question."
    assert "of 1 fitted value of R" in ResistorBench().result["pile"]["description"]
