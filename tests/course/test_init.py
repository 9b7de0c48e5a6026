from lsq_widgets.course.content import origin
from lsq_widgets.course.content.edition import edition_root
from tests.course.scratch import git, lsq, put, snapshot


def test_the_instructors_edition_is_copied(tmp_path):
    assert lsq("init", tmp_path / "mine").exit_code == 0
    files = snapshot(tmp_path / "mine")
    for name in (
        "assignments/nbgrader_config.py",
        "assignments/source/hw1/hw1.ipynb",
        "binder/hub/install",
        "binder/postBuild",
        "notebooks/00_start_here.ipynb",
    ):
        assert files[name] == (edition_root() / name).read_bytes()


def test_records_and_saved_entries_are_not_copied(tiny_course, tmp_path, monkeypatch):
    put(tiny_course / "assignments/nbgrader_config.py", "")
    monkeypatch.setattr(origin, "edition_root", lambda: tiny_course)
    lsq("init", tmp_path / "mine")
    names = set(snapshot(tmp_path / "mine"))
    assert "assignments/source/hw2/hw2.ipynb" in names
    assert not [n for n in names if "grades" in n or "feedback" in n or "/." in n]


def test_a_second_run_keeps_the_instructors_changes(tmp_path):
    lsq("init", tmp_path)
    lecture = put(tmp_path / "notebooks/00_start_here.ipynb", "my own start")
    result = lsq("init", tmp_path)
    assert lecture.read_text() == "my own start"
    assert "Kept your own version of notebooks/00_start_here.ipynb." in result.output


def test_git_ignores_students_records_there_and_here(tmp_path):
    records = [
        "assignments/autograded/a/hw1/hw1.ipynb",
        "assignments/feedback/a/hw1/hw1.html",
        "assignments/gradebook.db",
        "assignments/gradebook.db-journal",
        "assignments/grades/hw1.csv",
        "assignments/submitted/a/hw1/hw1.ipynb",
        "assignments/terms/2026/grades/hw1.csv",
        "assignments/terms/2026/source/hw1/hw1.ipynb",
        "roster.csv",
        "roster.ods",
        "submissions.zip",
    ]
    tracked = ["assignments/source/hw3/hw3.ipynb", "assignments/nbgrader_config.py"]
    lsq("init", tmp_path)
    git(tmp_path, "init", "-q")
    assert git(tmp_path, "check-ignore", *records, *tracked).split() == records
    put(tmp_path / ".gitignore", (edition_root() / ".gitignore").read_bytes())
    assert git(tmp_path, "check-ignore", *records, *tracked).split() == records


def test_a_course_of_ones_own_gets_the_lessons_and_keeps_its_homework(tmp_path):
    put(tmp_path / "assignments/source/hw1/problem1.ipynb", "mine")
    assert lsq("init", tmp_path).exit_code == 0
    assert (tmp_path / "notebooks/00_start_here.ipynb").exists()
    assert snapshot(tmp_path / "assignments/source/hw1") == {"problem1.ipynb": b"mine"}
