"""A question that an author writes: its text, its marks, and what is said of its faults."""

import re
from math import pi
from pathlib import Path

import numpy as np
import pytest

from lsq_widgets.homework import (
    CheckFailed,
    Choice,
    Function,
    Mistake,
    Number,
    Numbers,
    Plot,
    Question,
    QuestionError,
    Table,
    Tolerance,
    Written,
    check,
    load,
    standard,
)
from lsq_widgets.homework.findings import Marker
from lsq_widgets.homework.trial import try_question

MANUAL = (Path(__file__).parents[2] / "docs/questions.md").read_text(encoding="utf-8")
FIRST, *FRAGMENTS = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
PENDULUM = load("hw4", FIRST)["pendulum"]


def grade(question, roll="A1", follow_through=True, **answers):
    """The marks and findings of each automatic part, from cells like a homework's."""
    names, found = {"check": check, "question": question, "roll": roll, **answers}, {}
    with Marker(follow_through) as marker:
        for part in question.parts:
            if not part.by_hand:
                marks = eval(f"check.marks(question, {part.id!r}, roll)", names)
                found[part.id] = marks, marker.findings()
    return found


def marks(question, **answers):
    return [marks for marks, _ in grade(question, **answers).values()]


def said(capsys, question, id, **answers):
    eval(f"check.part(question, {id!r}, 'A1')", {"check": check, "question": question, **answers})
    return " ".join(capsys.readouterr().out.split())


def asking(*parts, **numbers):
    return Question(parts=parts, numbers=numbers)


def test_the_manuals_first_question_is_short_and_sound():
    assert len(FIRST.splitlines()) <= 20
    assert try_question(PENDULUM) == []


def test_every_other_example_in_the_manual_is_sound():
    code = FIRST + "from lsq_widgets.homework import *\n" + "\n".join(FRAGMENTS)
    questions = load("manual", code.replace("Practice(", "print("))
    assert len(questions) > 5
    assert {name: try_question(each, 30) for name, each in questions.items()} == dict.fromkeys(
        questions, []
    )


def test_numbers_depend_on_the_student_and_the_name_but_not_on_text_or_parts():
    mine = PENDULUM.numbers_for("A1")
    assert PENDULUM.numbers_for(" a1") == mine != PENDULUM.numbers_for("A2")
    assert Question(draw=PENDULUM.draw, name=PENDULUM.name).numbers_for("A1") == mine
    assert load("hw5", FIRST)["pendulum"].numbers_for("A1") != mine
    with pytest.raises(CheckFailed, match="roll number is not filled in"):
        PENDULUM.show("...", "{length}")


def test_an_authors_numbers_are_frozen():
    """If this fails, handed-in homework would be marked wrongly: mend the code, not the test."""
    code = "q = Question(draw=lambda dice: {'a': dice.decimal(0, 9, 3), 'b': dice.between(1, 999)})"
    (question,) = load("hw4", f"from lsq_widgets.homework import Question\n{code}").values()
    # From the SHA-256 of "hw4 q\nA1\n1" and of "hw4 q\nA1\n2".
    assert question.numbers_for("A1") == {"a": 3.51, "b": 821}


@pytest.mark.parametrize("roll", [f"R{number}" for number in range(25)])
def test_a_mistake_is_charged_once_however_it_was_rounded(roll):
    length, period = PENDULUM.numbers_for(roll).values()

    def g(squared):
        return float(f"{4 * pi**2 * length / squared:.3g}")

    for typed in (period**2, round(period**2, 2)):
        assert marks(PENDULUM, roll=roll, squared=typed, g=g(period**2)) == [1, 2]
        assert marks(PENDULUM, roll=roll, squared=typed, g=g(typed)) == [1, 2]
    for wrong in (period, period**3, 77.777):
        for used in (wrong, round(wrong, 2)):
            assert marks(PENDULUM, roll=roll, squared=round(wrong, 2), g=g(used)) == [0, 2]
        assert marks(PENDULUM, roll=roll, squared=wrong, g=1.1 * g(wrong) + 0.1) == [0, 0]
        assert marks(PENDULUM, roll=roll, squared=wrong, g=g(wrong), follow_through=False) == [0, 0]
    assert marks(PENDULUM, roll=roll, squared=..., g=g(period**2)) == [0, 2]
    for nothing in (..., "1", 0, 1):
        assert marks(PENDULUM, roll=roll, squared=nothing, g=g(1)) == [0, 0]
    _, findings = grade(PENDULUM, roll, squared=period**2, g=g(period))["g"]
    assert [mistake.name for mistake in findings.mistakes] == ["did not square T"]


@pytest.mark.parametrize(
    ("step", "first", "second", "follows"),
    [
        (lambda u, v, t: u + v * t, 7, 0, False),
        (lambda u, v, t: u + v * t, 0, 1, False),
        (lambda u, v, t: u + v * t, 0, 3, True),
        (lambda u, v, t: u + v * t, 3, 1, True),
        (lambda u, v, t: (u - v) / t, 8, 8, False),
        (lambda u, v, t: u * v * t, 0, 4, False),
    ],
)
def test_nothing_follows_from_values_that_leave_no_work(step, first, second, follows):
    question = asking(Numbers(["u", "v"], right=(12, 2.5)), Number("w", right=step), t=6)
    assert marks(question, u=first, v=second, w=step(first, second, 6))[1] == follows


def test_a_choice_follows_only_from_a_number_that_earned_marks():
    question = asking(
        Number("mass", right=4),
        Number("weight", right=lambda mass: 9.8 * mass),
        Choice("lift", options=["yes", "no"], right=lambda weight: "A" if weight < 50 else "B"),
    )
    assert marks(question, mass=8, weight=78.4, lift="B") == [0, 1, 1]
    assert marks(question, mass=4, weight=78.4, lift="B") == [1, 0, 0]
    assert marks(question, mass=4, weight=78.4, lift="A") == [1, 0, 1]


@pytest.mark.parametrize(
    ("first", "passes", "fails"), [(1290, [1295, 1300], [1296, 1291]), (1565, [1570], [1574])]
)
def test_a_whole_number_must_be_exact_after_an_earlier_part_too(first, passes, fails):
    question = asking(Number("u", right=1290), Number("v", right=lambda u: u + 5))
    found = [marks(question, u=first, v=value)[1] for value in passes + fails]
    assert found == [1] * len(passes) + [0] * len(fails)


@pytest.mark.parametrize(
    ("first", "passes", "fails"),
    [(6757, [0.00592, 0.0059, 0.006, 0.01], [0, 0.015, -0.004, 0.003]), (1081, [0.04], [0.03])],
)
def test_a_small_value_that_follows_from_a_slip_may_be_rounded_but_not_guessed(
    first, passes, fails
):
    question = asking(Number("u", right=4), Number("v", right=lambda u: 40 / u))
    found = [marks(question, u=first, v=value)[1] for value in passes + fails]
    assert found == [1] * len(passes) + [0] * len(fails)


def test_a_whole_number_must_follow_exactly_from_whole_numbers():
    question = asking(Number("n", right=139), Number("dof", right=lambda n: n - 2))
    assert [marks(question, n=149, dof=dof)[1] for dof in (146, 147, 148)] == [0, 1, 0]
    question = asking(Table("fx", right=[440, 104, 462]), Number("total", right=lambda fx: sum(fx)))
    assert [marks(question, fx=[447, 104, 462], total=t)[1] for t in (1013, 1014)] == [1, 0]


@pytest.mark.parametrize("carried", [float, lambda value: float(f"{value:.3g}")])
@pytest.mark.parametrize("divisor", [5, 6])
def test_a_student_may_carry_on_with_or_without_rounding_at_each_step(carried, divisor):
    """With the divisor 6, s is wrong. The mean is right, and is rounded too."""
    for seed in range(150):
        x = np.random.default_rng(seed).normal(52, 2, 6).round(1)
        question = asking(
            Number("mean", right=lambda x: x.mean()),
            Number("s", right=lambda x: x.std(ddof=1)),
            Number("t", right=lambda mean, s: (mean - 45) / s * 6**0.5),
            Number("square", right=lambda t: t * t),
            x=x,
        )
        mean, s = x.mean(), (sum((x - x.mean()) ** 2) / divisor) ** 0.5
        t = (carried(mean) - 45) / carried(s) * 6**0.5
        worked = {"mean": mean, "s": s, "t": t, "square": carried(t) ** 2}
        typed = {name: float(f"{value:.3g}") for name, value in worked.items()}
        assert marks(question, **typed) == [1, divisor == 5, 1, 1], seed


def test_a_rounded_step_may_be_followed_by_an_unrounded_one():
    question = asking(
        Number("v", right=178 / 9.4),
        Number("squared", right=lambda v: v * v),
        Number("energy", right=lambda squared: 1.2 * squared),
    )
    # 18.9² is 357.21, and 1.2 times that is 428.65.
    assert marks(question, v=18.9, squared=357, energy=429) == [1, 1, 1]
    assert marks(question, v=18.9, squared=357, energy=427) == [1, 1, 0]
    # 11.2² is 125.44, and the true square is 125.36. Both are written 125.
    question.parts[0].right = 131 / 11.7
    assert marks(question, v=11.2, squared=125, energy=151) == [1, 1, 1]


def test_a_number_that_code_is_given_counts_as_seen():
    part = Number("a", **SQUARE, starter="a = ...", solution="a = side**2")
    assert try_question(drawn(part, text="A square.")) == []


def test_a_number_follows_from_a_choice():
    question = asking(
        Choice("shape", options=["square", "cube"], right="B"),
        Number("size", hidden=True, right=lambda shape: 7 ** (2 if shape == "A" else 3)),
    )
    assert marks(question, shape="B", size=343) == [1, 1]
    assert marks(question, shape="A", size=49) == marks(question, shape="A", size=343) == [0, 1]
    assert marks(question, shape="B", size=49) == [1, 0]
    assert marks(question, shape=..., size=49) == [0, 0]
    assert marks(question, shape="A", size=49, follow_through=False) == [0, 0]


def test_a_student_may_carry_on_from_a_table_that_they_did_not_round():
    question = asking(
        Table("thirds", right=lambda x: [u / 3 for u in x]),
        Number("total", right=lambda thirds: 20 * sum(thirds)),
        x=[1, 2, 8],
    )
    # They divided by 7. In full, that gives 31.43; from the digits that they wrote, 31.40.
    found = [marks(question, thirds=[0.14, 0.29, 1.14], total=t) for t in (31.43, 31.4, 32)]
    assert found == [[0, 1], [0, 1], [0, 0]]
    assert marks(question, thirds=[0.11, 0.22, 0.89], total=20 * 11 / 9)[1] == 1
    assert marks(question, thirds=[0.17, 0.17, 0.17], total=10)[1] == 1


def test_an_authors_function_cannot_change_the_data():
    def middle(x):
        x.sort()
        return x[1]

    question = asking(Number("m", right=middle), Number("first", right=lambda x: x[0]), x=[9, 2, 5])
    assert marks(question, m=5, first=9) == [1, 1]
    function = asking(Function("f", right=middle, mistakes={"slip": middle}, unseen=[[9, 2, 5]]))
    assert marks(function, f=lambda x: x[1]) == [0]


def test_a_warning_from_a_students_value_is_not_printed(recwarn):
    """nbgrader gives no marks to a test that prints one."""
    root = Number("v", right=lambda u: u + 3, mistakes={"took a root": lambda u: np.sqrt(u)})
    assert marks(asking(Number("u", right=4), root), u=-7, v=-4) == [0, 1]
    assert not recwarn


def test_each_number_has_its_own_marks_unless_they_go_together():
    pair = {"mean": "x̄", "error": "its standard error"}
    own, together = (
        asking(Numbers(pair, marks=4, right=(9.81, 0.12), together=each)) for each in (False, True)
    )
    assert marks(own, mean=9.81, error=0.5) == marks(own, mean=9.81, error=...) == [2]
    assert marks(together, mean=9.81, error=0.5) == [0]
    table = asking(Table("squares", marks=2, right=lambda x: [u * u for u in x]), x=[3, 4, 5, 6])
    assert marks(table, squares=[9, 16, 25, 36]) == [2]
    assert marks(table, squares=[9, ..., "25", 35]) == [0.5]
    assert marks(table, squares=[9, 16]) == [0]


def test_a_table_says_which_of_its_entries_is_wrong(capsys):
    table = asking(Table("squares", right=lambda x: [u * u for u in x]), x=[3, 4, 5])
    hint = said(capsys, table, "squares", squares=[9, 17, 25])
    assert hint.endswith("Not right yet: look again at entry 2 of squares.")


def test_a_hand_written_test_tells_the_grader_how_many_of_its_numbers_passed():
    with Marker() as marker:
        check.value("the mean", 9.81, 9.81)
        with pytest.raises(CheckFailed) as caught:
            check.value("se", 0.5, 0.12)
        assert marker.findings([caught.value]).share == 0.5
        check.line_function(lambda x, y: (0, 1), [1, 2], [1, 2])
        with pytest.raises(CheckFailed) as caught:
            check.line_function(lambda x, y: (0, 1), [1, 2], [5, 2], unseen=True)
        assert marker.findings([caught.value]).share == 0


@pytest.mark.parametrize(
    ("right", "passes", "fails"),
    [
        (39.478, [39.48, 39.5, 39.44], [39, 39.4]),
        (1295, [1295, 1295.0], [1296, 1294.9]),
        (0.003972, [0.004, 0.00397], [0, 0.003]),
        (6.022e23 * 0.35, [2.11e23, 2.108e23, 2.107e23], [2.1e23]),
        (6.674e-11, [6.67e-11], [0, 6e-11]),
    ],
)
def test_two_decimals_or_three_figures_pass(right, passes, fails):
    question = asking(Number("it", right=right))
    assert [marks(question, it=value) for value in passes] == [[1]] * len(passes)
    assert [marks(question, it=value) for value in fails] == [[0]] * len(fails)


def test_an_error_may_be_given_to_two_figures():
    question = asking(Number("se", right=1.234, within=Tolerance(figures=2)))
    assert [marks(question, se=value) for value in (1.2, 1.23, 1.3, 1)] == [[1], [1], [0], [0]]


@pytest.mark.parametrize(
    ("value", "passes"), [(0.003872, 0), (0.0039, 0), (0.00397, 1), (0.004, 1)]
)
def test_a_named_mistake_never_passes(value, passes):
    by_n = Mistake("divided by n")
    assert marks(asking(Number("se", right=0.003972, mistakes={by_n: 0.003872})), se=value) == [
        passes
    ]
    if not passes:
        with pytest.raises(CheckFailed) as caught:
            check.value("se", value, 0.003972, {0.003872: by_n})
        assert caught.value.mistakes == (by_n,)


def test_a_mistake_is_named_only_when_no_other_fits(capsys):
    mistakes = {"doubled it": 7.341, "halved it": 7.338, "broke it": lambda: 1 / 0}
    question = asking(Number("it", right=5, mistakes=mistakes, why="Square it."))
    assert "doubled it" in said(capsys, question, "it", it=7.341)
    assert said(capsys, question, "it", it=7.34) == "✗ Not right yet: look again at it. Square it."


def test_a_hidden_part_says_nothing_until_it_is_marked(capsys):
    question = asking(
        Number("it", right=5, hidden=True), Choice("pick", options=["one", "two"], right="B")
    )
    for value, letter in [(5, "B"), (6, "A")]:
        assert said(capsys, question, "it", it=value).startswith(f"You entered it = {value}. It is")
        assert said(capsys, question, "pick", pick=letter).startswith(f"You chose {letter}. It is")
    assert all(part.secrets >= {"right", "mistakes", "working"} for part in question.parts)
    assert Plot("Plot it.", rubric="axes").secrets >= {"rubric", "solution"}
    assert "is not a number" in said(capsys, question, "it", it="1,234")


def test_a_function_is_tried_on_seen_and_unseen_arguments(capsys):
    def mean(values):
        return sum(values) / len(values)

    keywords = {"tries": [[1, 2, 6]], "gives": [3], "marks": 3}
    full = Function("mean", right=mean, unseen=[[917, 5]], mistakes={"added": sum}, **keywords)
    assert marks(asking(full), mean=mean) == [3]
    assert grade(asking(full), mean=sum)["mean"][1].mistakes[0].name == "added"
    earned, findings = grade(asking(full), mean=lambda values: sum(values) / 3)["mean"]
    assert earned == 0 and "other data" in findings.feedback and "917" not in findings.feedback
    for part in (full, Function("mean", **keywords)):
        assert said(capsys, asking(part), "mean", mean=lambda values: 3).startswith("✓")
        assert said(capsys, asking(part), "mean", mean=max).startswith("✗")


def test_a_ready_made_part_takes_other_variables_and_reaches_an_earlier_question():
    first = asking(standard.line(b="b1", a="a1"), x=[2, 4, 6, 8, 10], y=[3, 7, 5, 11, 9])
    second = Question(continues=first, numbers={"at": 7}, parts=[standard.prediction(marks=2)])
    assert [box.variable for box in first.parts[0].boxes] == ["b1", "a1"]
    assert first.version().right(first.parts[0]) == {"b1": 0.8, "a1": 2.2}
    assert marks(second, a1=3.8, b1=0.53, prediction=7.53) == [2]
    assert marks(second, prediction=7.53) == [0]


@pytest.mark.parametrize(
    ("text", "filled"),
    [
        ("{a} and {b:.2f} and {x}", "3 and 0.50 and 1, 2"),
        (r"$\frac{a}{b} + \bar{x} + e^{a} + x_{b} + \sqrt[3]{a} + {z}^2$", None),
        (r"$\text{mean} \begin{array}{cc} \{a\}$", None),
        (r"$\frac{{a}}{{b}} = {a} \times {b}$", r"$\frac{3}{0.5} = 3 \times 0.5$"),
        ("The set {1, 2}, and { c }", None),
        ("\n    Indented {a}.\n\n    Twice.\n", "Indented 3.\n\nTwice."),
    ],
)
def test_braces_in_latex_are_left_alone(text, filled):
    version = Question(text, numbers={"a": 3, "b": 0.5, "x": [1, 2]}).version()
    assert version.text == (filled or text)


def test_a_number_is_shown_with_every_digit_that_it_was_written_with():
    numbers = {"mass": 238.050788, "time": 1700000000.25, "sum": 0.1 + 0.2, "third": 1 / 3}
    version = Question("{mass} {time} {sum} {third}", numbers=numbers).version()
    assert version.text == "238.050788 1700000000.25 0.3 0.333333"


def test_a_table_goes_where_it_is_put_and_a_long_one_stands_on_its_side():
    def text(n):
        lists = {"x": list(range(n)), "y": [0.5] * n}
        return Question("A{table}B", numbers=lists, table={"x": "$x$", "y": "V"}).version().text

    assert text(2) == "A\n\n| $x$ | 0 | 1 |\n| --- | --- | --- |\n| V | 0.5 | 0.5 |\n\nB"
    row = Question(numbers={"y": [19.4, 63.0]}, table={"y": "mV"}).version().text
    assert row.startswith("| mV | 19.4 | 63.0 |")
    assert "| $x$ | V |\n| --- | --- |\n| 0 | 0.5 |" in text(8)


def test_a_version_has_what_a_paper_key_needs():
    version, part = PENDULUM.version("V1"), PENDULUM.parts[1]
    length, period = version.numbers.values()
    assert f"{length:g} m" in version.text
    assert version.right(part) == {"g": pytest.approx(4 * pi**2 * length / period**2)}
    ((mistake, gives),) = version.mistakes(part)
    assert gives == {"g": pytest.approx(4 * pi**2 * length / period)}
    assert f"{4 * pi**2 * length / period**2:.3g}" in version.working(part)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: asking(Number("Find g.", right=1)), "cannot be an answer's name"),
        (lambda: asking(Number("g", right=1), Number("g", right=2)), "no other part has"),
        (lambda: asking(Number("g", right=1, marks="two")), "`marks` must be a number"),
        (
            lambda: asking(Number("a", right=1, hidden=True), Number("b", right=lambda a: a)),
            "whose key is hidden",
        ),
        (lambda: asking(Number("a", "Now n is {n}.", numbers={"n": 3}), n=2), "cannot be shown"),
        (lambda: asking("Find g."), "must be a list of parts"),
        (lambda: Question("$\frac{1}{2}$"), "Put r before the quotes"),
        (lambda: Written("Why $2 \times 3$?"), "Put r before the quotes"),
    ],
)
def test_a_fault_that_needs_no_draw_is_refused_at_once(make, words):
    with pytest.raises(QuestionError, match=words):
        make()


def drawn(*parts, text="{side}", **more):
    return Question(text, parts=parts, **{"draw": lambda dice: {"side": dice.between(0, 4)}} | more)


SQUARE = {"right": lambda side: side**2}


@pytest.mark.parametrize(
    ("question", "words"),
    [
        (drawn(Number("a", right=lambda sied: sied)), "takes sied, .* It may take side"),
        (drawn(Number("a", right=lambda b: b), Number("b", right=1)), "takes b, .* earlier answer"),
        (drawn(text="{sied}"), "no number called sied"),
        (drawn(Number("a", "Use {sied}.", **SQUARE)), "no number called sied"),
        (drawn(Number("a", **SQUARE), text="A square."), "students never see that number"),
        (drawn(Number("a", **SQUARE), text=r"$\frac{side}{2}$"), "students never see that number"),
        (Question(continues=drawn(text=""), parts=[Number("a", **SQUARE)]), "never see"),
        (
            drawn(Number("a", right=lambda b: b, numbers={"b": SQUARE["right"]}), text=""),
            "needs side, but students never see",
        ),
        (
            drawn(Function("f", right=abs, mistakes={"kept the sign": float}, unseen=[2])),
            '"kept the sign" passes every try',
        ),
        (drawn(Number("a", right=lambda side: 1 / side)), r"ZeroDiv.* of 40 draws, .* side = 0"),
        (drawn(Number("a", right=lambda side: (side - 1) ** 0.5)), "where numbers are needed"),
        (drawn(Number("a", right="5")), "where numbers are needed"),
        (drawn(Number("a", right=lambda side: side * 0.1 - side / 10)), "stands for 0.* side = 3"),
        (drawn(Number("a")), "no right answer"),
        (drawn(Number("side", right=1)), "both a number and an answer"),
        (drawn(Numbers(["a", "b"], **SQUARE)), "2 values are needed"),
        (drawn(Table("a", **SQUARE)), "needs lists"),
        (drawn(Choice("a", options=["one", "two"], right="two")), "capital letters"),
        (drawn(Function("f", right=abs)), "arguments to try it on"),
        (drawn(Function("f", right=abs, tries=[-2], gives=[3])), "cannot be worked out"),
        (drawn(draw=lambda dice: {"side": 1 / dice.between(0, 2)}), "cannot be made. ZeroDiv"),
        (drawn(draw=lambda dice: dice.between(1, 2)), "must give a dict"),
        (
            drawn(draw=lambda dice: {"side": dice.between(0.5, 2)}),
            "for decimals, write dice.decimal",
        ),
        (drawn(draw=lambda rng: {}), "It may take dice or roll_number"),
        (drawn(table={"sides": "x"}), "no list of that name"),
        (
            drawn(Number("a", **SQUARE, mistakes={"doubled it": lambda side: 2 * side})),
            '"doubled it" would pass',
        ),
        (
            drawn(Number("a", right=99, mistakes={"halved": lambda side: side / 2, "took 1": 1})),
            '"halved" cannot be told from "took 1".* side = 2',
        ),
        (
            drawn(Number("a", right=99, mistakes={"inverted it": lambda side: 1 / side})),
            '"inverted it" raises an error',
        ),
    ],
)
def test_trying_many_draws_finds_the_fault(question, words):
    assert any(re.search(words, finding) for finding in try_question(question, 40))


def test_keep_leaves_out_the_draws_that_hide_a_mistake():
    part = Number("a", **SQUARE, mistakes={"doubled it": lambda side: 2 * side})
    assert try_question(drawn(part, keep=lambda side: side > 2)) == []
    assert "refused 1000 draws" in try_question(drawn(keep=lambda side: side > 9), 1)[0]
