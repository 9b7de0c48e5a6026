"""Find the words that a student added outside the box of a written answer."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from lsq_widgets.notebook.names import names_in, parse
from lsq_widgets.notebook.order import ROLL_NUMBER

from ..model import Assignment
from .rebuild import Placed
from .released import added_to, comparable, typed_over, versions_of

# A line such as `%matplotlib inline` is parsed into strings, which are no one's words.
_MAGIC = re.compile(r"^[%!][^#\n]*", re.MULTILINE)


def added_lines(assignment: Assignment, text: str) -> str:
    """The lines of a text cell that are nowhere in the homework."""
    given = _given(assignment)
    return "\n".join(line for line in text.splitlines() if comparable(line) not in given)


def has_stray_text(assignment: Assignment, cell: Placed) -> bool:
    """Students also write in code cells: bare, as comments, or to be printed."""
    # What stands in the box of another part that is marked by hand is that part's answer.
    if cell.is_blank or not cell.by_student or (cell.released and cell.released.is_graded):
        return False
    if cell.type != "code":
        return bool(added_lines(assignment, cell.text))
    ours = cell.released or cell.edit_of
    asked = names_in(ours.solution).assigned if ours else set()
    return any(words not in _given(assignment) for words in _words(cell.text, asked))


def is_own_prose(cell: Placed) -> bool:
    """Whether stray text is surely the student's prose, and no comment or older wording."""
    if cell.released or cell.type == "code":
        return False
    question = cell.edit_of
    return not question or bool(added_to(question, cell.text) or typed_over(question, cell.text))


def answers_in_text(cells: list[Placed]) -> list[str]:
    """The names that a blank answer asks for, and that only a text cell of the student's sets."""
    asked, in_code, in_text = set[str](), set[str](), set[str]()
    for cell in cells:
        if cell.released and cell.released.is_answer and cell.is_blank and cell.type == "code":
            asked |= names_in(cell.released.solution).assigned & names_in(cell.released.text).bound
        elif cell.type == "code":
            in_code |= names_in(cell.text).assigned
        elif cell.released is None:
            for code in (cell.text, *cell.text.splitlines()):
                in_text |= names_in(code.strip("`$ ")).assigned
    return sorted(asked & in_text - in_code)


@lru_cache(maxsize=4)
def _given(assignment: Assignment) -> frozenset[str]:
    """Each line, comment and string of the homework. A model answer's are no one's prose."""
    given = {""}
    for cell in assignment.cells:
        for text in versions_of(cell):
            given.update(map(comparable, text.splitlines()))
        if cell.type == "code":
            for text in (*versions_of(cell), cell.solution):
                given.update(_words(text, set()), names_in(text).bound)
    return frozenset(given)


def _words(code: str, asked: set[str]) -> Iterator[str]:
    """A cell's comments and strings, but for the code on a line that sets an `asked` name."""
    code = _MAGIC.sub("pass", code)
    sets_answer = re.compile(rf"\s*({'|'.join([ROLL_NUMBER, *asked])})(\s*,\s*\w+)*\s*=").match
    tree, lines = parse(code), code.splitlines()
    if not tree:
        for line in lines:
            yield comparable(line.partition("#")[2] if sets_answer(line) else line)
        return
    with suppress(tokenize.TokenError, SyntaxError):
        for token in tokenize.generate_tokens(io.StringIO(code).readline) if "#" in code else ():
            if token.type == tokenize.COMMENT:
                yield comparable(token.string.lstrip("#"))
    answers = {number for number, line in enumerate(lines, 1) if sets_answer(line)}
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=str(text)) if node.end_lineno not in answers:
                yield comparable(text) if sum(map(str.isalpha, text)) > 1 else ""
            case ast.Expr(value=ast.Name(id=word)) if word not in names_in(code).bound:
                yield word
