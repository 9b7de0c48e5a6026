"""A lost or damaged marker stops every route to students, or lets nothing secret out."""

import json
import random
import re
import shutil

import nbformat
import pytest
from traitlets.config import Config

from lsq_widgets.course.content.assignment import load_assignment
from lsq_widgets.course.content.edition import edition_root, homework_sources
from lsq_widgets.course.content.markers import marker_fault
from lsq_widgets.course.distribution import start
from lsq_widgets.course.errors import CourseError
from tests.course.scratch import HIDDEN_TEST, RUBRIC, edit_notebook, lsq, put, snapshot

SOURCE = "assignments/source/hw1/hw1.ipynb"
MARKER = re.compile(r"(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
BEGIN, END = "### BEGIN HIDDEN TESTS", "### END HIDDEN TESTS"


def regions(notebook):
    """Each region of a sound source: its cell's index, and the numbers of its two marker lines."""
    for index, cell in enumerate(notebook.cells):
        found = [n for n, line in enumerate(cell.source.split("\n")) if MARKER.search(line)]
        yield from ((index, *pair) for pair in zip(found[::2], found[1::2], strict=True))


def secret_lines(notebook):
    """The lines between markers that stand nowhere else. This uses none of the package's code."""
    inside = {(index, n) for index, begin, end in regions(notebook) for n in range(begin, end + 1)}
    lines = {True: [], False: []}
    for index, cell in enumerate(notebook.cells):
        for n, line in enumerate(cell.source.split("\n")):
            lines[(index, n) in inside].append(line.strip())
    shown = "\n".join(lines[False])
    return {line for line in lines[True] if line not in shown and not MARKER.search(line)}


def mistyped(line, chance):
    at = chance.randrange(*MARKER.search(line).span())
    other = {"BEGIN": "END", "END": "BEGIN"}
    return chance.choice(
        [
            line[:at] + line[at + 1 :],
            line[:at] + "x" + line[at + 1 :],
            line.lower(),
            MARKER.sub(r"\1_\2", line),
            MARKER.sub("\\1\u00a0\\2", line),
            MARKER.sub(lambda found: f"{other[found[1]]} {found[2]}", line),
            MARKER.sub(r"\1 SOLUTION" if "SOLUTION" not in line else r"\1 MARK SCHEME", line),
        ]
    )


def accidents(lines, begin, end, chance):
    """Changes to one region, as new lines by number, and whether the cell keeps its metadata."""
    for n in (begin, end):
        yield {n: ""}, True
        yield {n: mistyped(lines[n], chance)}, True
    both_lost = {begin: "", end: ""}
    yield both_lost, True
    yield chance.choice(
        [
            ({begin: lines[end], end: lines[begin]}, True),
            ({n: mistyped(lines[n], chance) for n in (begin, end)}, True),
            ({}, False),
            ({chance.choice([begin, end]): ""}, False),
        ]
    )
    yield both_lost, False


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name == "hw2" else pytest.mark.long)
        for name in homework_sources(edition_root())
    ],
)
@pytest.mark.slow
def test_no_accident_to_a_marker_of_the_shipped_homework_lets_a_secret_out(tmp_path, name):
    course, chance = tmp_path / "course", random.Random(name)
    shipped = edition_root() / "assignments"
    shutil.copytree(shipped / "source" / name, course / "assignments/source" / name)
    shutil.copy(shipped / "nbgrader_config.py", course / "assignments")
    (course / "notebooks").mkdir()
    path = course / "assignments/source" / name / f"{name}.ipynb"
    sound = nbformat.read(path, 4)
    secrets, outcomes = secret_lines(sound), []
    assert len(secrets) > 40

    def shown_to_students(notebook):
        path.write_text(json.dumps(notebook), encoding="utf-8")
        try:
            files = start.students_files(course)
        except CourseError:
            return None
        cells = json.loads(files[f"homework/{name}.ipynb"])["cells"]
        return {line.strip() for cell in cells for line in "".join(cell["source"]).split("\n")}

    assert not secrets & shown_to_students(sound)
    for index, begin, end in regions(sound):
        lines = sound.cells[index].source.split("\n")
        for changes, keeps_metadata in accidents(lines, begin, end, chance):
            notebook = json.loads(json.dumps(sound))
            cell = notebook["cells"][index]
            cell["source"] = "\n".join(changes.get(n, line) for n, line in enumerate(lines))
            cell["metadata"] = cell["metadata"] if keeps_metadata else {}
            shown = shown_to_students(notebook)
            assert not secrets & (shown or set()), (cell["source"], keeps_metadata)
            outcomes.append(shown is None)
    assert any(outcomes) and not all(outcomes)


def with_test(course, text):
    edit_notebook(course / SOURCE, lambda notebook: notebook.cells[2].update(source=text))


@pytest.mark.parametrize("command", ["start", "publish", "site", "check"])
def test_a_lost_marker_stops_every_route_and_its_cell_is_named(tiny_course, command, monkeypatch):
    monkeypatch.setattr(start, "open_lab", lambda *arguments, **options: None)
    with_test(tiny_course, f"total\nassert total == 5\n{END}")
    before = snapshot(tiny_course.parent)
    result = lsq(command, "--no-run" if command == "check" else tiny_course.parent / "out")
    assert result.exit_code == 1
    assert f"{SOURCE}, cell 3 (total assert" in result.output and END in result.output
    assert snapshot(tiny_course.parent) == before


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([BEGIN, "a"], '"END HIDDEN TESTS" is missing'),
        ([END, "a", BEGIN], "no line above it"),
        ([BEGIN, "a", END, "b", END], "no line above it"),
        ([BEGIN, BEGIN, "a", END, END], "Close each region first"),
        ([BEGIN, "# BEGIN SOLUTION", END, "a", "# END SOLUTION"], "Close each region first"),
        ([BEGIN, "a", "### END SOLUTION"], "Close each region first"),
        (["### BEGIN HIDEN TEST", "a", "### END HIDEN TEST"], 'Write "BEGIN HIDDEN TESTS"'),
        (["# Begin hidden tests", "a", "# End hidden tests"], 'Write "BEGIN HIDDEN TESTS"'),
        (['check.key(total, "B")'], "told the answer"),
        (['# check.verdict_key(total, "B")'], "told the answer"),
        (['check.value("t", total, 5)'], "told the answer"),
        (["from lsq_widgets.homework import check as c", 'c.key(total, "B")'], "told the answer"),
        (["from lsq_widgets.homework.check import key", 'key(total, "B")'], "told the answer"),
        (["check.line_function(f, x, y, unseen=True)"], "told the answer"),
    ],
)
def test_the_cause_is_named(tiny_course, lines, cause):
    with_test(tiny_course, "\n".join(lines))
    with pytest.raises(CourseError, match=re.escape(cause)):
        start.students_files(tiny_course)


def test_words_that_only_resemble_a_marker_or_a_key_go_out(tiny_course):
    text = "# Hidden tests\n# Solution\n# Begin with the sums\ntable.keys(), check.values, x.value"
    with_test(tiny_course, f"{text}\n{BEGIN}\ncheck.key(total, 'B')\n{END}")
    assert b"x.value" in start.students_files(tiny_course)["homework/hw1.ipynb"]


def test_the_courses_own_delimiters_must_pair_too(tiny_course):
    put(
        tiny_course / "assignments/nbgrader_config.py",
        "c.ClearHiddenTests.begin_test_delimeter = 'DEBUT CACHE'\n"
        "c.ClearHiddenTests.end_test_delimeter = 'FIN CACHE'",
    )
    shutil.rmtree(tiny_course / "assignments/source/hw2")
    with_test(tiny_course, "# DEBUT CACHE\nassert total == 54\n# FIN CACHE")
    assert b"== 54" not in start.students_files(tiny_course)["homework/hw1.ipynb"]
    for text in ("assert total == 54\n# FIN CACHE", f"{BEGIN}\nassert total == 54\n{END}"):
        with_test(tiny_course, text)
        with pytest.raises(CourseError):
            start.students_files(tiny_course)


def test_delimiters_may_have_no_letters_and_may_share_an_end():
    config = Config(
        ClearSolutions={"begin_solution_delimeter": "#>>>", "end_solution_delimeter": "#<<<"},
        ClearHiddenTests={"end_test_delimeter": "#<<<"},
    )
    assert not marker_fault(f"\n#>>>\na\n#<<<\n\n{BEGIN}\nb\n#<<<", config)
    assert marker_fault("a\n#<<<", config)


def test_the_grader_runs_nothing_but_still_opens_the_homework_and_hides_those_cells(tiny_course):
    text = (tiny_course / SOURCE).read_text()
    put(tiny_course / SOURCE, re.sub("BEGIN (HIDDEN TESTS|MARK SCHEME)", "", text))
    assignment = load_assignment(tiny_course, "hw1")
    assert "cell 3" in assignment.refusal and "cell 5" in assignment.refusal
    shown = "\n".join(cell.text for cell in assignment.cells if not cell.is_secret)
    assert "# Homework" in shown and HIDDEN_TEST not in shown and RUBRIC not in shown


def test_a_visible_key_is_graded_but_hidden_from_feedback(tiny_course):
    with_test(tiny_course, 'check.key(total, "B")')
    assignment = load_assignment(tiny_course, "hw1")
    assert not assignment.refusal
    assert [cell.name for cell in assignment.cells if cell.is_secret] == ["p1"]
