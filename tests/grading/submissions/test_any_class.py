"""Made-up classes with namesakes, crossed ids, resubmissions and groups, for each LMS."""

import csv
import io
import json
import random
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import pytest

from lsq_widgets.grading.model import Grade, GradingError, Standing, Status
from lsq_widgets.grading.reports.export_sheet import fill_in
from tests.course.scratch import put
from tests.grading.classes import as_bytes, work
from tests.grading.submissions.desk import Desk, homework

NAMES = ["Made Up", "Made Up", "राम शर्मा", "रीमा शर्मा", "Über_All Here", "Not Real", "No Body"]
SYSTEMS = ["canvas", "moodle", "blackboard", "brightspace", "folders"]
GROUPS = ["Kestrels", "Otters", "Wrens"]


@dataclass(frozen=True)
class Pupil:
    id: str
    name: str
    roll: str
    group: str


@cache
def notebook(roll, version):
    return as_bytes(work(roll, p5=f"Version {version}."))


def file_name(system, id_, name, version):
    return {
        "canvas": f"{''.join(name.lower().split()[::-1])}_{id_}_50{version}_hw1-{version}.ipynb",
        "moodle": f"{name.replace('_', ' ')}_{id_}_assignsubmission_file/hw1.ipynb",
        "blackboard": f"HW_1_{id_}_attempt_2027-01-1{version}-10-00-00_hw1.ipynb",
        "brightspace": f"{id_}-777 - {name} - Jan 1{version}, 2027 504 PM/hw1.ipynb",
        "folders": f"{id_}/hw1.ipynb",
    }[system]


def sheet(system, pupils):
    """The homework's column is last but for Moodle's and Brightspace's fixed ones."""
    headings, row, place = {
        "canvas": ("Student,ID,SIS User ID,hw1 (4001)", "{name},{id},{roll},", 3),
        "moodle": (
            "Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)",
            "Participant {id},{name},Submitted for grading,{group},,30.00,-",
            4,
        ),
        "blackboard": ("Name,Username,hw1 [Total Pts: 30 Score] |9", "{name},{id},", 2),
        "brightspace": (
            "OrgDefinedId,Name,hw1 Points Grade <Numeric MaxPoints:30>,End-of-Line Indicator",
            "#{roll},{name},,#",
            2,
        ),
        "folders": ("Username,Name,Roll number,hw1", "{id},{name},{roll},", 3),
        "list": ("Roll number,Name,hw1", "{roll},{name},", 2),
    }[system]
    return "\n".join([headings, *(row.format(**vars(pupil)) for pupil in pupils)]), place


def made_up_class(system, dice):
    """The class, its downloads, and the students who may be credited with each file."""
    numbers = [str(number) for number in range(11, 18)]
    ids, rolls, names = (dice.sample(pool, 7) for pool in (numbers, numbers, NAMES))
    if system in ("blackboard", "folders"):
        ids = [f"u_{id_}" for id_ in ids]
    in_groups = system != "folders" and dice.random() < 0.3
    groups = [GROUPS[n % 3] * in_groups for n in range(7)]
    pupils = list(map(Pupil, ids, names, rolls, groups))
    teams = (
        [[p for p in pupils if p.group == g] for g in GROUPS]
        if in_groups
        else [[p] for p in pupils]
    )
    downloads, authors = [{}, {}, {}], {}
    for team in dice.sample(teams, len(teams) - 1):
        first = team[0]
        id_ = first.id
        if in_groups and system != "canvas":
            id_ = first.group if system == "blackboard" else numbers[GROUPS.index(first.group)]
        for version in dice.sample(range(3), dice.randint(1, 3)):
            content = notebook(first.roll, version)
            downloads[version][file_name(system, id_, first.group or first.name, version)] = content
            authors[content] = team
    return pupils, [files for files in downloads if files], authors


def graded(desk, students, authors):
    """Each notebook's mark is its author's roll number, so a row shows whose it got."""
    for student in students.values():
        if student.is_gradable:
            total = int(authors[desk.copies[student.counted["hw1"].content]][0].roll)
            yield Standing(student, Status.GRADED, grade=Grade({}, total, 0, 0, total))


def marks_in(filled, place):
    return [row[place] for row in csv.reader(io.StringIO(filled.content.decode()))][1:]


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("system", SYSTEMS)
def test_each_mark_reaches_its_own_row_in_any_order_of_downloads(tmp_path, system, seed):
    dice = random.Random(f"{system}{seed}")
    pupils, downloads, authors = made_up_class(system, dice)
    roster = dice.choice([None, sheet(system, pupils)[0], sheet("list", pupils)[0]])
    desk = Desk(tmp_path, roster)
    students = desk.take(*downloads)
    assert students == Desk(tmp_path, roster).take(*dice.sample(downloads * 2, 2 * len(downloads)))
    kept = {desk.copies[a.content] for student in students.values() for a in student.attempts}
    assert kept == authors.keys()

    standings = list(graded(desk, students, authors))
    owed = {pupil: team[0].roll for team in authors.values() for pupil in team}
    in_groups = bool(pupils[0].group)
    for kind in (system, "list"):
        text, place = sheet(kind, pupils)
        try:
            filled = fill_in(put(tmp_path / "sheet.csv", text), homework(), standings)
        except GradingError:
            assert in_groups
            continue
        marks = marks_in(filled, place)
        assert all(mark in ("", owed.get(pupil)) for pupil, mark in zip(pupils, marks, strict=True))
        assert in_groups or sum(map(bool, marks)) == len(standings), json.dumps(
            list(filled.remarks)
        )
    if not in_groups and system not in ("moodle", "folders"):
        assert len(standings) == len(owed)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_roll_number_that_two_students_typed_takes_no_mark_to_the_wrong_row(tmp_path, system):
    exported = 0
    for seed in range(15):
        dice = random.Random(f"slip{system}{seed}")
        pupils, downloads, authors = made_up_class(system, dice)
        files = dice.choice(downloads)
        name = dice.choice(sorted(files))
        classmate = dice.choice([t[0] for t in authors.values() if t != authors[files[name]]])
        slip = notebook(classmate.roll, 7)
        authors[slip], files[name] = authors[files[name]], slip
        text, place = sheet("list", pupils)
        desk = Desk(tmp_path, dice.choice([None, text]))
        standings = list(graded(desk, desk.take(*downloads), authors))
        with suppress(GradingError):
            filled = fill_in(put(tmp_path / "sheet.csv", text), homework(), standings)
            mark = marks_in(filled, place)[pupils.index(classmate)]
            assert mark in ("", classmate.roll), seed
            exported += 1
    assert exported > 7
