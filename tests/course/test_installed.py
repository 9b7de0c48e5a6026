"""The package as it is built, and installed far from any checkout."""

import csv
import shutil
import sys
import tarfile
import zipfile

import pytest
from nbformat.v4 import new_code_cell

from tests.browser.lab import free_port
from tests.course.machine import (
    RECORD,
    assert_student_view,
    checkout,
    clean_environment,
    serving,
)
from tests.course.scratch import edit_notebook, put, run, snapshot
from tests.course.whole_term import run_a_term

pytestmark = pytest.mark.slow

SHIPPED = "lsq_widgets/course/shipped/"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return checkout(tmp_path_factory.mktemp("source"))


@pytest.fixture(scope="module")
def wheel(source, tmp_path_factory):
    """Built as `python -m build` does it: from the source archive, which lies beside it."""
    dist = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", dist, cwd=source)
    (archive,) = dist.iterdir()
    shutil.unpack_archive(archive, dist)
    unpacked = dist / archive.name.removesuffix(".tar.gz")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", dist, cwd=unpacked)
    return next(dist.glob("*.whl"))


def test_the_wheel_holds_the_package_and_the_instructors_edition(source, wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    assert {f"lsq_widgets/{name}" for name in snapshot(source / "lsq_widgets")} <= names
    assert {
        f"{SHIPPED}assignments/nbgrader_config.py",
        f"{SHIPPED}assignments/questions/hw1.py",
        f"{SHIPPED}assignments/source/hw1/hw1.ipynb",
        f"{SHIPPED}binder/jupyter/jupyter_server_config.json",
        f"{SHIPPED}constraints.txt",
        f"{SHIPPED}notebooks/00_start_here.ipynb",
    } <= names
    assert len({name.partition("/")[0] for name in names}) == 3  # and .data and .dist-info


def test_no_archive_holds_a_record_even_without_gitignore(source, wheel, tmp_path):
    bare = shutil.copytree(source, tmp_path / "bare", ignore=shutil.ignore_patterns(".git*"))
    run(sys.executable, "-m", "hatchling", "build", "-d", tmp_path / "dist", cwd=bare)
    for folder in (wheel.parent, tmp_path / "dist"):
        with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
            assert not [n for n in archive.namelist() if RECORD.encode() in archive.read(n)]
        with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
            assert not [m.name for m in archive if RECORD.encode() in archive.extractfile(m).read()]


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    folder = tmp_path_factory.mktemp("environment")
    run(sys.executable, "-m", "venv", folder)
    return folder


@pytest.fixture(scope="module")
def install(wheel, source, environment):
    """Installs afresh from the wheel or the git URL, and gives the `lsq` command."""

    def install(origin):
        pip = environment / "bin/pip"
        run(pip, "uninstall", "--yes", "lsq-widgets")
        package = wheel if origin == "wheel" else f"git+{source.as_uri()}"
        run(pip, "install", "--no-compile", "-c", source / "constraints.txt", package)
        return environment / "bin/lsq"

    return install


@pytest.mark.wheel
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_every_command_works_once_installed(origin, install, source, environment, tmp_path):
    lsq = install(origin)
    (tmp_path / "home").mkdir()
    options = {"cwd": tmp_path, "env": clean_environment(tmp_path / "home", JUPYTER_TOKEN="test")}

    port = free_port()
    server = f"http://127.0.0.1:{port}"
    start = [lsq, "start", "--no-browser", "--port", port]
    with serving(start, f"{server}/api", tmp_path / "log", **options):
        assert_student_view(server)

    run(lsq, "demo", "--students", 3, **options)
    assert list(tmp_path.glob("lsq-demo/assignments/feedback/*/hw1/hw1.html"))

    run(lsq, "init", "course", **options)
    options["cwd"] = course = tmp_path / "course"
    run(lsq, "publish", "../public", **options)
    assert (tmp_path / "public/LICENSE").read_bytes() == (source / "LICENSE").read_bytes()
    run(lsq, "site", "../site", **options)
    assert (tmp_path / "site/app/extensions/lsq-site/entry.js").is_file()

    # Installed, the solutions lie inside the very package that students' code imports.
    (solutions,) = environment.glob(f"lib/*/site-packages/{SHIPPED}assignments/source/hw1/*.ipynb")
    peek = new_code_cell(f"print('READ', len(open({str(solutions)!r}).read()))")
    work = put(tmp_path / "handed-in/made-up-1/hw1.ipynb", solutions.read_bytes())
    edit_notebook(work, lambda notebook: notebook.cells.insert(1, peek))
    run(lsq, "grade", "hw1", tmp_path / "handed-in", **options)
    with (course / "assignments/grades/hw1.csv").open(encoding="utf-8-sig") as table:
        (row,) = csv.DictReader(table)
    assert float(row["auto_score"]) == float(row["auto_max"]) > 0
    graded = (course / "assignments/autograded/made-up-1/hw1/hw1.ipynb").read_text()
    assert f"READ {len(solutions.read_text())}" not in graded
    assert "FileNotFoundError" in graded or "PermissionError" in graded


@pytest.mark.wheel
def test_a_whole_term_from_the_installed_wheel(install, environment, tmp_path):
    lsq = install("wheel")
    (shipped,) = environment.glob(f"lib/*/site-packages/{SHIPPED}")
    (tmp_path / "home").mkdir()
    run_a_term(lsq, shipped, tmp_path, clean_environment(tmp_path / "home"))
