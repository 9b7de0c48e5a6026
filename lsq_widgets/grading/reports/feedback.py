"""A student's feedback, as a page and as a notebook.

Both show the questions and the student's own work, and never a hidden test, a rubric or a model
answer.
"""

import re
from functools import partial
from typing import Any

from ..model import Assignment, Result, Standing, number
from .notebook_json import cell_json, notebook_json, outputs_json
from .outline import Entry, Problem, notebook_entries, pictures, problems
from .remarks import Remark, other_comments, remarks
from .rendering import render


def feedback_page(assignment: Assignment, standing: Standing, result: Result) -> str:
    said, comments = remarks(assignment, standing), other_comments(assignment, standing)

    def needs_reading(problem: Problem) -> bool:
        names = (entry.released.name for entry in problem.entries if entry.released)
        return any(name in comments or name in said and said[name].needs_reading for name in names)

    found = problems(assignment, result)
    again = [problem for problem in found if needs_reading(problem)]
    return render(
        "feedback.html.j2",
        assignment=assignment,
        student=standing.student,
        grade=standing.grade,
        headline=_headline(assignment, standing),
        remarks=said,
        comments=comments,
        general=_general_comments(assignment, comments),
        again=again,
        rest=[problem for problem in found if not needs_reading(problem)],
        pictures=partial(pictures, assignment),
    )


def feedback_notebook(
    assignment: Assignment, standing: Standing, result: Result, notebook: str
) -> bytes:
    """The student's notebook with a cell of feedback under each part."""
    said, comments = remarks(assignment, standing), other_comments(assignment, standing)
    cells = [cell_json("markdown", _summary(assignment, standing, said, comments))]
    for entry in notebook_entries(assignment, result, notebook):
        cells.append(_work_cell(entry))
        name = entry.released.name if entry.released and entry.ends else ""
        if name in said:
            cells.append(cell_json("markdown", _remark(said[name])))
        elif name in comments:
            cells.append(cell_json("markdown", _comment(comments[name])))
    return notebook_json(cells, assignment.notebooks[notebook]).encode()


def _headline(assignment: Assignment, standing: Standing) -> str:
    assert standing.grade
    if standing.grade.total is None:
        return f"{number(standing.grade.auto_score)} out of {number(assignment.auto_max)} so far"
    return f"{number(standing.grade.total)} out of {number(assignment.total_max)}"


def _general_comments(assignment: Assignment, comments: dict[str, str]) -> list[str]:
    names = {cell.name for cell in assignment.cells}
    return [text for name, text in comments.items() if name not in names]


def _work_cell(entry: Entry) -> dict[str, Any]:
    work, released = entry.work, entry.released
    return cell_json(
        work.type,
        entry.text,
        metadata={"tags": list(released.metadata.get("tags", []))} if released else {},
        attachments=released.attachments if released and not work.by_student else work.attachments,
        outputs=[]
        if released and released.is_test
        else outputs_json(() if work.is_private else work.outputs, work.error),
    )


def _summary(
    assignment: Assignment, standing: Standing, said: dict[str, Remark], comments: dict[str, str]
) -> str:
    grade = standing.grade
    assert grade
    rows = [f"| {_plain(r.cell.title)} | {r.words} | {r.marks} |" for r in said.values()]
    rows += [f"| Late penalty | | −{number(grade.late_penalty)} |"] if grade.late_penalty else []
    paragraphs = [
        f"# Feedback: {_headline(assignment, standing)}",
        _plain(f"{assignment.title}, for {standing.student.name or standing.student.id}."),
        "This is not your final mark." if grade.total is None else "",
        _plain(grade.late_reason),
        "\n".join(["| Problem | Result | Marks |", "|:--|:--|--:|", *rows]),
        *map(_comment, _general_comments(assignment, comments)),
        "Your notebook follows, with the feedback on each part under it.\n\n---",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _remark(remark: Remark) -> str:
    lines = [f"**{_plain(remark.cell.title)}: {remark.marks}. {remark.words}.**"]
    quoted = "\n>\n".join(f"> {line}" for line in [*lines, *map(_plain, remark.reasons)])
    return f"{quoted}\n\n{_comment(remark.comment)}" if remark.comment else quoted


def _comment(text: str) -> str:
    return f"**Your instructor writes:**\n\n{text}"


def _plain(text: str) -> str:
    """Text that neither Markdown nor MathJax acts on. MathJax pairs no signs across elements."""
    text = re.sub(r"[&<>\\`*_\[\]|~$]|^[-+#]", lambda sign: f"&#{ord(sign[0])};", text.strip())
    return re.sub("&#(36|92);", r"<span>\g<0></span>", " ".join(text.splitlines()))
