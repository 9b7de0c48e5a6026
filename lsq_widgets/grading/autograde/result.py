"""Gather a student's rebuilt notebooks, and how they ran, into a Result."""

from collections.abc import Iterator

from ..model import Assignment, Cell, Result, Verdict, WorkCell, some
from .handed_in import HandedIn
from .rebuild import Outcome, Placed
from .stray_text import added_lines, has_stray_text, is_own_prose
from .verdicts import answer_digest, error_of, judge_test


def gather(assignment: Assignment, handed: HandedIn) -> Result:
    """A test that was never run earns nothing."""
    cells, parts, documents = handed.cells, handed.parts, sorted(handed.documents)
    answered = {cell.released for work in parts.values() for cell in work if not cell.is_blank}
    blanks = [part for part in parts if part.is_answer and part not in answered]
    # Beside a full box only prose may be more of the answer. Beside a blank one, any words may.
    suspects = [cell for cell in cells if blanks or is_own_prose(cell)]
    stray = [cell for cell in suspects if has_stray_text(assignment, cell)]
    stray += [cell for part in blanks for cell in _beside(part, cells) if cell not in stray]
    outcomes = {cell.released: cell.outcome for cell in cells}

    verdicts = {}
    tested: list[Placed] = []
    for part, work in parts.items():
        if part.is_test:
            # A second test of the same answer has no cells of its own.
            tested = work or tested
            verdicts[part.name] = judge_test(part, outcomes[part], tested, answer_digest(work))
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

    notes = list(handed.notes)
    if names := some(sorted({name for cell in cells for name in cell.outcome.restored})):
        notes.append(f"a cell of their own overwrote {names}; the given data were put back")
    doubtful = [n for n, v in verdicts.items() if v.maybe_elsewhere or (documents and v.unanswered)]
    if doubtful:
        where = "an enclosed file" if documents else "another cell"
        notes.append(f"blank, but perhaps answered in {where}: {some(doubtful)}")
    troubles = (f"{c.name} {f.trouble}" for c in cells for f in c.outcome.failures if f.trouble)
    notes += list(dict.fromkeys(troubles))[:6]
    shown = _work_cells(assignment, handed, stray)
    return Result("", "", tuple(shown), verdicts, tuple(notes))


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


def _work_cells(
    assignment: Assignment, handed: HandedIn, stray: list[Placed]
) -> Iterator[WorkCell]:
    slots = {cell: slot for slot, cell in enumerate(assignment.cells)}
    part_of = {cell: part.name for part, work in handed.parts.items() for cell in work}
    part = next(iter(assignment.parts), "")
    for cell in handed.cells:
        ours, text = cell.released, cell.text
        part = ours.name if ours and ours.is_graded else part
        if cell.is_aside:
            # It may be only an older wording, so it is shown only where it could matter.
            if cell not in stray:
                continue
            text = added_lines(assignment, text)
        outcome = Outcome() if cell.is_test else cell.outcome
        yield WorkCell(
            slot=slots[ours] if ours else None,
            type=cell.type,
            text=text,
            by_student=cell.by_student,
            part=part_of.get(cell, part if cell in stray or not ours else ""),
            attachments=cell.attachments,
            outputs=tuple(outcome.run.outputs),
            error=error_of(outcome),
            may_be_answer=cell in stray,
            is_private=outcome.is_private,
        )
