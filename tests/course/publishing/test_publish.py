import json
import re
import sys
import tomllib
import zipfile

import pytest

from lsq_widgets.course.content.edition import edition_root, homework_sources
from tests.course.scratch import commit_all, git, lsq, put, run, snapshot, write_homework

LINK = (
    "https://mybinder.org/v2/gh/college/course/HEAD?urlpath=lab/tree/notebooks/00_start_here.ipynb"
)


@pytest.fixture
def public(tiny_course):
    return tiny_course.parent / "public"


def homework_in(folder):
    return sorted(path.stem for path in folder.glob("homework/*"))


def test_the_edition_holds_what_is_allowed_and_nothing_else(public):
    result = lsq("publish", public, "--repo", "college/course")
    assert result.exit_code == 0, result.output
    files = snapshot(public)
    whole_folders = ("lsq_widgets/", "binder/jupyter/", ".github/site_builder/")
    assert {name for name in files if not name.startswith(whole_folders)} == {
        ".github/outline.json",
        ".github/workflows/pages.yml",
        ".gitignore",
        ".lsq-published.json",
        "LICENSE",
        "README.md",
        "binder/postBuild",
        "binder/requirements.txt",
        "binder/runtime.txt",
        "constraints.txt",
        "homework/hw1.ipynb",
        "homework/hw2.ipynb",
        "notebooks/00_start_here.ipynb",
        "notebooks/01_line.ipynb",
        "notebooks/data/ramp.csv",
        "notebooks/quizzes/line.toml",
        "offline/00_start_here.html",
        "offline/01_line.html",
        "pyproject.toml",
        "topics.json",
    }
    assert files["LICENSE"] == (edition_root() / "LICENSE").read_bytes()
    assert b"The line" in files["offline/01_line.html"]
    for link in (LINK, "https://college.github.io/course/"):
        assert link in files["README.md"].decode()
        assert link in result.output


def test_an_owners_own_pages_are_at_the_root_of_their_host(public):
    result = lsq("publish", public, "--repo", "College/college.github.io")
    assert "https://college.github.io/\n" in result.output


def test_the_package_goes_whole_but_for_the_instructors_commands(public):
    lsq("publish", public)
    package = snapshot(edition_root() / "lsq_widgets")
    private = ("course/", "classroom/", "grading/", "lms/")
    wanted = {n for n in package if not n.startswith(private) and "__pycache__" not in n}
    assert set(snapshot(public / "lsq_widgets")) == wanted


def test_the_students_project_has_a_name_of_its_own_and_a_small_core(tiny_course, public):
    ours = tomllib.loads((edition_root() / "pyproject.toml").read_text())
    put(tiny_course / "binder/requirements.txt", "-c ../constraints.txt\npandas  # for week 9\n")
    lsq("publish", public)
    theirs = tomllib.loads((public / "pyproject.toml").read_text())
    assert theirs["build-system"] == ours["build-system"]
    for key in ("version", "requires-python"):
        assert theirs["project"][key] == ours["project"][key]
    assert theirs["project"]["name"] != ours["project"]["name"]
    assert "scripts" not in theirs["project"]
    core = theirs["project"]["dependencies"]
    assert set(core) < set(ours["project"]["dependencies"])
    assert "anywidget" in str(core)
    assert not re.search("nbgrader|jupyter|scipy|matplotlib|pillow", str(core))
    extras = theirs["project"]["optional-dependencies"]
    assert extras["course"] == ["pandas"]
    assert set(extras["site"]) < set(ours["project"]["dependencies"])


@pytest.mark.slow
def test_installing_the_students_project_replaces_no_jupyter_settings(public, tmp_path):
    lsq("publish", public)
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=public)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        outside = [name.partition("/data/")[2] for name in wheel.namelist() if ".data/" in name]
    boxes = "share/jupyter/labextensions/lsq-answer-boxes/"
    assert f"{boxes}package.json" in outside
    settings = [name for name in outside if not name.startswith(boxes)]
    assert settings == ["etc/jupyter/jupyter_server_config.d/lsq_widgets_student.json"]


@pytest.mark.slow
def test_the_shipped_course_passes_every_check(tiny_course, public, monkeypatch):
    monkeypatch.chdir(edition_root())
    result = lsq("publish", public)
    assert result.exit_code == 0, result.output
    lectures = {path.stem for path in edition_root().glob("notebooks/*.ipynb")}
    assert {path.stem for path in public.glob("offline/*.html")} == lectures
    assert homework_in(public) == sorted(homework_sources(edition_root()))


def test_the_choice_of_homework_and_repository_is_remembered(tiny_course, public):
    lsq("publish", public, "--homework", "hw1", "--repo", "college/course")
    write_homework(tiny_course, "hw3")
    result = lsq("publish", public)
    assert homework_in(public) == ["hw1"]
    assert "Not out: hw2, hw3." in result.output
    assert LINK in (public / "README.md").read_text()
    lecture = (public / "notebooks/01_line.ipynb").read_text()
    assert "[one](../homework/hw1.ipynb)" in lecture
    assert "Then two (handed out separately)." in lecture
    lsq("publish", public, "--homework", "hw1, hw3")
    assert homework_in(public) == ["hw1", "hw3"]


def test_publishing_again_removes_only_what_it_wrote(tiny_course, public):
    lsq("publish", public)
    put(public / "homework/advice.txt", "Start early.")
    put(public / "CNAME", "example.invalid")
    commit_all(public)
    history = git(public, "log")
    (tiny_course / "notebooks/quizzes/line.toml").unlink()
    put(tiny_course / "notebooks/data/ramp.csv", "height,distance\n200,337\n")
    assert lsq("publish", public, "--homework", "none").exit_code == 0
    assert git(public, "status", "--porcelain").splitlines() == [
        " M .github/outline.json",
        " M .lsq-published.json",
        " M README.md",
        " D homework/hw1.ipynb",
        " D homework/hw2.ipynb",
        " M notebooks/00_start_here.ipynb",
        " M notebooks/01_line.ipynb",
        " M notebooks/data/ramp.csv",
        " D notebooks/quizzes/line.toml",
        " M offline/00_start_here.html",
        " M offline/01_line.html",
    ]
    assert git(public, "log") == history
    assert not (public / "notebooks/quizzes").exists()


def test_an_unchanged_course_changes_nothing_even_with_windows_line_ends(public):
    lsq("publish", public)
    put(public / "README.md", (public / "README.md").read_bytes().replace(b"\n", b"\r\n"))
    before = snapshot(public)
    result = lsq("publish", public)
    assert "(0 written, 0 removed)" in result.output
    assert "Kept" not in result.output
    assert snapshot(public) == before


def test_a_file_edited_in_the_folder_is_never_lost(public):
    lsq("publish", public)
    put(public / "README.md", "My own words.")
    assert "Kept as you edited them there: README.md." in lsq("publish", public).output
    put(public / "homework/hw2.ipynb", "My own homework.")
    before = snapshot(public)
    result = lsq("publish", public, "--homework", "hw1")
    assert result.exit_code == 1
    assert "  README.md\n  homework/hw2.ipynb\n" in result.output
    assert snapshot(public) == before


def test_someone_elses_file_is_not_replaced(public):
    put(public / "pyproject.toml", "# another project")
    assert lsq("publish", public).exit_code == 1
    assert snapshot(public) == {"pyproject.toml": b"# another project"}


@pytest.mark.parametrize("folder", [".", "..", "assignments/out", "notebooks", "../home"])
def test_dangerous_folders_are_refused(tiny_course, folder, monkeypatch):
    monkeypatch.setenv("HOME", str(tiny_course.parent / "home"))
    before = snapshot(tiny_course.parent)
    result = lsq("publish", folder)
    assert result.exit_code == 1
    assert "Name a" in result.output
    assert snapshot(tiny_course.parent) == before


@pytest.mark.parametrize("link", ["notebooks", "extra"])
def test_a_link_out_of_the_folder_is_refused(tiny_course, public, link):
    public.mkdir()
    (public / link).symlink_to(tiny_course / "notebooks")
    before = snapshot(tiny_course)
    assert "link" in lsq("publish", public).output
    assert snapshot(tiny_course) == before
    assert [path.name for path in public.iterdir()] == [link]


def test_a_record_that_names_a_file_outside_removes_nothing(public):
    lsq("publish", public)
    outside = put(public.parent / "LICENSE", (public / "LICENSE").read_bytes())
    record = json.loads((public / ".lsq-published.json").read_text())
    record["files"]["../LICENSE"] = record["files"]["LICENSE"]
    put(public / ".lsq-published.json", json.dumps(record))
    assert lsq("publish", public).exit_code == 1
    assert outside.exists()


def test_a_damaged_record_gets_a_message(public):
    put(public / ".lsq-published.json", "<<<<<<< HEAD")
    assert "is damaged" in lsq("publish", public).output


@pytest.mark.parametrize(
    "repo", ["https://github.com/college/course.git", "git@github.com:college/course.git"]
)
def test_a_pasted_address_names_the_repository_too(public, repo):
    assert LINK in lsq("publish", public, "--repo", repo).output


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--repo", "course"], "OWNER/NAME"),
        (["--repo", "a/b) [x](y"], "OWNER/NAME"),
        (["--homework", "hw9"], "There is: hw1, hw2."),
    ],
)
def test_bad_options_are_refused(public, arguments, message):
    result = lsq("publish", public, *arguments)
    assert result.exit_code == 1
    assert message in result.output
    assert not public.exists()


def test_outside_a_course_it_says_where_to_run(public, monkeypatch):
    monkeypatch.chdir(public.parent)
    assert "is not a course" in lsq("publish", public).output
