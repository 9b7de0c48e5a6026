"""What a notebook's cells ask of the class, and what the projector makes of the answers."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from scipy import stats

from lsq_widgets import CorrelationExplorer, DataError, DataTable, FitExplorer, IntervalBench, Quiz
from lsq_widgets.classroom.finding import activities_of
from lsq_widgets.widgets.reopening import STATE

QUIZ = Path(__file__).parents[2] / "notebooks/quizzes/least_squares_line.toml"
X, Y = [1, 2, 3, 4, 5], [2, 4, 5, 4, 5]


def from_widget(widget, *tags):
    cell = new_code_cell(metadata={"tags": list(tags)})
    cell.outputs = [{STATE: widget.get_state(["setup", "work", "result"])}]
    return list(activities_of(cell))


def from_text(source, *tags):
    return list(activities_of(new_markdown_cell(source, metadata={"tags": list(tags)})))


def points(plot, shape, style):
    marks = [each for each in plot["marks"] if (each["shape"], each["style"]) == (shape, style)]
    return np.array([point for each in marks for point in each["points"]])


@pytest.mark.parametrize("bullet", ["-", "*", "+", "1.", "2)"])
@pytest.mark.parametrize("tag", ["vote=2", "Vote = 2"])
def test_a_tagged_list_is_a_vote(bullet, tag):
    [vote] = from_text(f"**Predict:** which?\n\n{bullet} Up\n{bullet} $x^2$\n  or so\n", tag)
    assert (vote.headings, vote.truth) == (["Up", "$x^2$\n  or so"], 1)
    assert vote.question == "<p><strong>Predict:</strong> which?</p>\n"


@pytest.mark.parametrize(
    ("source", "tag", "message"),
    [
        ("Which?", "vote", "list of two or more"),
        ("Which?\n\n- A\n- B", "vote=3", "vote=2"),
        ("Which?\n\n- A\n- B", "vote=B", "vote=2"),
        ("How many?", "guess=lots", "lots"),
    ],
)
def test_a_slip_in_a_tag_is_explained(source, tag, message):
    with pytest.raises(DataError, match=message):
        from_text(source, tag)


def test_a_comment_reaches_neither_phones_nor_projector():
    source = "Which? <!-- Most\nsay A. -->\n\n- A\n- B <!-- right -->"
    [vote] = from_text(f"{source}\n\n<details>\n\nB rises.\n</details>", "vote=2")
    assert (vote.question, vote.headings) == ("<p>Which?</p>\n", ["A", "B"])
    assert vote.solution == "<p>B rises.</p>\n"


def test_code_is_never_taken_for_a_question():
    with pytest.raises(DataError, match="text cell"):
        list(activities_of(new_code_cell("secret = 1", metadata={"tags": ["guess"]})))


@pytest.mark.parametrize("tag", ["vote=1", "guess=861"])
def test_a_folded_answer_waits_for_the_teacher(tag):
    [asked] = from_text(
        "So?\n\n- A\n- B\n\n<details><summary>Answer</summary>Secret</details>", tag
    )
    assert not re.search("Secret|861", asked.question + asked.controls())
    assert "Secret" in asked.solution


@pytest.mark.parametrize(
    "widget",
    [
        lambda: FitExplorer(X, Y, show=["guess", "totals"]),
        lambda: FitExplorer([1, 1], [2, 3], show=["guess", "fit"]),
        lambda: CorrelationExplorer(X, Y, show="lines"),
    ],
)
def test_some_widgets_ask_nothing(widget):
    assert from_widget(widget()) == []


def test_a_tag_turns_an_activity_off():
    assert from_widget(DataTable(X, Y), "no-activity") == []


def test_every_line_is_on_the_data_and_on_the_map():
    [line] = from_widget(FitExplorer(X, Y, show=["guess", "fit", "edit", "surface"]))
    assert json.loads(line.exhibit["widget"]["setup"])["options"]["show"] == ["guess", "squares"]
    assert not re.search(r"2\.2\b", json.dumps(line.exhibit))
    assert line.solution == "Fit Line finds ŷ = 2.2 + 0.6x, with S = 2.4."

    text, (data, surface) = line.picture(np.array([[1.0, 1.0], [4.0, 0.0]]))
    assert text == "The smallest S in the class is 4."  # 0 + 1 + 1 + 1 + 1
    (x0, y0), (x1, y1), (_, y2), (_, y3) = points(data, "curve", "class")
    assert [y0, y1, y2, y3] == pytest.approx([1 + x0, 1 + x1, 4, 4])
    assert points(surface, "dots", "class").tolist() == [[1, 1], [4, 0]]
    assert points(surface, "crosses", "fit") == pytest.approx(np.array([[2.2, 0.6]]))
    for ring in points(surface, "patch", "contour").reshape(5, -1, 2):
        levels = [sum((y - a - b * x) ** 2 for x, y in zip(X, Y, strict=True)) for a, b in ring]
        assert levels == pytest.approx([levels[0]] * len(levels))


def test_guesses_of_r_are_stacked_beside_the_true_value():
    [guess] = from_widget(CorrelationExplorer(X, Y))
    assert guess.truth == round(stats.pearsonr(X, Y).statistic, 2)
    assert "0.77" not in json.dumps([guess.question, guess.controls(), guess.exhibit])
    assert guess.checked([1.5], "") is None
    text, [plot] = guess.picture(np.array([[0.5], [0.9], [0.5], [0.6]]))
    assert text == "The median guess is 0.55."
    assert points(plot, "dots", "class").tolist() == [[0.5, 1], [0.9, 1], [0.5, 2], [0.6, 1]]
    assert set(points(plot, "curve", "truth")[:, 0]) == {0.77}


def test_each_student_has_an_interval_of_their_own():
    [experiment] = from_widget(IntervalBench(readings=6))
    intervals = np.array([experiment.checked([], f"{seed:08x}") for seed in range(40)])
    loads = np.linspace(1, 5, 6)
    for seed, interval in enumerate(intervals):
        lengths = 10 + 2 * loads + np.random.RandomState([seed, 6]).normal(0, 0.6, 6)
        fit = stats.linregress(loads, lengths)
        assert interval == pytest.approx([fit.slope - 2 * fit.stderr, fit.slope + 2 * fit.stderr])
    hits = sum(low <= 2 <= high for low, high in intervals)
    text, [plot] = experiment.picture(intervals)
    assert 0 < hits < 40
    assert text.startswith(f"{hits} of 40 intervals contain the true slope")
    assert len(points(plot, "stems", "misses")) == 40 - hits


def test_a_quiz_gives_phones_no_sign_of_the_right_option():
    votes = from_widget(Quiz(QUIZ))
    assert len(votes) == QUIZ.read_text().count("[[question]]")
    for vote in votes:
        assert vote.solution not in vote.question + vote.controls()
        tags = re.findall(r"<label.*?<span>", re.sub(r'value="\d"', "", vote.controls()))
        assert len(set(tags)) == 1


def test_a_label_stays_text():
    [pair] = from_widget(DataTable(x_label="<b>Span", y_label="Height"))
    assert "<b>" not in pair.question + pair.controls()
