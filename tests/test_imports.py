"""What is declared is what is used, and nothing heavy loads before it is needed."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from lsq_widgets.course.distribution.publishing.contents import CORE, INSTRUCTORS_WINGS
from lsq_widgets.course.distribution.site.builder.kernel.packages import ON_DEMAND
from tests.course.scratch import run

ROOT = Path(__file__).parents[1]
WINGS = {path.parent.name for path in ROOT.glob("lsq_widgets/*/__init__.py")}
HEAVY = {"nbgrader", "PIL", "charset_normalizer", "dateutil", "uncertainties", *ON_DEMAND}
RUN_BY_JUPYTER = {
    "ipykernel",
    "ipywidgets",
    "jupyter-offlinenotebook",
    "jupyter-server",
    "notebook",
}
RUN_BY_LSQ = {"jupyterlite-core", "nbconvert"}
TEST_TOOLS = {"hatchling", "import-linter", "mypy", "nbval", "pytest-xdist", "ruff"}
IN_PYODIDE = set(ROOT.glob("lsq_widgets/course/distribution/site/builder/kernel/*.py"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def imports_in(paths):
    for path in paths:
        package = ".".join(path.relative_to(ROOT).parent.parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


def listed_in(name):
    lines = (ROOT / name).read_text().splitlines()
    return [line for line in lines if not line.startswith(("#", "-"))]


def named(requirements):
    return {canonicalize_name(Requirement(line).name) for line in requirements}


def packages_imported_by(*folders):
    paths = {path for folder in folders for path in (ROOT / folder).rglob("*.py")} - IN_PYODIDE
    names = {name.partition(".")[0] for name in imports_in(paths)}
    homes = packages_distributions()
    libraries = names - sys.stdlib_module_names - {"lsq_widgets", "tests"}
    return named(homes[library][0] for library in libraries)


def loaded_by(code):
    output = run(sys.executable, "-c", f"{code}\nimport sys; print(*sys.modules)", cwd=ROOT)
    return {name.partition(".")[0] for name in output.split()}


@pytest.mark.parametrize(
    "code",
    [
        "import lsq_widgets",
        "from lsq_widgets import fit_line; print(fit_line([1, 2, 3], [2, 4, 5]))",
        "from lsq_widgets import *",
        "import lsq_widgets.homework",
        "import lsq_widgets.course.cli",
    ],
)
def test_nothing_heavy_loads_before_it_is_needed(code):
    assert not loaded_by(code) & HEAVY


def test_what_is_declared_is_exactly_what_is_used():
    # This one only holds another package's requirement to versions that have wheels.
    needed = [line for line in PROJECT["dependencies"] if "argon2" not in line]
    for_tests = PROJECT["optional-dependencies"]["test"]
    assert named(needed) == packages_imported_by("lsq_widgets") | RUN_BY_JUPYTER | RUN_BY_LSQ
    assert named(for_tests) == (packages_imported_by("tests") | TEST_TOOLS) - named(needed)


def test_each_requirement_is_a_range_that_holds_its_tested_version():
    tested = dict(line.split("==") for line in listed_in("constraints.txt"))
    assert all(Version(version) for version in tested.values())
    for line in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["test"]:
        requirement = Requirement(line)
        assert ">=" in {bound.operator for bound in requirement.specifier}
        assert tested[requirement.name] in requirement.specifier


def test_students_install_what_their_wings_import_and_no_grader():
    theirs = listed_in("binder/requirements.txt")
    assert set(theirs) <= set(PROJECT["dependencies"])
    wings = [f"lsq_widgets/{wing}" for wing in WINGS.difference(INSTRUCTORS_WINGS)]
    assert packages_imported_by(*wings) | RUN_BY_JUPYTER | set(CORE) <= named(theirs)
    assert not named(theirs) & {"nbgrader", "typer", "rich"}
