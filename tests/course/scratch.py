"""A tiny course whose secrets are known, and ways to run commands on it."""

import subprocess

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from typer.testing import CliRunner

from lsq_widgets.course.cli import app

SOLUTION = "total = sum(weight * height for weight, height in zip(weights, heights))"
HIDDEN_TEST = 'assert total == 5417, "the weighted heights were added up wrongly"'
MODEL_ANSWER = "Squares can be differentiated everywhere, so calculus finds the minimum."
RUBRIC = "Give one mark for smoothness and one more for the closed-form solution."
SECRETS = (SOLUTION, HIDDEN_TEST, MODEL_ANSWER, RUBRIC)


def lsq(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments])


def run(*command, **options):
    """The output of a command that must succeed."""
    options = {"timeout": 600, "stdin": subprocess.DEVNULL} | options
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


def git(folder, *arguments, **options):
    settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false"]
    flags = [part for setting in settings for part in ("-c", setting)]
    return run("git", "-C", folder, *flags, *arguments, **options)


def commit_all(folder, **options):
    git(folder, "init", "-q", "-b", "main", **options)
    git(folder, "add", "-A", **options)
    git(folder, "commit", "-q", "-m", "Save", **options)


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def write_notebook(path, *cells):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return put(
        path, nbformat.writes(new_notebook(cells=list(cells), metadata={"kernelspec": kernel}))
    )


def edit_notebook(path, change):
    notebook = nbformat.read(path, as_version=4)
    change(notebook)
    nbformat.write(notebook, path)


def _graded(cell, grade_id, **flags):
    blank = {"grade": False, "solution": False, "locked": False, "task": False}
    cell.metadata.nbgrader = blank | {"grade_id": grade_id, "schema_version": 3} | flags
    return cell


def write_homework(course, name):
    answer = new_code_cell(f"# answer: total\n### BEGIN SOLUTION\n{SOLUTION}\n### END SOLUTION")
    answer.outputs = [new_output("stream", text="5417\n")]
    test = new_code_cell(f"total\n### BEGIN HIDDEN TESTS\n{HIDDEN_TEST}\n### END HIDDEN TESTS")
    essay = new_markdown_cell(
        f"<!-- answer: why -->\n=== BEGIN SOLUTION ===\n{MODEL_ANSWER}\n=== END SOLUTION ==="
    )
    rubric = new_markdown_cell(f"=== BEGIN MARK SCHEME ===\n{RUBRIC}\n=== END MARK SCHEME ===")
    return write_notebook(
        course / "assignments/source" / name / f"{name}.ipynb",
        new_markdown_cell(f"# Homework {name}"),
        _graded(answer, "total", solution=True),
        _graded(test, "p1", grade=True, locked=True, points=1),
        _graded(essay, "why", grade=True, solution=True, points=2),
        _graded(rubric, "rubric", task=True, locked=True, points=0),
    )


def write_course(course):
    write_notebook(course / "notebooks/00_start_here.ipynb", new_markdown_cell("# Start here"))
    write_notebook(
        course / "notebooks/01_line.ipynb",
        new_markdown_cell("# The line\nDo [one](../homework/hw1.ipynb)."),
        new_markdown_cell("Then [two](../homework/hw2.ipynb)."),
        new_code_cell('open("data/ramp.csv").read()'),
    )
    put(course / "notebooks/data/ramp.csv", "height,distance\n100,253\n")
    put(course / "notebooks/quizzes/line.toml", "# no questions yet\n")
    put(course / "notebooks/.lsq_saved/01_line.json", "{}")
    put(course / "notebooks/.ipynb_checkpoints/01_line-checkpoint.ipynb", "{}")
    put(course / "assignments/grades/hw1.csv", "student,total\nmade-up-1,3\n")
    put(course / "assignments/feedback/made-up-1/hw1/hw1.html", "<p>3 of 3</p>")
    write_homework(course, "hw1")
    write_homework(course, "hw2")
    return course
