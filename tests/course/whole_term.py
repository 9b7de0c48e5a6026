"""A term from start to end with an installed `lsq`, and a made-up class."""

import re
import signal
import subprocess

import nbformat
import requests
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.course.scratch import edit_notebook, put, run, snapshot, write_notebook
from tests.grading.classes import read_table, work, write_zip

DAYS = {"hw1": "01-15", "hw2": "02-15", "hw3": "03-15"}
AUTOMATIC = {"hw1": 26, "hw2": 21, "hw3": 21}
WRITTEN = {"hw1": {"p5": 3, "p7": 1}, "hw2": {"p6": 4}, "hw3": {"p6": 2}}
# The day of the month and the time at which each student hands in. Deadlines are on 15-17-00.
HANDED_IN = {
    "hw1": {"prompt": "15-17-10", "tardy": "16-09-00", "excused": "14-12-00"},
    "hw2": {"prompt": "15-16-59", "tardy": "18-17-30", "excused": "17-09-00"},
    "hw3": {"prompt": "01-08-00", "excused": "15-17-16"},
}
SHARE_LOST = {("hw1", "tardy"): 0.1, ("hw2", "tardy"): 0.4, ("hw3", "excused"): 0.1}


def run_a_term(lsq, shipped, folder, environment):
    """`shipped` is the installed edition, which is changed here as a newer release would."""
    course = folder / "course"
    run(lsq, "init", course, cwd=folder, env=environment)

    def command(*arguments, cwd=course):
        return run(lsq, *arguments, cwd=cwd, env=environment)

    make_it_their_own(course)
    command("publish", "../public")
    published = snapshot(folder / "public")
    assert {"notebooks/01_lines.ipynb", "notebooks/08_ramp.ipynb"} <= published.keys()
    assert published["notebooks/data/ramp.csv"] == b"height,distance\n100,253\n"
    assert not [name for name in published if "resistor" in name and name.endswith(".ipynb")]

    for name, times in HANDED_IN.items():
        files = {
            f"{name}_{who}_attempt_2027-{DAYS[name][:2]}-{time}-00_{name}.ipynb": work(who, name)
            for who, time in times.items()
        }
        if name == "hw1":
            slip = {"p1_residual_answer": "residual1 = -residual1"}
            files[next(iter(files))] = work("prompt", name, **slip)
        command("grade", name, write_zip(folder / f"{name}.zip", files))
        mark([lsq, "mark", name], times, WRITTEN[name], cwd=course, env=environment)
    assert "excused: 20 -> 25" in command("extend", "hw2", "excused", "--until", "2027-02-17 17:00")
    assert "Week 3" in (course / "assignments/feedback/prompt/hw1/hw1.html").read_text()

    command("totals")
    totals = read_table(course / "assignments/grades/totals.csv")
    assert totals == [expected_row(who) for who in ("excused", "prompt", "tardy")]

    added = new_markdown_cell("A newer release's sentence.", id="newer")
    for lesson in (shipped / "notebooks").glob("0[123]_*.ipynb"):
        edit_notebook(lesson, lambda notebook: notebook.cells.append(added))
    assert "01_lines.ipynb" in command("update")
    lessons = {path.name[:2]: path.read_text() for path in course.glob("notebooks/*.ipynb")}
    assert "02" not in lessons and added.source in lessons["03"]
    assert "Week 3" in lessons["01"] and added.source not in lessons["01"]
    assert any(added.source.encode() in file for file in snapshot(course / "updates").values())

    command("new-term", "2027-spring")
    assert not list(course.glob("assignments/records/hw*"))
    term = course / "assignments/terms/2027-spring"
    (term / "assignments/grades/totals.csv").unlink()
    command("totals", cwd=term)
    assert read_table(term / "assignments/grades/totals.csv") == totals


def make_it_their_own(course):
    lessons = course / "notebooks"
    first = next(lessons.glob("01_*.ipynb")).rename(lessons / "01_lines.ipynb")
    notebook = nbformat.read(first, 4)
    notebook.cells[0].source = notebook.cells[0].source.replace("Lecture 24", "Week 3", 1)
    nbformat.write(notebook, first)
    next(lessons.glob("02_*.ipynb")).unlink()
    put(lessons / "data/ramp.csv", "height,distance\n100,253\n")
    reading = new_code_cell('print(open("data/ramp.csv").read())')
    write_notebook(lessons / "08_ramp.ipynb", new_markdown_cell("# The ramp"), reading)
    rule = "late = { percent_per_day = 10, grace_minutes = 15 }"
    settings = (
        f"[homework.{name}]\ndue = 2027-{day}T17:00:00+05:30\n{rule}\n"
        for name, day in DAYS.items()
    )
    put(course / "course.toml", "".join(settings))


def mark(command, students, marks, **options):
    """As the marking page sends each mark."""
    command = [*map(str, command), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as server:
        try:
            address = next(line for line in server.stdout if "token=" in line).strip()
            browser, origin = requests.Session(), address.partition("/?")[0]
            browser.trust_env = False
            xsrf = re.search(r'data-xsrf="([^"]+)"', browser.get(address).text)[1]
            for who in students:
                page = browser.get(f"{origin}/student/{who}").text
                for part, score in marks.items():
                    form = page.partition(f'action="/mark/{who}/{part}"')[2]
                    fields = {"score": score, "extra": "", "comment": "", "_xsrf": xsrf}
                    for hidden in ("work", "seen"):
                        fields[hidden] = re.search(f'name="{hidden}" value="([^"]+)"', form)[1]
                    browser.post(f"{origin}/mark/{who}/{part}", fields).raise_for_status()
        finally:
            server.send_signal(signal.SIGINT)
        assert "Everything is marked" in server.communicate()[0]


def expected_row(who):
    row = {"student": who}
    for name, times in HANDED_IN.items():
        earned = AUTOMATIC[name] + sum(WRITTEN[name].values()) - ((name, who) == ("hw1", "prompt"))
        kept = earned * (1 - SHARE_LOST.get((name, who), 0))
        row[name] = f"{kept:g}" if who in times else "missing"
    is_whole = "missing" not in row.values()
    return row | {"total": f"{sum(float(row[name]) for name in DAYS):g}" if is_whole else ""}
