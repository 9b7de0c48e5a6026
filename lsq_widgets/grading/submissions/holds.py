"""Why one student's files cannot be graded as they are."""

from collections.abc import Iterator
from dataclasses import dataclass

from lsq_widgets import lms

from ..model import Assignment
from .choice import Choice, is_later
from .files import File, Heap
from .wording import called

_ASK = "Ask for the notebook (.ipynb), then"
_CHOOSE = "Compare them with lsq attempts, and choose"


@dataclass(frozen=True)
class Hold:
    """The remedy is `advice`, then `lsq settle` with `options`, and then any `other_way`."""

    reason: str
    advice: str
    options: str
    other_way: str = ""


def holds(heap: Heap, choices: dict[str, Choice], assignment: Assignment) -> Iterator[Hold]:
    """The weightiest first."""
    counted = [choice.file for choice in choices.values() if choice.file]
    if not choices:
        yield _nothing_to_grade(heap)
    may_be_shared = heap.owner is None or not lms.system(heap.owner.system).is_unmistakable
    separate = "--separate, if they are different students'" * may_be_shared
    if whose := _rival_roll_numbers(heap, counted, may_be_shared):
        yield Hold(
            f"the files give different roll numbers ({whose})", _CHOOSE, "--file NAME", separate
        )
    for choice in choices.values():
        if choice.file is None:
            yield Hold(choice.note, _CHOOSE, "--file NAME", separate)
    for file in heap.live:
        if file.decision.accepted or not file.may_hide_a_notebook:
            continue
        if not all(is_later(best, file) for best in counted):
            is_latest = all(is_later(file, best) for best in counted)
            which = "the latest file" if is_latest else "one of the files"
            reason = f"{which}, {_name(file, heap)}, {file.fault}"
            yield Hold(reason, _ASK, "--file PATH", "--accept, to grade the rest")
    if any(file.decision.accepted for file in counted):
        return
    absent = ", ".join(f"{name}.ipynb" for name in assignment.notebooks if name not in choices)
    if absent and (heap.owner is None or any(f.fault and f.is_notebook for f in heap.live)):
        yield Hold(f"no {absent} was found", "Add it", "--file PATH", "--accept, to give it 0")


def _nothing_to_grade(heap: Heap) -> Hold:
    named = [file for file in heap.live if file.is_notebook] or heap.live[:1]
    reason = "; ".join(f"{_name(file, heap)} {file.fault}" for file in named)
    advice = _ASK
    if "--notebook-mb" in reason:
        advice = "Ask for it with its outputs cleared, or grade with a higher limit. Then"
    can_accept = any(file.survey.is_readable for file in heap.live)
    return Hold(reason, advice, "--file PATH", "--accept, to grade it as it is" * can_accept)


def _rival_roll_numbers(heap: Heap, counted: list[File], may_be_shared: bool) -> str:
    """A student may correct their own in a later upload."""
    working = [file for file in heap.live if file.has_work and file.roll_number]
    is_one_students = not may_be_shared or all(file.attempt.time for file in working)
    is_corrected = is_one_students and all(
        file in counted or any(is_later(best, file) for best in counted) for file in working
    )
    if is_corrected or len(set(map(heap.roll_number, working))) < 2:
        return ""
    return ", ".join(f"{file.roll_number} in {_name(file, heap)}" for file in working)


def _name(file: File, heap: Heap) -> str:
    return called(file.attempt, [each.attempt for each in heap.live])
