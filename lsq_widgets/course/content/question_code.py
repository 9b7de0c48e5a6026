"""Cuts a file of questions down to the code that a check needs.

Self-checks run in the student's own Python, so students get a copy of the questions. The copy is
written from the file's syntax tree, which has no comments. It has no secret, and no line that only
a secret uses.
"""

import ast
from collections import Counter
from collections.abc import Iterator, Mapping
from inspect import isfunction
from symtable import SymbolTable, symtable
from typing import Any

from lsq_widgets.homework import Question, QuestionError, load
from lsq_widgets.notebook.cells import squeezed
from lsq_widgets.notebook.names import names_in

# No check reads these. Without them, a change of wording makes the grader run nobody again.
_FOR_READERS = {"title", "starter", "solution", "rubric", "working", "given", "cell_ids"}
# Only a call that is reached through these has all of its values in plain sight.
_PLAIN = (
    ast.Module,
    ast.Assign,
    ast.AnnAssign,
    ast.Expr,
    ast.Call,
    ast.keyword,
    ast.List,
    ast.Tuple,
    ast.BinOp,
)
_EMPTY = {"None", "''", "()", "[]", "{}"}


class QuestionCode:
    """`with_keys` and `for_students` are the file's statements, with and without its secrets."""

    def __init__(self, homework: str, code: str, questions: Mapping[str, Question]) -> None:
        self.homework, self.questions = homework, questions
        self._names: dict[str, Any] = {}
        exec(code, self._names)
        tree = ast.parse(code)
        parts = [part for question in questions.values() for part in question.parts]
        texts = [question.text for question in questions.values()]
        texts += [text for p in parts for text in (p.prompt, p.working, p.solution, p.rubric)]
        # Words that are used elsewhere too, as a label or an option, must stay. An option that went
        # missing because the working repeats it would give the key away.
        written = [str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant)]
        written += [option for part in parts for option in getattr(part, "options", ())]
        as_prose = Counter(map(squeezed, texts))
        prose = as_prose.keys() - (Counter(map(squeezed, written)) - as_prose)
        made = {call: eval(ast.unparse(call), self._names) for call in self._library_calls(tree)}
        if sum(isinstance(each, Question) for each in made.values()) > len(questions):
            raise QuestionError("Give each Question a name of its own, as in: first = Question(…)")

        for node in ast.walk(tree):
            match node:
                case ast.Expr(value=ast.Constant() as docstring):
                    docstring.value = ""
                case ast.Constant(value=str(text)) if " " in text and squeezed(text) in prose:
                    node.value = ""
        for call in made:
            call.keywords = [word for word in call.keywords if word.arg not in _FOR_READERS]
        self.with_keys = list(map(ast.unparse, tree.body))
        for call, each in made.items():
            secrets = getattr(each, "secrets", ())
            call.keywords = [word for word in call.keywords if word.arg not in secrets]
        self.for_students = list(map(ast.unparse, tree.body))
        whole, public = (code_for(set(questions), c) for c in (self.with_keys, self.for_students))
        _refuse_secrets(load(homework, public))
        for name in sorted(names_in(public).assigned & _used_in(whole) - _used_in(public)):
            raise QuestionError(
                f"{name} is a secret, but its line or its loop's variable is shared with code that "
                "students get. Set it on a line of its own, or inside a function."
            )

    def _library_calls(self, node: ast.AST) -> Iterator[ast.Call]:
        """The calls that make a Question or a part."""
        if isinstance(node, ast.Call):
            if not _is_ours(eval(ast.unparse(node.func), self._names)):
                return
            yield node
        if isinstance(node, _PLAIN):
            for child in ast.iter_child_nodes(node):
                yield from self._library_calls(child)


def _refuse_secrets(for_students: Mapping[str, Question]) -> None:
    """A ready-made part's key is in the library, and so is no secret."""
    for name, question in for_students.items():
        for part in question.parts:
            for secret in sorted(part.secrets):
                value = getattr(part, secret, None)
                if repr(value) not in _EMPTY and not (isfunction(value) and _is_ours(value)):
                    raise QuestionError(
                        f"A part of {name} has a secret `{secret}`, and is made in a function, in "
                        "a loop or with **. There the secret cannot be taken out of students' "
                        "copies. Write the part out in its Question's list of parts."
                    )


def _is_ours(value: object) -> bool:
    return str(getattr(value, "__module__", "")).startswith("lsq_widgets.homework")


def code_for(names: set[str], statements: list[str]) -> str:
    """The statements that make these names, with all that those use."""
    needed, kept = names | {"*"}, set[str]()
    sets = {each: _set_by(each) for each in statements}
    # A call such as np.testing.assert_equal(…) changes nothing, and may hold a key.
    imported = names_in("\n".join(statements)).imports.keys()
    for each in statements:
        if not isinstance(ast.parse(each).body[0], ast.Assign):
            sets[each] -= imported - names_in(each).bound
    while more := {each for each in statements if sets[each] & needed} - kept:
        kept |= more
        needed.update(*(_global_names(symtable(each, "", "exec")) for each in more))
    return "\n".join(each for each in statements if each in kept)


def _used_in(code: str) -> set[str]:
    """Each name that some statement reads without also setting it."""
    return {
        name
        for each in map(ast.unparse, ast.parse(code).body)
        for name in _global_names(symtable(each, "", "exec"))
        if name not in _set_by(each)
    }


def _set_by(statement: str) -> set[str]:
    return names_in(statement).bound | names_in(statement).changed


def _global_names(scope: SymbolTable) -> Iterator[str]:
    """An argument called g is not the file's own g, which may be a hidden answer."""
    yield from (name.get_name() for name in scope.get_symbols() if name.is_global())
    for inner in scope.get_children():
        yield from _global_names(inner)
