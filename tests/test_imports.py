"""Imports run downwards only, and nothing heavy loads before it is needed."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest

import lsq_widgets
from tests.course.scratch import run

ROOT = Path(__file__).parents[1]
MAY_IMPORT = {
    "data": set(),
    "fitting": {"data"},
    "display": {"data", "fitting"},
    "homework": {"data", "fitting"},
    "widgets": {"data", "fitting", "display", "homework"},
    "course": {"data", "fitting", "display", "homework", "widgets"},
}
SCREEN = {"IPython", "anywidget", "ipywidgets", "matplotlib", "rich"}
HEAVY = {"matplotlib", "scipy", "nbgrader"}
RUN_BY_JUPYTER = {"ipykernel", "ipywidgets", "jupyter-offlinenotebook", "notebook"}
TEST_TOOLS = {"hatchling", "mypy", "nbval", "pytest-xdist", "ruff"}


def imports_of(wing):
    """Each dotted name that the wing imports, at the top of a file or inside a function."""
    folder = ROOT / "lsq_widgets" / wing
    return imports_in([*folder.rglob("*.py"), *folder.parent.glob(f"{wing}.py")])


def imports_in(paths):
    for path in paths:
        package = ".".join(path.relative_to(ROOT).parent.parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


def wing_of(name):
    """A public name such as lsq_widgets.Quiz counts as the wing that defines it."""
    part = name.split(".")[1]
    return part if part in MAY_IMPORT else getattr(lsq_widgets, part).__module__.split(".")[1]


def libraries_of(wing):
    names = {name.partition(".")[0] for name in imports_of(wing)}
    return names - sys.stdlib_module_names - {"lsq_widgets"}


def named(requirements):
    return {line.partition("==")[0].lower().replace("_", "-") for line in requirements}


def packages_imported_by(*folders):
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    names = {name.partition(".")[0] for name in imports_in(paths)}
    libraries = names - sys.stdlib_module_names - {"lsq_widgets", "tests"}
    homes = packages_distributions()
    return named(homes[library][0] for library in libraries)


def loaded_by(code):
    output = run(sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)", cwd=ROOT)
    return {name.partition(".")[0] for name in output.split()}


def test_every_wing_has_its_place():
    package = ROOT / "lsq_widgets"
    wings = {path.relative_to(package).parts[0] for path in package.rglob("*.py")}
    assert {wing.removesuffix(".py") for wing in wings} == {*MAY_IMPORT, "__init__"}


@pytest.mark.parametrize("wing", MAY_IMPORT)
def test_imports_run_downwards(wing):
    ours = {name for name in imports_of(wing) if name.startswith("lsq_widgets.")}
    assert not {name for name in ours if wing_of(name) not in {wing, *MAY_IMPORT[wing]}}


def test_no_public_name_needs_the_instructors_commands():
    assert "course" not in {wing_of(f"lsq_widgets.{name}") for name in lsq_widgets.__all__}


@pytest.mark.parametrize("wing", ["data", "fitting"])
def test_numbers_know_no_screen(wing):
    assert not libraries_of(wing) & SCREEN


@pytest.mark.parametrize(
    "code",
    [
        "import lsq_widgets",
        "from lsq_widgets import fit_line; print(fit_line([1, 2, 3], [2, 4, 5]))",
        "import lsq_widgets.homework",
        "import lsq_widgets.course.cli",
    ],
)
def test_nothing_heavy_loads_before_it_is_needed(code):
    assert not loaded_by(code) & HEAVY


def test_what_is_declared_is_pinned_and_is_exactly_what_is_used():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed, for_tests = project["dependencies"], project["optional-dependencies"]["test"]
    assert all(re.fullmatch(r"[\w-]+==[\d.]+", pin) for pin in needed + for_tests)
    assert named(needed) == packages_imported_by("lsq_widgets") | RUN_BY_JUPYTER
    assert named(for_tests) == (packages_imported_by("tests") | TEST_TOOLS) - named(needed)


def test_students_install_what_their_wings_import_and_no_grader():
    theirs = named((ROOT / "binder/requirements.txt").read_text().splitlines())
    wings = [f"lsq_widgets/{wing}" for wing in MAY_IMPORT if wing != "course"]
    assert packages_imported_by(*wings) | RUN_BY_JUPYTER <= theirs
    assert not theirs & {"nbgrader", "typer", "rich"}
