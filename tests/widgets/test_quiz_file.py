"""Quiz files: the course's own, and the slips an instructor makes in editing one."""

from collections import Counter
from pathlib import Path

import pytest

from lsq_widgets import DataError, Quiz
from lsq_widgets.widgets.quiz.quiz_file import read_quiz

QUIZZES = sorted((Path(__file__).parents[2] / "notebooks/quizzes").glob("*.toml"))
GOOD = r"""
[[question]]
text = 'What is $\bar{x}$?'
[[question.option]]
text = 'A mean'
reason = 'Yes.'
right = true
[[question.option]]
text = 'A sum'
reason = 'No.'
"""


def written(folder, text):
    path = folder / "quiz.toml"
    path.write_text(text, encoding="utf-8", newline="")
    return path


@pytest.mark.parametrize("path", QUIZZES, ids=lambda path: path.stem)
def test_neither_place_nor_length_gives_the_answer_away(path):
    questions = read_quiz(path).questions
    assert all(question.id != question.text for question in questions)
    assert {len(question.options) for question in questions} == {4}
    places = Counter(question.options.index(question.right) for question in questions)
    assert len(places) == 4 and max(places.values()) <= 2
    for extreme in (max, min):
        stands_out = sum(
            all(
                extreme(len(other.text), len(question.right.text)) != len(other.text)
                for other in question.options
                if not other.right
            )
            for question in questions
        )
        assert stands_out <= len(questions) / 3


def test_a_file_saved_by_notepad_reads_the_same(tmp_path):
    clean = read_quiz(written(tmp_path, GOOD))
    notepad = "\ufeff" + GOOD.replace("\n", "\r\n").replace("text", "Text")
    assert read_quiz(written(tmp_path, notepad)) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("right = true", "", "question 1 has 0 options marked right"),
        ("'No.'", "'No.'\nright = true", "question 1 has 2 options marked right"),
        ("right = true", "right = 'yes'", "option 1: write right = true"),
        ("reason = 'No.'", "", "option 2 needs a line reason"),
        ("reason = 'No.'", "reson = 'No.'", "unknown entry 'reson'"),
        ("'A sum'", "'A mean'", "same option twice"),
        ("'A sum'", "'Ohm's law'", "line 9.*apostrophe"),
        (r"'What is $\bar{x}$?'", r'"What is $\bar{x}$?"', "backslash inside double quotes"),
        (GOOD, "", "1 or more questions"),
        (GOOD, GOOD + GOOD, "same question twice"),
        (
            GOOD,
            (GOOD + GOOD.replace("What", "Why")).replace(
                "n]]\ntext = 'W", "n]]\nid = 1\ntext = 'W"
            ),
            "same id",
        ),
    ],
)
def test_a_slip_is_named_with_its_place(tmp_path, old, new, message):
    with pytest.raises(DataError, match=message):
        read_quiz(written(tmp_path, GOOD.replace(old, new)))


def test_mathematics_is_typeset_and_markup_stays_text(tmp_path):
    quiz = Quiz(written(tmp_path, GOOD.replace("A sum", "<img src=x onerror=alert(1)>")))
    (question,) = quiz.options["questions"]
    assert "<math" in question["text"]
    options = "".join(option["text"] for option in question["options"])
    assert "&lt;img" in options and "<img" not in options
