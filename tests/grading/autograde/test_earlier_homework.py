"""Homework 1 to 3 as releases 0.1 to 0.3 gave them out, graded on today's source.

The archive has each release's blank notebooks. Never write it again.
"""

import tarfile
from pathlib import Path

import nbformat
import pytest

from lsq_widgets.grading.autograde import survey
from tests.grading.autograde.work import grade, hand_in, scores, shipped
from tests.grading.classes import as_bytes
from tests.homework.notebooks import append, automatic_points, cell, role, source

ARCHIVE = Path(__file__).with_name("released_0.1_to_0.3.tar.xz")
RELEASES = {"hw1": ["0.1", "0.2", "0.3"], "hw2": ["0.1", "0.2", "0.3"], "hw3": ["0.2", "0.3"]}
# Slips, and what their parts earn. Release 0.3 gave the same, but 0 where only the error is wrong.
SLIPS = {
    "hw1": ({"p1_sums_answer": "sum_x2 = 900"}, {"p1_sums": 0}),
    "hw2": ({"p1_resistance_answer": "resistance_error **= 2"}, {"p1_resistance": 1.5}),
    "hw3": ({"p2_outlier_answer": "choice2 = 'C'"}, {"p2_outlier": 0}),
}


def as_released(release, name):
    with tarfile.open(ARCHIVE) as archive:
        return nbformat.reads(archive.extractfile(f"{release}/{name}.ipynb").read().decode(), 4)


def with_code_answers(release, name):
    """The written answers stay blank, so any old text that passed for the student's would show."""
    notebook = as_released(release, name)
    for model in source(name).cells:
        if role(model)["solution"] and model.cell_type == "code":
            solution = model.source.split("### BEGIN SOLUTION")[1].split("### END")[0]
            cell(notebook, model.id).source += solution
    return append(notebook, SLIPS[name][0])


@pytest.mark.parametrize("name", RELEASES)
def test_every_cell_keeps_its_id_its_place_and_its_marks(name):
    def outline(cells):
        return [
            (c.id, c.cell_type, role(c).get("solution", False), role(c).get("points"))
            for c in cells
        ]

    for release in RELEASES[name]:
        then = as_released(release, name).cells
        ids = {each.id for each in then}
        assert outline(each for each in source(name).cells if each.id in ids) == outline(then)


@pytest.mark.slow
@pytest.mark.parametrize("name", RELEASES)
def test_it_earns_its_marks_and_no_old_words_pass_for_the_students(name, tmp_path):
    notebooks = {release: with_code_answers(release, name) for release in RELEASES[name]}
    for release in RELEASES[name]:
        notebooks[f"{release} from Colab"] = bare = with_code_answers(release, name)
        for each in bare.cells:
            each.metadata = {}
            del each["id"]
    assignment = shipped(tmp_path, name)
    works = {who: hand_in(tmp_path, {f"{name}.ipynb": work}) for who, work in notebooks.items()}
    for who, result in grade(assignment, works).items():
        assert not survey(assignment, as_bytes(notebooks[who])).fault
        assert scores(result) == automatic_points(source(name)) | SLIPS[name][1], who
        assert all(v.score == 0 for v in result.verdicts.values() if not v.is_test), who
        assert not result.hold and len(result.notes) == ("Colab" in who), (who, result.notes)
        assert all(each.slot is not None and not each.may_be_answer for each in result.cells)
