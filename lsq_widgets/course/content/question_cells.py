"""Lays a homework's questions out as the cells of a source notebook for nbgrader."""

from base64 import b64encode
from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

from nbformat import NotebookNode, v4

from lsq_widgets.homework import Choice, Plot, Question, QuestionError, Table
from lsq_widgets.homework.text import placeholders
from lsq_widgets.homework.version import Part
from lsq_widgets.notebook.names import names_in

from .question_code import QuestionCode, code_for

Cells = Iterator[NotebookNode]

_SAMPLE = "SAMPLE-001"
_START = """\
## Before you start

Type each answer in its box, and press **Check**. A box takes a number such as `0.8`, `0,8` or \
`4/5`. To let Python do the arithmetic, press **Show code**.

The check says whether you are right and, if not, what probably went wrong. Trying again costs \
nothing. Some answers are marked only after you hand in, and their checks say so.

**Keep your work.** Press **Download** before you stop, even if you have not finished.

*No boxes, as in VS Code? Replace each `...` in the code, and run all cells.*"""
_SET_UP = """\
from base64 import b64decode as _decode

from lsq_widgets.homework import explain_errors, load as _load

explain_errors()
_questions = _load({!r}, _decode({!r}).decode())"""
_ROLL_NUMBER = (
    "Begin with your roll number. It tells your instructor whose work this is, and any numbers of "
    "your own are drawn from it, so get it right now. Capitals and spaces make no difference."
)
_TEST = """\
from lsq_widgets.homework import check, load as _load

check.part({public}, {arguments})
### BEGIN HIDDEN TESTS
check.marks({with_keys}, {arguments})
### END HIDDEN TESTS"""
_RUBRIC = """\
*Your instructor marks this answer.*
<!-- BEGIN MARK SCHEME -->

**Rubric**

{}

<!-- END MARK SCHEME -->"""
_HAND_IN = """\
## Hand in

{}

Press **Hand in**. It runs every check from the top, and lists what is missing. Then download the \
file, and upload it where your instructor asks. A PDF or a screenshot cannot be marked.

*No button? Run all cells, save, and hand in this file.*"""


def homework_cells(code: QuestionCode, opening: str, due: str) -> Cells:
    questions = code.questions
    total = sum(p.marks for q in questions.values() for p in q.parts if not (p.bonus or q.bonus))
    yield _text("title", f"{opening}\n\nYou can earn **{_marks(total)}**.\n\n{due}")
    yield _text("start", _START)
    # Encoded, so that a student who opens the code does not read the right formulas by chance.
    encoded = b64encode(code_for(set(questions), code.for_students).encode())
    yield _code("setup", _SET_UP.format(code.homework, encoded), hidden=True)
    yield _text("roll_number_text", _ROLL_NUMBER)
    box = {"name": "ROLL_NUMBER", "label": "Roll number", "text": True}
    yield _answer("roll_number", 'ROLL_NUMBER = "..."', f'ROLL_NUMBER = "{_SAMPLE}"', boxes=[box])
    check = "from lsq_widgets.homework import check\n\ncheck.roll_number(ROLL_NUMBER)"
    yield _code("roll_number_check", check, hidden=True)
    count, given = 0, set[str]()
    for name, question in questions.items():
        count += bool(question.parts)
        for cell in _Problem(name, question, code).cells(f"Problem {count}", given):
            cell.id = cell.metadata.nbgrader.grade_id = question.cell_ids.get(cell.id, cell.id)
            given |= names_in(cell.source).assigned
            yield cell
    yield _text("hand_in_text", _HAND_IN.format(due))
    hand_in = _code("hand_in", "from lsq_widgets import HandIn\n\nHandIn()")
    hand_in.metadata.tags = ["skip-execution", "nbval-skip"]
    yield hand_in


class _Problem:
    """One question's cells. Their ids begin with its `name`, or with a part's id."""

    def __init__(self, name: str, question: Question, code: QuestionCode) -> None:
        self.name, self.question, self.code = name, question, code
        self.sample = question.version(_SAMPLE)
        self.public = f"_questions[{name!r}]"
        # A cell that names the roll number fails without one.
        self.roll_number = "ROLL_NUMBER" if question.is_personal else "None"

    def cells(self, label: str, given: set[str]) -> Cells:
        """`given` are the variables that earlier cells have set."""
        question = self.question
        parts, heading, text = question.parts, question.title, question.text
        if parts:
            marks = _marks(sum(part.marks for part in parts), question.bonus)
            heading = f"{label}: {heading}".removesuffix(": ") + f" ({marks})"
        if question.table and "{table}" not in text:
            text += "\n\n{table}"
        if len(parts) == 1:
            text += f"\n\n{parts[0].prompt}"
        if heading:
            text = f"## {heading}\n\n{text}"
        if len(parts) > len(ascii_lowercase):
            raise QuestionError(f"{self.name} has more than 26 parts. Divide it in two.")
        yield from self._prose(self.name, text, self._variables(given))
        for letter, part in zip(ascii_lowercase, parts, strict=False):
            title = label
            if len(parts) > 1:
                title += f"({letter})"
                text = f"**({letter})** *{_marks(part.marks, part.bonus)}.* {part.prompt}"
                yield from self._prose(part.id, text)
            about = {
                "title": f"{title}: {part.title or question.title}".removesuffix(": "),
                "lesson": part.topic,
                "bonus": part.bonus or question.bonus,
            }
            if part.by_hand:
                yield _graded(_marked_by_hand(part), part, about)
                yield _text(f"{part.id}_rubric", _RUBRIC.format(part.rubric))
            else:
                yield from self._boxes(part)
                yield _graded(self._test(part), part, about)

    def _variables(self, given: set[str]) -> str:
        """A variable for each of the question's numbers that code uses, and its `given` code."""
        question, lines = self.question, []
        used = names_in(question.given).needed.union(
            *(names_in(f"{part.starter}\n{part.solution}").needed for part in question.parts)
        )
        for variable, value in self.sample.numbers.items():
            if variable in used and not (question.continues and variable in given):
                drawn = f"{self.public}.numbers_for({self.roll_number})[{variable!r}]"
                # Whole numbers would overflow on the site, where NumPy gives them 32 bits.
                array = f"import numpy\n{variable} = numpy.array({drawn}, dtype=float)"
                lines.append(array if isinstance(value, list | tuple) else f"{variable} = {drawn}")
        return "\n".join([*lines, question.given])

    def _prose(self, cell_id: str, text: str, code: str = "") -> Cells:
        """A cell of code shows the paragraphs that differ from student to student."""
        fill, paragraphs, after = self.sample.fill, text.split("\n\n"), ""
        own = [n for n, each in enumerate(paragraphs) if self._has_numbers(each)]
        if own and self.question.is_personal:
            cuts = paragraphs[: own[0]], paragraphs[own[0] : own[-1] + 1], paragraphs[own[-1] + 1 :]
            text, shown, after = map("\n\n".join, cuts)
            text += "\n\n*Your own numbers appear below when you have checked your roll number.*"
            code = f"_ = {self.public}.show(ROLL_NUMBER, {shown!r})\n{code}"
        yield _text(f"{cell_id}_text", fill(text))
        if code:
            yield _code(f"{cell_id}_data", code, hidden=bool(own or self.question.parts))
        if after:
            yield _text(f"{cell_id}_more", after)

    def _has_numbers(self, text: str) -> bool:
        return not placeholders(text).isdisjoint({"table", *self.sample.numbers})

    def _boxes(self, part: Part) -> Cells:
        """The answer's cell, with what our JupyterLab extension needs to show it as boxes."""
        right, blanks, boxes = self.sample.right(part), [], []
        if not (right or part.starter and part.solution):
            raise QuestionError(f"The function {part.id} needs a `starter` and a `solution`.")
        for variable, label, unit in part.boxes:
            box: dict[str, Any] = {"name": variable, "label": label, "unit": unit}
            blank = f"...  # {label}, in {unit}".removesuffix(", in ")
            if isinstance(part, Choice):
                options = dict(zip(part.letters, part.options, strict=True))
                listed = [f"{letter}. {' '.join(text.split())}" for letter, text in options.items()]
                # Radio buttons cannot hold a student's own numbers, so such options stand above.
                if self._has_numbers(text := "\n\n".join(listed)):
                    yield from self._prose(f"{part.id}_options", text)
                    options, listed = dict.fromkeys(options, ""), []
                box.update(options=options, label=part.label or "Choose one")
                blank = "\n# ".join(['"..."  # one letter, inside the quotes', *listed])
            elif isinstance(part, Table):
                box["items"] = [f"Entry {n + 1}" for n in range(len(right[variable]))]
                blank += ": numbers in square brackets, with commas between"
            blanks.append(f"{variable} = {blank}")
            boxes.append(box)
        yield _answer(
            f"{part.id}_answer",
            part.starter or "\n".join(blanks),
            part.solution or "\n".join(f"{name} = {value!r}" for name, value in right.items()),
            boxes=[] if part.starter else boxes,
        )

    def _test(self, part: Part) -> NotebookNode:
        """The self-check, and then a hidden line whose value nbgrader takes for the marks."""
        whole, with_keys = code_for({self.name}, self.code.with_keys), self.public
        if whole != code_for({self.name}, self.code.for_students):
            with_keys = f"_load({self.code.homework!r}, {whole!r})[{self.name!r}]"
        answers = ", ".join(f"{box.variable}={box.variable}" for box in part.boxes)
        arguments = f"{part.id!r}, {self.roll_number}, {answers}"
        test = _TEST.format(public=self.public, with_keys=with_keys, arguments=arguments)
        return _code(part.id, test, hidden=True)


def _marks(count: float, is_bonus: bool = False) -> str:
    marks = "1 mark" if count == 1 else f"{count:g} marks"
    return f"bonus, {marks}" if is_bonus else marks


def _marked_by_hand(part: Part) -> NotebookNode:
    if isinstance(part, Plot):
        return _answer(part.id, part.starter, part.solution)
    solution = f"<!-- BEGIN SOLUTION -->\n{part.solution}\n<!-- END SOLUTION -->"
    return _unlocked(_text(part.id, f"<!-- answer: {part.id} -->\n\n{solution}"))


def _answer(cell_id: str, starter: str, solution: str, **about: Any) -> NotebookNode:
    """The first line finds the answer even if an editor drops the cell's metadata."""
    code = f"# answer: {cell_id}\n{starter}\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"
    return _unlocked(_code(cell_id, code, **about))


def _unlocked(cell: NotebookNode) -> NotebookNode:
    cell.metadata.nbgrader.update(solution=True, locked=False)
    return cell


def _graded(cell: NotebookNode, part: Part, about: dict[str, Any]) -> NotebookNode:
    cell.metadata.nbgrader.update(grade=True, points=part.marks)
    cell.metadata.setdefault("lsq", {}).update(about)
    return cell


def _code(cell_id: str, code: str, **about: Any) -> NotebookNode:
    """With this tag, Run All carries on after an error."""
    metadata = _read_only(cell_id) | {"lsq": about, "tags": ["raises-exception"]}
    return v4.new_code_cell(code.strip(), id=cell_id, metadata=metadata)


def _text(cell_id: str, text: str) -> NotebookNode:
    return v4.new_markdown_cell(text.strip(), id=cell_id, metadata=_read_only(cell_id))


def _read_only(cell_id: str) -> dict[str, Any]:
    """nbgrader gives such a cell a checksum, by which the grader knows an earlier wording."""
    role = {"grade": False, "solution": False, "locked": True, "task": False}
    return {"nbgrader": role | {"grade_id": cell_id, "schema_version": 3}}
