"""A blank written answer gets a final 0 only with proof that the student added nothing."""

import json
import tarfile
from dataclasses import replace
from pathlib import Path

import pytest
from nbformat import from_dict
from nbformat.v4 import new_markdown_cell, new_raw_cell

from tests.grading.autograde.work import grade, hand_in, scores, shipped
from tests.grading.classes import FULL, blank, insert_after, place, unwritten, work
from tests.homework.notebooks import append, cell

pytestmark = pytest.mark.slow

WORDS = "Squares are smooth"
PICTURE = {"image.png": {"image/png": "AAAA"}}
FIRST_RELEASE = Path(__file__).parents[1] / "store/made_up_course_0.1.0.tar.xz"


def typed_into(notebook, cell_id, words=WORDS):
    next(each for each in notebook.cells if each.id == cell_id).source += f"\n\n{words}"
    return notebook


def insert_slip(notebook, value):
    """The slip is in the answer's cell. The right answer follows, so that no mark is lost."""
    cell(notebook, "p1_prediction_answer").source = f"prediction1={value}"
    return insert_after(notebook, "p1_prediction_answer", "prediction1 = 7.8")


SLIPS = ["a1+b1*(7", 'float("nan")', "7.8 marks", '"seven point eight']
PLACEMENTS = {
    "under the next heading": lambda n: typed_into(n, "p6_text"),
    "in the title": lambda n: typed_into(n, "title"),
    "in the hand-in text": lambda n: typed_into(n, "hand_in_text"),
    "in the hand-in code": lambda n: typed_into(n, "hand_in", f"# {WORDS}"),
    "in a data cell": lambda n: typed_into(n, "p2_data", f"# {WORDS}"),
    "in a test": lambda n: typed_into(n, "p4", f"# {WORDS}"),
    "in a text cell at the top": lambda n: insert_after(n, "setup", new_markdown_cell(WORDS)),
    "in a raw cell at the end": lambda n: insert_after(n, "hand_in", new_raw_cell(WORDS)),
    "as a comment in an answer": lambda n: append(n, {"p9_answer": f"# {WORDS}"}),
    "as a comment after code": lambda n: append(n, {"p4_answer": f"pass  # {WORDS}"}),
    "as a comment after a slip": lambda n: insert_slip(n, f"(7  # {WORDS}"),
    "under a slip": lambda n: insert_slip(n, f"(7\n{WORDS}"),
    "in the roll number's cell": lambda n: append(n, {"roll_number": f"# {WORDS}"}),
    "as a string": lambda n: insert_after(n, "p1_line", f"why = '{WORDS}'"),
    "bare in a code cell": lambda n: insert_after(n, "p1_line", WORDS),
    "as one word": lambda n: insert_after(n, "p1_line", "# smooth"),
    "as one bare word": lambda n: insert_after(n, "p1_line", "smooth"),
    "in Hindi": lambda n: insert_after(n, "p1_line", "# वर्ग चिकने होते हैं"),
    "as code beside the box": lambda n: insert_after(n, "p5", "abs(-2) < (-2) ** 2"),
    "as a picture": lambda n: insert_after(
        n, "p9", new_markdown_cell("![](attachment:image.png)", attachments=PICTURE)
    ),
}


def first_release():
    """The notebooks of a class that was graded with 0.1.0, each with its stored result."""
    with tarfile.open(FIRST_RELEASE) as archive:
        read = lambda name: archive.extractfile(f"assignments/records/hw1/{name}").read()  # noqa: E731
        stored = json.loads(read("results/11.json"))
        return from_dict(json.loads(read(f"files/{stored['file_digest']}.ipynb"))), stored


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("written")
    notebooks = {name: move(unwritten("R1")) for name, move in PLACEMENTS.items()}
    notebooks |= {slip: insert_slip(unwritten("R1"), slip) for slip in SLIPS}
    notebooks["other words"] = typed_into(unwritten("R1"), "title", "Squares are round")
    notebooks["nothing"] = unwritten("R1")
    notebooks["only code"] = insert_after(unwritten("R1"), "p1_line", "gap = sum_y - a1\ngap")
    notebooks["a magic"] = insert_after(unwritten("R1"), "setup", "%matplotlib inline")
    notebooks["answered"] = work("R1")
    notebooks["answered, with a comment"] = work("R1", p9_answer="# tidy this")
    notebooks["answered, and continued"] = typed_into(work("R1"), "p6_text")
    notebooks["answered, on an older wording"] = older = work("R1")
    older.cells[0].source = older.cells[0].source.replace("the", "teh", 1)
    notebooks["skipped bonus"] = typed_into(unwritten("R1"), "p5")
    notebooks["as a heading"] = unwritten("R1")
    cell(notebooks["as a heading"], "p5").source += "\n# Answer: smooth"
    notebooks["two pictures"] = two = work("R1")
    cell(two, "p5").update(source="![](attachment:image.png)", attachments=PICTURE)
    second = {"image.png": {"image/png": "BBBB"}}
    insert_after(two, "p5", new_markdown_cell("![](attachment:image.png)", attachments=second))
    notebooks["relinked"] = unwritten("R1")
    title = notebooks["relinked"].cells[0]
    title.source = title.source.replace("](../notebooks/", "](../notebooks/renamed/")
    notebooks["first release"] = first_release()[0]
    notebooks["first release, unwritten"] = old = first_release()[0]
    for name in ("p5", "p7"):
        old.cells[place(old, name)].source = f"<!-- answer: {name} -->\n\nYOUR ANSWER HERE"
    works = {name: hand_in(folder, {"hw1.ipynb": each}) for name, each in notebooks.items()}
    for photo in ("one", "another"):
        works[f"{photo} photo"] = hand_in(folder, {"hw1.ipynb": unwritten("R1"), "a.jpg": photo})
    works["photo with no copy"] = replace(works["nothing"], enclosures={"a.jpg": folder / "gone"})
    works["handwritten"] = hand_in(folder, {"hw1.ipynb": blank("R1"), "hw1.pdf": "%PDF"})
    module = {"hw1.ipynb": insert_after(unwritten("R1"), "setup", "import mine"), "mine.py": "n=1"}
    works["own module"] = hand_in(folder, module)
    return grade(shipped(folder), works)


@pytest.mark.parametrize("where", PLACEMENTS)
def test_words_anywhere_wait_for_the_marker_who_is_shown_them(results, where):
    result = results[where]
    assert result.verdicts["p5"].score is None and result.verdicts["p5"].maybe_elsewhere
    (shown,) = (each for each in result.cells if each.may_be_answer)
    assert any(word in shown.text for word in ("smooth", "वर्ग", "abs", "attachment"))
    assert shown.part and sum(scores(result).values()) == FULL


@pytest.mark.parametrize(
    "student",
    [
        "nothing",
        "only code",
        "a magic",
        "relinked",
        "own module",
        "first release, unwritten",
        *SLIPS,
    ],
)
def test_with_no_words_added_a_blank_is_a_final_zero(results, student):
    result = results[student]
    assert all(result.verdicts[name].score == 0 for name in ("p5", "p7"))
    assert result.verdicts["p5"].unanswered and result.notes == ()


@pytest.mark.parametrize("student", ["one photo", "photo with no copy", "handwritten"])
def test_an_enclosed_file_may_hold_the_answer(results, student):
    result = results[student]
    assert (result.verdicts["p5"].score, result.hold) == (None, "")
    first = "p1_sums, p1_line" if student == "handwritten" else "p5, p7"
    assert f"enclosed file: {first}" in result.notes[0]


def test_another_problems_answer_is_no_stray_text(results):
    result = results["skipped bonus"]
    bonus = result.verdicts["p7"]
    assert (bonus.score, bonus.unanswered, bonus.maybe_elsewhere) == (0, True, False)
    assert result.verdicts["p5"].score is None and not any(c.may_be_answer for c in result.cells)


def test_an_answer_that_runs_on_outside_its_box_is_shown_whole(results):
    assert [c.text for c in results["answered, and continued"].cells if c.slot is None] == [WORDS]


def test_a_heading_is_not_taken_for_the_cells_marker(results):
    assert results["as a heading"].verdicts["p5"].score is None


def test_pictures_with_one_name_are_both_kept(results):
    (box,) = (each for each in results["two pictures"].cells if each.part == "p5")
    assert sorted(forms["image/png"] for forms in box.attachments.values()) == ["AAAA", "BBBB"]
    assert all(box.text.count(f"(attachment:{name})") == 1 for name in box.attachments)


def test_a_mark_carries_over_only_while_all_that_may_be_the_answer_is_the_same(results):
    answer = {name: result.verdicts["p5"].answer for name, result in results.items()}
    assert answer["answered"] == answer["answered, with a comment"]
    assert answer["answered"] == answer["answered, on an older wording"]
    assert answer["answered"] != answer["answered, and continued"]
    different = ("nothing", "in the title", "other words", "one photo", "another photo")
    assert len({answer[name] for name in different}) == len(different)


def test_work_on_the_first_release_is_read_as_it_was_then(results):
    stored, result = first_release()[1], results["first release"]
    assert {name: (v.score, v.answer) for name, v in result.verdicts.items()} == {
        name: (verdict["score"], verdict["answer"]) for name, verdict in stored["verdicts"].items()
    }
    assert result.notes == ()
