"""Choose among one student's files for a notebook, or say why that takes the instructor."""

from dataclasses import dataclass

from lsq_widgets import lms

from .files import File
from .wording import called


@dataclass(frozen=True)
class Choice:
    """With no file, `note` is the reason."""

    file: File | None
    note: str = ""


def choose(files: list[File]) -> Choice:
    """`files` can all be graded."""

    def name(file: File) -> str:
        return called(file.attempt, [each.attempt for each in files])

    # The earliest of identical files comes first, so that sending work twice does not make it late.
    files = sorted(files, key=lambda f: (not f.roll_number, bool(f.attempt.late), *_order(f)))
    best = next((one for one in files if all(_beats(one, other) for other in files)), None)
    if best is None:
        names = " and ".join(map(name, files))
        for latest in files:
            if all(is_later(latest, other) for other in files if other is not latest):
                return Choice(None, f"of {names}, the latest ({name(latest)}) answers less")
        return Choice(None, f"{names} hold different answers, and nothing shows which is final")
    rivals = [file for file in files if file.attempt.content != best.attempt.content]
    if not rivals:
        return Choice(best)
    why = "more finished than"
    if all(rival.survey.work == best.survey.work for rival in rivals):
        why = "same answers as"
    elif all(is_later(best, rival) for rival in rivals):
        why = "later than"
    return Choice(best, f"graded {name(best)}: {why} {', '.join(map(name, rivals))}")


def is_later(one: File, other: File) -> bool:
    """By the LMS's word alone: copying changes files' dates, and downloads come in any order."""
    pairs = zip(_order(one), _order(other), strict=True)
    return next((ours > theirs for ours, theirs in pairs if ours and theirs), False)


def _order(file: File) -> tuple[float, int]:
    return file.attempt.time.timestamp() if file.attempt.time else 0, file.attempt.number


def _beats(one: File, other: File) -> bool:
    ours, theirs = one.survey, other.survey
    if ours.work == theirs.work or not theirs.work:
        return True
    if is_later(one, other):
        return ours.answered >= theirs.answered and bool(ours.work)
    return ours.work > theirs.work and not is_later(other, one) and _are_one_students(one, other)


def _are_one_students(one: File, other: File) -> bool:
    """Loose files may be two students', however alike. So may those in a folder."""
    if one.owner is None or one.owner.system != lms.FOLDER:
        return one.owner is not None
    return one.roll_number == other.roll_number != "" or one.plain_name == other.plain_name
