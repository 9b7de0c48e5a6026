"""One homework, from release to feedback, on a real JupyterHub. Run as root: pytest -m hub"""

import csv

import pytest
from playwright.sync_api import expect

from tests.course.hub import running_hub
from tests.course.scratch import commit_all, edit_notebook, put

pytestmark = [pytest.mark.hub, pytest.mark.slow]


@pytest.fixture(scope="module")
def hub():
    with running_hub(students=2) as hub:
        yield hub
    assert hub.outside_requests == []


def open_assignment_list(page):
    page.get_by_role("menuitem", name="Nbgrader").click()
    expect(page.locator(".lm-Menu-itemLabel:visible")).to_have_text(["Assignment List"])
    page.get_by_role("menuitem", name="Assignment List").click()


def type_answer(page, grade_id, code):
    marker = f"# answer: {grade_id}"
    cell = page.locator(".jp-CodeCell", has_text=marker)
    cell.scroll_into_view_if_needed()
    cell.locator(".cm-content").fill(f"{marker}\n{code}")


def test_release_fetch_submit_collect_grade_and_feedback(hub):
    teacher, (keen, idle) = hub.instructor, hub.students
    nbgrader = "cd course/assignments && nbgrader"
    teacher.run(f"{nbgrader} generate_assignment hw1 && nbgrader release_assignment hw1")

    pages = {}
    for student in (keen, idle):
        page = pages[student] = hub.log_in(student)
        open_assignment_list(page)
        page.get_by_role("button", name="Fetch", exact=True).click()
        homework_then_notebook = page.locator("#fetched_assignments_list a", has_text="hw1")
        homework_then_notebook.nth(0).click()
        homework_then_notebook.nth(1).click()
        expect(page.get_by_role("heading", name="Homework 1")).to_be_visible()
        type_answer(page, "roll_number", f'ROLL_NUMBER = "{student.name}"')
        if student is keen:
            type_answer(page, "p1_sums_answer", "sum_x, sum_y, sum_xy, sum_x2 = 30, 35, 242, 220")
        with page.expect_response(lambda r: r.request.method == "PUT" and "hw1.ipynb" in r.url):
            page.keyboard.press("Control+s")
        page.get_by_role("tab", name="Assignments").click()
        page.get_by_role("button", name="Submit").click()
        expect(page.get_by_role("button", name="Fetch Feedback")).to_be_visible()

    teacher.run(f"{nbgrader} collect --update hw1")
    teacher.run("cd course && ~/.venv/bin/lsq grade hw1")
    with (teacher.home / "course/assignments/grades/hw1.csv").open(encoding="utf-8-sig") as table:
        rows = {row["student"]: row for row in csv.DictReader(table)}
    assert rows.keys() == {keen.name, idle.name}
    assert float(rows[keen.name]["auto_score"]) == 2
    assert float(rows[idle.name]["auto_score"]) == 0
    teacher.run(f"{nbgrader} release_feedback hw1")

    for student, page in pages.items():
        page.get_by_role("button", name="Fetch Feedback").click()
        expect(page.get_by_text("view feedback")).to_be_visible()
        (returned,) = student.home.glob("least-squares/hw1/feedback/*/hw1.html")
        written = teacher.home / f"course/assignments/feedback/{student.name}/hw1/hw1.html"
        assert returned.read_bytes() == written.read_bytes()
        assert student.name in returned.read_text()

    readable = f"grep -rlsF 'BEGIN HIDDEN TESTS' --include='hw*' {hub.root} || true"
    assert idle.run(readable) == ""
    assert idle.run(f"ls {keen.home} {teacher.home} 2>&1 || true").count("Permission denied") == 2


def test_a_new_log_in_brings_new_material_and_keeps_the_students_changes(hub):
    student = hub.students[0]
    hub.log_in(student).close()
    lecture = student.home / "least-squares/notebooks/03_beyond_the_line.ipynb"
    edit_notebook(lecture, lambda notebook: notebook.cells[0].update(source="My own notes"))
    put(hub.material / "notebooks/news.md", "The exam is on Friday.")
    commit_all(hub.material)
    hub.log_in(student).close()
    assert (student.home / "least-squares/notebooks/news.md").exists()
    assert "My own notes" in lecture.read_text()


def test_only_the_instructor_has_a_terminal(hub):
    for person in (hub.instructor, hub.students[0]):
        page = hub.log_in(person)
        settings = page.locator("#jupyter-config-data").text_content()
        assert ('"terminalsAvailable": true' in settings) == (person is hub.instructor)
        page.close()


def test_a_student_runs_the_lecture_and_a_huge_allocation_fails_alone(hub):
    page = hub.log_in(hub.students[1])
    hub.run_lecture(page, hub.students[1], last_cell="bytearray(2 * 2**30)")
    expect(page.get_by_text("MemoryError").first).to_be_visible()


def test_an_account_outside_the_class_cannot_log_in(hub):
    page = hub.submit_password(hub.outsider)
    expect(page.get_by_text("Invalid username or password")).to_be_visible()
