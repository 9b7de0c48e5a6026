"""Choose among one student's files for a notebook, or say why that takes the instructor."""

import re

from lsq_widgets import lms

from .files import File, StudentFiles

_COPY_SUFFIX = re.compile(r"([ _-]*(\(\d+\)|copy ?\d*|final|v\d+))+$")


def choose(files: list[File], theirs: StudentFiles) -> tuple[File | None, str]:
    """The file that counts and a note, or else None and the reason. `files` can all be graded."""
    # The earliest of identical files comes first, so that sending work twice does not make it late.
    files = sorted(files, key=lambda f: (not f.roll_number, bool(f.attempt.late), f.attempt.order))
    for best in files:
        if all(_beats(best, other, theirs) for other in files):
            rivals = [file for file in files if file.attempt.content != best.attempt.content]
            why = "more finished than"
            if all(rival.survey.work == best.survey.work for rival in rivals):
                why = "same answers as"
            elif is_latest(best, rivals):
                why = "later than"
            note = f"graded {theirs.called(best)}: {why} {', '.join(map(theirs.called, rivals))}"
            return best, note if rivals else ""
    names = " and ".join(map(theirs.called, files))
    if is_latest(files[-1], files[:-1]):
        return None, f"of {names}, the latest ({theirs.called(files[-1])}) answers less"
    return None, f"{names} hold different answers, and nothing shows which is final"


def is_latest(file: File, others: list[File]) -> bool:
    return all(file.attempt.is_later_than(other.attempt) for other in others)


def _beats(one: File, other: File, theirs: StudentFiles) -> bool:
    work, rival = one.survey.work, other.survey.work
    if work == rival or not rival:
        return True
    if is_latest(one, [other]):
        return one.survey.answered >= other.survey.answered and bool(work)
    # Loose files may be two students', however alike. So may those in a folder.
    if theirs.owner is None or is_latest(other, [one]):
        return False
    names = {_COPY_SUFFIX.sub("", file.stem.lower()) for file in (one, other)}
    are_alike = one.roll_number == other.roll_number != "" or len(names) == 1
    return work > rival and (are_alike or theirs.owner.system != lms.FOLDER)
