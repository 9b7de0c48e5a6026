"""A homework that is written as a file of Questions, and the source notebook made from it."""

import ast
import mimetypes
import re
import traceback
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from textwrap import dedent

from nbformat import NotebookNode

from lsq_widgets.homework import Question, QuestionError, load
from lsq_widgets.homework.failure import for_the_author
from lsq_widgets.notebook.names import names_in
from lsq_widgets.notebook.saving import write_atomically

from ..errors import CourseError
from .edition import QUESTIONS, SOURCES, digest, homework_sources, question_files, visible_files
from .notebooks import notebook_bytes, python_notebook, read_notebook
from .origin import Version, is_generated
from .question_cells import homework_cells
from .question_code import QuestionCode
from .settings import nbgrader_settings, read_settings


def start_homework(course: Path, name: str) -> None:
    """Write the example as a new homework."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,39}", name, re.ASCII):
        raise CourseError(f"{name!r} cannot name a homework. Use letters and digits, as in hw4.")
    # On a Mac and on Windows, HW1 and hw1 are one file.
    if name.lower() in map(str.lower, homework_sources(course)):
        raise CourseError(f"There is a homework called {name} already. Choose another name.")
    example = Path(__file__).with_name("new_homework.txt").read_bytes()
    write_atomically(course / QUESTIONS / f"{name}.py", example)
    write_notebook(course, name)
    print(
        f"Wrote assignments/questions/{name}.py, an example that already works. Edit that file.\n"
        f"Then test it with `lsq check {name}`, and see it as a student does with `lsq start`."
    )


def load_questions(course: Path, name: str) -> dict[str, Question]:
    """The homework's questions, with their keys, by their names in its file."""
    with naming_the_line(name):
        code = _code(course, name)
        tree = ast.parse(code)
        for node in ast.walk(tree):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor):
                raise SyntaxError("for a power, write ** and not ^.", (name, node.lineno, 0, ""))
        # A function would see only the last value, and a hidden one could go out with the first.
        _refuse_repeats(
            variable
            for statement in tree.body
            if isinstance(statement, ast.Assign | ast.FunctionDef)
            for variable in names_in(ast.unparse(statement)).assigned
        )
        # We change these questions, so they must not be the ones that `load` has cached.
        if not (questions := load.__wrapped__(name, code)):
            raise QuestionError("It has no question. Write each as: first = Question(…)")
    # In the file, a long text is indented with the code around it.
    for question in questions.values():
        question.given = dedent(question.given).strip()
        for part in question.parts:
            for field in ("starter", "solution", "rubric"):
                setattr(part, field, dedent(getattr(part, field)).strip())
    return questions


def opening_text(course: Path, name: str) -> str:
    """The file's docstring, as Markdown whose first line is the homework's title."""
    return f"# {(ast.get_docstring(ast.parse(_code(course, name))) or name).lstrip('# ')}"


def write_notebook(course: Path, name: str) -> None:
    """Bring the source notebook up to date, if the homework has a file of questions.

    It is rewritten only when the file, a picture or the deadline has changed. So an upgrade of lsq
    changes no notebook, and no mark.
    """
    if name not in question_files(course):
        return
    path, due = course / SOURCES / name / f"{name}.ipynb", read_settings(course).homework(name).due
    with naming_the_line(name):
        code = _code(course, name)
    made_from = digest(f"{name} {code} {due} {pictures_in(course, code)}".encode())
    if path.exists() and made_from.encode() in path.read_bytes():
        return
    if path.exists() and not is_generated(path):
        raise CourseError(f"Nothing was overwritten. {about_hand_edits(name)}")
    config = nbgrader_settings(course)
    if "code_stub" not in config.ClearSolutions or "enforce_metadata" not in config.ClearMarkScheme:
        raise CourseError(
            "A file of questions needs these two lines in assignments/nbgrader_config.py:\n"
            'c.ClearSolutions.code_stub = {"python": "# Replace each ... above."}\n'
            "c.ClearMarkScheme.enforce_metadata = False"
        )

    questions = load_questions(course, name)
    before = read_notebook(path) if path.exists() else python_notebook()
    prompts = _name_hand_marked(questions, before)
    deadline = f"**Due:** {due:%A} {due.day} {due:%B %Y, %H:%M (%Z)}" if due else ""
    with naming_the_line(name):
        cut = QuestionCode(name, code, questions)
        cells = list(homework_cells(cut, opening_text(course, name), deadline))
        _refuse_repeats(cell.id for cell in cells)
        parts = (part for question in questions.values() for part in question.parts)
        _refuse_repeats(["check", *(box.variable for part in parts for box in part.boxes)])
    for cell in cells:
        # A picture goes inside the notebook, so that it still shows in a downloaded copy.
        for file, picture in pictures_in(course, cell.source).items():
            cell.source = cell.source.replace(f"]({file})", f"](attachment:{file})")
            cell.setdefault("attachments", {})[file] = picture
    notebook = python_notebook(*cells)
    writing = Version.of(path.name, notebook_bytes(notebook)).writing
    notebook.metadata.lsq_questions = {
        "made_from": made_from,
        "writing": writing,
        "prompts": prompts,
    }
    write_atomically(path, notebook_bytes(notebook))


def _name_hand_marked(questions: dict[str, Question], before: NotebookNode) -> dict[str, str]:
    """Give an id to each part that has no name. Gives the digest of each id's latest prompt.

    Students' answers are found by id, so a prompt keeps its id and no other ever takes it.
    `before` is the previous notebook. If two of its prompts are gone and two are new, for example,
    we take the new ones as rewordings, and they keep the old ids.
    """
    prompts = dict(before.metadata.get("lsq_questions", {}).get("prompts", {}))
    for name, question in questions.items():
        left = [id for id in prompts if id.rpartition("_written")[0] == name]
        unused = (f"{name}_written{n}" for n in count(len(left) + 1))
        parts = {part: digest(part.prompt.encode()) for part in question.parts if not part.id}
        for part, prompt in parts.items():
            if same := [id for id in left if prompts[id] == prompt]:
                part.id = left.pop(left.index(same[0]))
        new = [part for part in parts if not part.id]
        gone = [cell.id for cell in before.cells if cell.id in left]
        for part, id in zip(new, gone if len(gone) == len(new) else unused, strict=False):
            part.id, prompts[id] = id, parts[part]
    return prompts


def about_hand_edits(name: str) -> str:
    return (
        f"assignments/source/{name}/{name}.ipynb was edited or written by hand, so it does not "
        f"follow assignments/questions/{name}.py. To use the questions, copy your changes into "
        f"{name}.py, and then move the notebook out of assignments/. To keep the notebook "
        f"instead, move {name}.py out of assignments/."
    )


def _code(course: Path, name: str) -> str:
    # A lesson's practice questions are beside the lesson, and can go on paper too.
    path = question_files(course).get(name, course / f"notebooks/{name}.py")
    if not path.is_file():
        raise QuestionError(
            "There is no such file in assignments/questions/ or notebooks/. See lsq new-homework."
        )
    return path.read_text(encoding="utf-8-sig")


@contextmanager
def naming_the_line(name: str) -> Iterator[None]:
    """Turns any error in the instructor's code into a message."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == f"<{name}>"]
        reason = for_the_author(error)
        if isinstance(error, SyntaxError):
            lines, reason = [error.lineno], f"Python cannot read this: {error.msg}"
        place = f", line {lines[-1]}" if lines else ""
        raise CourseError(f"{name}.py{place}: {reason}") from error


def _refuse_repeats(names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise QuestionError(f"The name {name} is used twice. Change one of them.")


def pictures_in(course: Path, text: str) -> dict[str, dict]:
    """The pictures that the Markdown names, as nbformat keeps attachments."""
    return {
        path.name: {mimetypes.guess_type(path)[0]: b64encode(path.read_bytes()).decode()}
        for path in sorted(visible_files(course / QUESTIONS))
        if f"]({path.name})" in text
    }
