"""`lsq site` and the Pages workflow, as far as no browser is needed."""

import errno
import hashlib
import io
import json
import os
import re
import sys
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lsq_widgets.course.distribution.publishing.contents import CORE
from lsq_widgets.course.distribution.site.builder import SiteError, build
from lsq_widgets.course.distribution.site.builder.kernel.packages import ON_DEMAND
from lsq_widgets.course.distribution.site.builder.runtime import AT_START
from lsq_widgets.notebook.wheels import PACKED
from tests.course.scratch import (
    HIDDEN_TEST,
    SECRETS,
    edit_notebook,
    lsq,
    put,
    run,
    snapshot,
    write_homework,
    write_notebook,
)


@pytest.fixture
def site(tiny_course, monkeypatch):
    """With a stand-in for JupyterLite's own build, which takes seconds."""
    monkeypatch.setattr(build, "build_app", lambda *_: {"notebooks/index.html": b"</body>"})
    return tiny_course.parent / "site"


def add_to_lesson(course, cell):
    edit_notebook(course / "notebooks/01_line.ipynb", lambda notebook: notebook.cells.append(cell))


def made_up_pyodide(folder, python="3.14.2", **depends):
    packages = {}
    for name, needs in ({name: [] for name in AT_START} | depends).items():
        content = put(folder / f"{name}.whl", name).read_bytes()
        entry = {"file_name": f"{name}.whl", "sha256": hashlib.sha256(content).hexdigest()}
        packages[name] = entry | {"depends": needs, "imports": [name]}
    for name in ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"):
        put(folder / name, name)
    lock = {"info": {"python": python}, "packages": packages}
    put(folder / "pyodide-lock.json", json.dumps(lock))
    return folder


@pytest.mark.slow
def test_the_workflow_builds_the_very_site_that_lsq_site_does(tiny_course, tmp_path):
    assert lsq("site", tmp_path / "site").exit_code == 0
    assert lsq("publish", tmp_path / "public").exit_code == 0
    workflow = (tmp_path / "public/.github/workflows/pages.yml").read_text()
    (step,) = re.findall(r"run: (.*site_builder.*)", workflow)
    # Here, as on GitHub, the only lsq_widgets to import is the edition's, which has no course/.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}"
    run("sh", "-c", step, cwd=tmp_path / "public", env={"PATH": path, "HOME": str(tmp_path)})
    ours = snapshot(tmp_path / "site")
    del ours[".lsq-published.json"]
    theirs = snapshot(tmp_path / "public" / re.findall(r"path: (.+)", workflow)[0])
    assert {name for name, _ in ours.items() ^ theirs.items()} == set()
    extensions = json.loads(ours["app/jupyter-lite.json"])["jupyter-config-data"]
    assert "nbgrader" not in str(extensions["federated_extensions"])
    assert not [name for name, content in ours.items() if str(tmp_path).encode() in content]


def test_the_site_holds_the_student_edition_and_no_more(tiny_course, site):
    put(tiny_course / "course.toml", 'title = "Fits <b>& lines"')
    write_notebook(tiny_course / "notebooks/02 a&b.ipynb", new_markdown_cell("# x < y"))
    result = lsq("site", site, "--homework", "hw1")
    assert "Not out: hw2." in result.output and "get: notebooks/data/ramp.csv." in result.output
    files = snapshot(site)
    front = files["index.html"].decode()
    assert "<h1>Fits &lt;b&gt;&amp; lines</h1>" in front
    assert re.findall(r'<li><a href="([^"]+)">([^<]+)', front)[1:] == [
        ("offline/01_line.html", "The line"),
        ("offline/02%20a%26b.html", "x &lt; y"),
        ("app/notebooks/index.html?path=homework/hw1.ipynb", "Homework hw1"),
    ]
    assert "app/files/notebooks/data/ramp.csv" in files
    assert not [name for name in files if "hw2" in name]
    assert not [n for n in files for secret in SECRETS if secret[:30].encode() in files[n]]
    (wheel,) = (content for name, content in files.items() if "lsq_site" in name)
    folders = {name.split("/")[1] for name in zipfile.ZipFile(io.BytesIO(wheel)).namelist()}
    assert "widgets" in folders and not folders & {"course", "grading", "lms"}
    course = json.loads(files["course.json"])
    assert b"jupyter-widgets" in files[f"{course['assets']}/site.css"]
    assert re.fullmatch(r"https://cdn.jsdelivr.net/pyodide/v[\d.]+/full/", course["pyodide"])


def test_advice_for_other_routes_is_left_out(tiny_course, site):
    advice = new_markdown_cell("Binder keeps no files.", metadata={"tags": ["not-on-site"]})
    add_to_lesson(tiny_course, advice)
    lsq("site", site)
    served = (site / "app/files/notebooks/01_line.ipynb").read_text(encoding="utf-8")
    assert "The line" in served and "Binder" not in served


def test_all_that_the_widgets_need_reaches_the_browser():
    with_ipython = {"traitlets"}
    on_demand = {package for package, _ in ON_DEMAND.values()}
    assert set(CORE) <= {*PACKED, *AT_START, *on_demand, *with_ipython}


def test_building_again_touches_only_what_changed(tiny_course, site):
    lsq("site", site, "--homework", "hw1")
    put(site / "CNAME", "example.invalid")
    before = snapshot(site)
    put(tiny_course / "notebooks/data/ramp.csv", "height,distance\n200,337\n")
    assert "(3 written, 0 removed)" in lsq("site", site).output
    assert {name for name, _ in before.items() ^ snapshot(site).items()} == {
        ".lsq-published.json",
        "app/files/notebooks/data/ramp.csv",
        "course.json",
        "index.html",
    }


@pytest.mark.parametrize("failure", ["hidden test", "JupyterLite", "disk full", "does not hold"])
def test_a_failed_build_leaves_the_last_site_whole(tiny_course, site, monkeypatch, failure):
    lsq("site", site)
    before = snapshot(site)
    add_to_lesson(tiny_course, new_code_cell(HIDDEN_TEST if failure == "hidden test" else "1"))
    write_bytes = Path.write_bytes

    def fail_to_build(*_):
        raise SiteError("JupyterLite could not be built.")

    def fill_the_disk(path, content):
        if content.startswith(b"<!doctype"):
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        write_bytes(path, content)

    if failure == "JupyterLite":
        monkeypatch.setattr(build, "build_app", fail_to_build)
    if failure == "disk full":
        monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    result = lsq("site", site, *(["--pyodide", tiny_course] if failure == "does not hold" else []))
    assert result.exit_code == 1
    assert failure.split()[0] in result.output
    assert snapshot(site) == before


def test_a_site_and_a_published_edition_do_not_replace_each_other(site):
    lsq("site", site)
    assert "was written by `lsq site`" in lsq("publish", site).output


def test_a_carried_python_has_what_the_course_can_use(tiny_course, site, tmp_path):
    pyodide = made_up_pyodide(
        tmp_path / "pyodide",
        scipy=["numpy"],
        pandas=["Py_tz"],
        sympy=[],
        seaborn=[],
        matplotlib=["lost"],
        **{"py-tz": []},
    )
    add_to_lesson(tiny_course, new_code_cell("import math, pandas as pd\nimport tools"))
    put(tiny_course / "notebooks/tools.py", "def plot():\n    from seaborn.objects import Plot")
    result = lsq("site", site, "--pyodide", pyodide)
    assert "matplotlib" in result.output and "scipy" not in result.output
    folder = site / json.loads((site / "course.json").read_bytes())["pyodide"]
    carried = {*AT_START, "scipy", "pandas", "py-tz", "seaborn"}
    assert {path.stem for path in folder.glob("*.whl")} == carried
    assert json.loads((folder / "pyodide-lock.json").read_bytes())["packages"].keys() == carried


@pytest.mark.parametrize("fault", ["for Python 3.12", "lacks numpy", "numpy.whl is damaged"])
def test_a_python_that_could_not_start_is_refused(site, tmp_path, fault):
    pyodide = made_up_pyodide(tmp_path / "pyodide", "3.12.7" if "3.12" in fault else "3.14.2")
    put(pyodide / "numpy.whl", "cut short")
    if "lacks" in fault:
        (pyodide / "numpy.whl").unlink()
    assert fault in lsq("site", site, "--pyodide", pyodide).output
    assert not site.exists()


@pytest.mark.parametrize("choice", ["hw1", "none", "hw1, hw2"])
def test_homework_that_was_held_back_does_not_go_out_in_a_new_folder(tiny_course, site, choice):
    lsq("publish", tiny_course.parent / "public", "--homework", choice)
    assert f"Homework out: {choice}." in lsq("site", site).output
    assert any("hw2" in name for name in snapshot(site)) == ("hw2" in choice)
    lsq("publish", tiny_course.parent / "public", "--homework", "hw1,hw2")
    write_homework(tiny_course, "exam")
    assert "Homework out: hw1, hw2." in lsq("publish", tiny_course.parent / "other").output
