"""Turn how a test went into marks, and into words that explain them after the deadline."""

import math
import re

from lsq_widgets.homework import CheckFailed
from lsq_widgets.homework.findings import Findings
from lsq_widgets.notebook.cells import squeezed
from lsq_widgets.notebook.order import why_unknown

from ..model import Cell, NamedMistake, Verdict, digest
from ..sandbox.session import CellRun
from .rebuild import Outcome, Placed

_PASTED = re.compile(r"data:image/(?:png|jpeg);base64,([A-Za-z0-9+/=\s]+)")
_NO_FINDINGS = Findings("", (), False, False, ())


def judge_test(test: Cell, outcome: Outcome, work: list[Placed], answer: str) -> Verdict:
    """`work` is the student's cells that the test is about."""
    if not outcome.was_run:
        return Verdict(test.points, True, 0, answer=answer)
    run, findings = outcome.run, outcome.findings or _NO_FINDINGS
    has_failed = run.raised or run.stopped
    score = 0 if has_failed or run.warned else _earned(run.value, test.points)
    if run.raised is CheckFailed and not outcome.was_cut_short:
        score = round(test.points * findings.share, 2)  # Each number has its own marks.
    is_right = score == test.points and not has_failed
    slips = [] if is_right else list(filter(None, map(_what_failed, work)))
    is_untouched = bool(work) and all(cell.is_blank for cell in work)
    is_blank = is_untouched or (findings.unanswered and not slips)
    if is_right or is_blank:
        hint = findings.feedback if is_right or findings.unanswered else ""
    else:
        said = "" if findings.unanswered else _why_lost(test, outcome)
        hint = "\n".join(filter(None, [*slips[:3], said]))
    return Verdict(
        points=test.points,
        is_test=True,
        score=score,
        hint=hint[:4000],
        mistakes=tuple(NamedMistake(m.name, m.topic) for m in findings.mistakes),
        unanswered=is_blank and not score and not is_right,
        followed_through=is_right and findings.followed_through,
        detail=_detail(run),
        answer=answer,
        numbers=findings.numbers,
    )


def answer_digest(cells: list[Placed], *more: str) -> str:
    """Stored marks are tied to this value, so it must stay the same from release to release."""
    texts, pictures = [], []
    for cell in cells:
        text = cell.text
        if cell.type != "code":
            pictures += _PASTED.findall(text)
            pictures += [
                forms[form]
                for forms in cell.attachments.values()
                for form in sorted(forms, key=lambda form: form != "image/png")
            ]
            text = _PASTED.sub("picture", text)
        texts.append(squeezed(text))
    return digest(*texts, *pictures, *more)


def error_of(outcome: Outcome) -> str:
    """A cell's error, in words that are safe to put in feedback."""
    run = outcome.run
    if run.raised:
        kind = run.raised.__name__
        return f"{kind}: {run.message}" if run.message and not outcome.is_private else kind
    return f"This cell {run.trouble}." if run.trouble else ""


def _earned(value: float | bool | None, points: float) -> float:
    """As in nbgrader, a test that ends in a number gives that many points. False gives none."""
    if value is None or value is True:
        return points
    return min(float(value), points) if 0 <= value < math.inf else 0


def _what_failed(cell: Placed) -> str:
    run, needs = cell.outcome.run, cell.needs
    if run.stopped:
        return f"Your cell {_too_much(run)}"
    if not run.raised or cell.is_blank:
        return ""
    where = f" at the line: {run.line}" if run.line else "."
    words = set(re.findall(r"\w+", run.line))
    if blanks := sorted(words & needs.blank.keys()):
        why = f"{blanks[0]} was still blank, so there was nothing to calculate with."
    elif run.raised is NameError and (unknown := sorted(words & needs.unknown)):
        why = why_unknown(unknown[0])
    elif "ellipsis" in run.message:
        why = "That line uses something that was left as three dots."
    else:
        why = f"Python said: {error_of(cell.outcome)}"
    failed = "Python could not read your cell" if run.raised is SyntaxError else "Your cell stopped"
    return f"{failed}{where}\n{why}"


def _why_lost(test: Cell, outcome: Outcome) -> str:
    run = outcome.run
    if run.stopped:
        return f"When it was tested, your code {_too_much(run)}"
    if run.raised in (CheckFailed, None) and outcome.findings and outcome.findings.feedback:
        return outcome.findings.feedback
    if outcome.unset:
        return f"{outcome.unset} had no value when your notebook was run from the top."
    if run.raised is None and run.warned:
        return "Your code printed a warning when it was tested, and that counts as a failure."
    if run.raised is None:
        return "Your answer passed only part of this test." if (run.value or 0) > 0 else ""
    if run.line and run.line in map(str.strip, test.text.splitlines()):
        return f"Your answer failed this test: {run.line}\nPython said: {error_of(outcome)}"
    return "" if outcome.findings else "Your answer failed a test that was not shown to you."


def _too_much(run: CellRun) -> str:
    if run.limit == "cell_timeout":
        return "took too long, and was stopped. Look for a loop that never ends."
    return "used too much of the computer, and was stopped." if run.limit else "ended Python."


def _detail(run: CellRun) -> str:
    if run.stopped:
        return f"their code {run.trouble}"
    if run.raised and run.raised is not CheckFailed:
        return f"{run.raised.__name__}: {run.message}" + (f", at {run.line}" if run.line else "")
    if not 0 <= (run.value or 0) < math.inf:
        return f"it ends in {run.value}, which is not a score"
    return "it wrote to stderr, which nbgrader counts as a failure" if run.warned else ""
