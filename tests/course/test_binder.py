"""Binder's build, as far as it can be followed without Docker."""

import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from contextlib import chdir
from importlib import resources
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from lsq_widgets.course.content.edition import edition_root
from lsq_widgets.course.distribution.publishing.publish import write_repository
from tests.browser.lab import free_port
from tests.course.machine import (
    RECORD,
    assert_student_view,
    checkout,
    clean_environment,
    serving,
)
from tests.course.scratch import commit_all, lsq, run, snapshot

pytestmark = pytest.mark.slow

NOBODY = 65534
EDITIONS = ["instructor", "student"]


@pytest.fixture(scope="module")
def repositories(tmp_path_factory):
    instructor = checkout(tmp_path_factory.mktemp("instructor"))
    student = tmp_path_factory.mktemp("student")
    write_repository(instructor, student, None, None)
    commit_all(student)
    return {"instructor": instructor, "student": student}


def recipe(repository):
    options = ["--no-build", "--user-id", 1000, "--user-name", "jovyan"]
    return run(sys.executable, "-m", "repo2docker", *options, repository)


def copy_as_repo2docker_does(repository, target):
    """Unpacks the build context that repo2docker's own code would send to Docker."""
    from repo2docker.buildpacks import PythonBuildPack

    class Engine:
        def build(self, fileobj, **options):
            with tarfile.open(fileobj=fileobj) as context, tempfile.TemporaryDirectory() as folder:
                context.extractall(folder)
                shutil.copytree(Path(folder, "src"), target, dirs_exist_ok=True)
            return []

    with chdir(repository):
        pack = PythonBuildPack("base")
        pack.platform = "linux/amd64"
        list(pack.build(Engine(), "image", 0, {"NB_UID": "1000"}, [], {}))


def test_binder_keeps_its_own_packages_and_has_the_oldest_python():
    project = tomllib.loads((edition_root() / "pyproject.toml").read_text())["project"]
    lines = (edition_root() / "binder/requirements.txt").read_text().splitlines()
    wanted = [Requirement(line) for line in lines if not line.startswith("#")]
    lock = resources.files("repo2docker") / "buildpacks/conda/environment.py-3.11-linux-64.lock"
    installed = dict(re.findall(r"/([\w-]+)-(\d[\w.]*)-\w+\.conda", lock.read_text()))
    assert {"jupyterlab", "notebook", "jupyter_server"} <= installed.keys()
    for each in wanted:
        version = installed.get(each.name) or installed.get(each.name.replace("-", "_"))
        assert not version or version in each.specifier
    runtime = (edition_root() / "binder/runtime.txt").read_text().strip()
    assert runtime.replace("python-", ">=") == project["requires-python"]


@pytest.mark.parametrize("edition", EDITIONS)
def test_repo2docker_accepts_the_configuration(repositories, edition):
    dockerfile = recipe(repositories[edition])
    assert "environment.py-3.11-linux" in dockerfile.replace("-2e", ".").replace("-2d", "-")
    assert '-r "binder/requirements.txt"' in dockerfile
    assert "RUN ./binder/postBuild" in dockerfile


def test_history_and_records_never_enter_the_image(repositories, tmp_path):
    copy_as_repo2docker_does(repositories["instructor"], tmp_path)
    files = snapshot(tmp_path)
    assert {"assignments/source/hw1/hw1.ipynb", "constraints.txt"} <= files.keys()
    assert not [name for name in files if name.startswith((".git", "tests/", "docs/"))]
    assert not [name for name, content in files.items() if RECORD.encode() in content]


@pytest.mark.parametrize("script", ["postBuild", "drop-solutions"])
@pytest.mark.parametrize("like_binder", [False, True])
@pytest.mark.parametrize("kind", ["checkout", "checkout without the list", "download", "init"])
def test_the_clean_up_changes_nothing_in_anyones_own_copy(
    repositories, tmp_path, script, like_binder, kind
):
    own = tmp_path / "own"
    if kind == "init":
        lsq("init", own)
    else:
        shutil.copytree(repositories["instructor"], own)
    if kind == "download":
        shutil.rmtree(own / ".git")
    if kind == "checkout without the list":
        (own / "binder/.dockerignore").unlink()
    binder = {"REPO_DIR": str(own), "KERNEL_PYTHON_PREFIX": str(tmp_path), "NB_USER": "jovyan"}
    before = snapshot(own)
    done = subprocess.run(
        ["bash", f"binder/{script}"],
        cwd=own,
        env=clean_environment(own, **(binder if like_binder else {})),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert re.search("nothing was changed|has changed nothing", done.stderr)
    assert snapshot(own) == before


class Image:
    """A folder that stands for the image: a Python, a home and a /tmp, all an ordinary user's."""

    def __init__(self, root):
        self.root = root
        self.home, self.python = root / "home", root / "python"
        env = clean_environment(
            self.home,
            REPO_DIR=str(self.home),
            KERNEL_PYTHON_PREFIX=str(self.python),
            TMPDIR=str(root / "tmp"),
            PATH=f"{self.python}/bin:{os.defpath}",
            JUPYTER_TOKEN="test",
        )
        self.as_user = {"cwd": self.home, "env": env}
        if os.geteuid() == 0:
            self.as_user |= {"user": NOBODY, "group": NOBODY, "extra_groups": []}

    def copy_in(self, repository):
        for folder in (self.home, self.root / "tmp"):
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
        copy_as_repo2docker_does(repository, self.home)
        if os.geteuid() == 0:
            run("chown", "-R", f"{NOBODY}:{NOBODY}", self.root)

    def follow(self, repository, step):
        """Runs the recipe's lines that mention `step`."""
        lines = re.findall(rf"^RUN (.*binder/{step}.*)$", recipe(repository), re.MULTILINE)
        assert lines
        for line in lines:
            run("sh", "-c", line, **self.as_user)


@pytest.fixture(scope="module")
def first_layer(repositories):
    """The requirements, installed once: they are the same file in both editions."""
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to others
        Path(folder).chmod(0o755)
        image = Image(Path(folder, "image"))
        image.root.mkdir()
        image.copy_in(repositories["student"])
        python = "/usr/bin/python3" if os.geteuid() == 0 else sys.executable
        run(python, "-m", "venv", image.python, **image.as_user)
        image.follow(repositories["student"], "requirements.txt")
        yield image, image.python.rename(Path(folder, "layer"))


@pytest.mark.binder
@pytest.mark.parametrize("edition", EDITIONS)
def test_the_built_image_runs_a_lecture_and_holds_no_solution(
    repositories, first_layer, edition, tmp_path
):
    image, layer = first_layer
    shutil.rmtree(image.python, ignore_errors=True)
    shutil.copytree(layer, image.python, symlinks=True, copy_function=os.link)
    image.copy_in(repositories[edition])
    image.follow(repositories[edition], "postBuild")

    search = ["grep", "-rlE", "BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|" + RECORD, image.root]
    assert subprocess.run(search, capture_output=True, text=True).stdout == ""
    for wing in ("course", "grading", "lms"):
        assert not list(image.root.rglob(f"lsq_widgets/{wing}"))
    assert not [path for path in image.root.rglob("lsq_widgets*") if zipfile.is_zipfile(path)]
    assert not list(image.python.glob("lib/*/site-packages/nbgrader"))
    assert (image.home / ".git").exists() == (edition == "student")
    for folder in ("notebooks", "homework", "offline"):
        assert snapshot(image.home / folder) == snapshot(repositories["student"] / folder)

    jupyter = image.python / "bin/jupyter"
    run(jupyter, "execute", "notebooks/01_least_squares_line.ipynb", **image.as_user)
    port = free_port()
    server = f"http://127.0.0.1:{port}"
    lab = [jupyter, "lab", "--no-browser", f"--port={port}"]
    with serving(lab, f"{server}/api", tmp_path / "log", **image.as_user):
        assert_student_view(server)
    assert "reopening | extension was successfully loaded" in (tmp_path / "log").read_text()
