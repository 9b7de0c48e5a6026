"""Gather a student's rebuilt notebooks, and how they ran, into a Result."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lsq_widgets.grading.model import Assignment, Cell, Limits, Result, Verdict, WorkCell

from .judge import Outcome
from .rebuild import Placed, Rebuilt, some
from .stray_text import added_lines, has_stray_text, is_own_prose
from .verdicts import answer_digest, error_of, judge_test, what_stopped

Outcomes = Mapping[Placed, Outcome]


def gather(
    assignment: Assignment,
    notebooks: Mapping[str, Rebuilt],
    documents: list[str],
    outcomes: Outcomes,
    limits: Limits,
) -> Result:
    """`documents` are digests of the enclosures. A test that was never run earns nothing."""
    cells = [cell for rebuilt in notebooks.values() for cell in rebuilt.cells]
    parts = {
        part: work for rebuilt in notebooks.values() for part, work in _work_by_part(rebuilt.cells)
    }
    blanks = [part for part, work in parts.items() if part.is_answer and _is_blank(part, work)]
    # Beside a full box only prose may be more of the answer. Beside a blank one, any words may.
    suspects = [cell for cell in cells if blanks or is_own_prose(cell)]
    stray = [cell for cell in suspects if has_stray_text(assignment, cell)]
    stray += [cell for part in blanks for cell in _beside(part, cells) if cell not in stray]
    places = {cell.released: cell for cell in cells}

    verdicts = {}
    tested: list[tuple[Placed, Outcome]] = []
    for part, work in parts.items():
        if part.is_test:
            # A second test of the same answer has no cells of its own.
            tested = [(cell, outcomes.get(cell, Outcome())) for cell in work] or tested
            verdict = Verdict(part.points, True, 0)
            if outcome := outcomes.get(places[part]):
                verdict = judge_test(part, outcome, tested, limits)
            verdicts[part.name] = replace(verdict, answer=answer_digest(work))
        else:
            own = [cell for cell in work if cell.released is part or not part.is_answer]
            is_open = part in blanks and bool(stray or documents)
            is_blank = part in blanks and not is_open
            elsewhere = [c for c in stray if c not in own and (is_open or is_own_prose(c))]
            verdicts[part.name] = Verdict(
                points=part.points,
                is_test=False,
                score=0 if is_blank or not part.points else None,
                unanswered=is_blank,
                maybe_elsewhere=is_open,
                answer=answer_digest([*own, *elsewhere], *documents),
            )

    notes = [note for rebuilt in notebooks.values() for note in rebuilt.notes]
    # Words in another written answer's box are no accident to report.
    if blanks and (documents or any(not (c.released and c.type != "code") for c in stray)):
        where = "an enclosed file" if documents else "another cell"
        notes.append(f"blank, but perhaps answered in {where}: {some([b.name for b in blanks])}")
    notes += list(dict.fromkeys(_limits_met(outcomes, limits)))[:6]
    shown = _work_cells(assignment, cells, parts, stray, outcomes, limits)
    return Result("", "", tuple(shown), verdicts, tuple(notes))


def _work_by_part(cells: list[Placed]) -> list[tuple[Cell, list[Placed]]]:
    """Each graded cell, with the student's cells since the graded cell before it."""
    parts: list[tuple[Cell, list[Placed]]] = []
    work: list[Placed] = []
    for cell in cells:
        if parts and cell.released is parts[-1][0]:
            parts[-1][1].append(cell)
            continue
        if cell.by_student and not (cell.is_roll_number or cell.is_aside):
            work.append(cell)
        if cell.released and cell.released.is_graded:
            parts.append((cell.released, work))
            work = []
    return parts


def _is_blank(part: Cell, work: list[Placed]) -> bool:
    return all(cell.is_blank for cell in work if cell.released is part)


def _beside(part: Cell, cells: list[Placed]) -> Iterator[Placed]:
    """The student's own code around an answer, up to the next released code or answer.

    Where code is asked for, it could be any of them.
    """
    place = next(n for n, cell in enumerate(cells) if cell.released is part)
    for side in (cells[:place][::-1], cells[place + 1 :]):
        for cell in side:
            is_border = cell.released and (cell.released.is_answer or cell.type == "code")
            if is_border and part.type != "code":
                break
            if cell.released is None and not cell.edit_of and cell.type == "code":
                yield cell


def _limits_met(outcomes: Outcomes, limits: Limits) -> Iterator[str]:
    for cell, outcome in outcomes.items():
        if outcome.run.limit or outcome.run.stopped:
            where = (cell.released and cell.released.name) or "a cell of their own"
            is_test = cell.released and cell.released.is_test
            who = f"in {where}, their code" if is_test else where
            yield f"{who} {what_stopped(outcome.run, limits)}"


def _work_cells(
    assignment: Assignment,
    cells: list[Placed],
    parts: Mapping[Cell, list[Placed]],
    stray: list[Placed],
    outcomes: Outcomes,
    limits: Limits,
) -> Iterator[WorkCell]:
    slots = {cell: slot for slot, cell in enumerate(assignment.cells)}
    part_of = {cell: part.name for part, work in parts.items() for cell in work}
    part = next(iter(assignment.parts), "")
    for cell in cells:
        ours, text = cell.released, cell.text
        part = ours.name if ours and ours.is_graded else part
        if cell.is_aside:
            # It may be only an older wording, so it is shown only where it could matter.
            if cell not in stray:
                continue
            text = added_lines(assignment, text)
        outcome = Outcome() if ours and ours.is_test else outcomes.get(cell, Outcome())
        yield WorkCell(
            slot=slots[ours] if ours else None,
            type=cell.type,
            text=text,
            by_student=cell.by_student,
            part=part_of.get(cell, part if cell in stray or not ours else ""),
            attachments=cell.attachments,
            outputs=tuple(outcome.run.outputs),
            error=error_of(outcome, limits),
            may_be_answer=cell in stray,
            is_private=outcome.is_private,
        )
