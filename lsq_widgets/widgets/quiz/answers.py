"""What a student's saved answers mean after the instructor has edited the quiz.

An answer is saved under its question's id. It holds the `tries`, and the `wording` of the options
at that time. Options are known by their text, so their order does not matter.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from ..core.widget import Json
from .quiz_file import Question, short_digest

RESET = "The right answer has changed since you answered, so this question was reset."
_MATHEMATICS = re.compile(r"\$[^$]*\$|-?\d+|[−+<>=]")


def wording(question: Question) -> list[str]:
    """The right option's text, and then those of the others."""
    return [question.right.text, *sorted(each.text for each in question.options if not each.right)]


def _is_correction(old: str, new: str) -> bool:
    """Whether the texts have the same numbers and formulas, and nearly the same letters."""
    same_numbers = _MATHEMATICS.findall(old) == _MATHEMATICS.findall(new)
    return same_numbers and SequenceMatcher(None, old, new, autojunk=False).ratio() >= 0.75


def _carried_over(answer: Json, question: Question) -> Json:
    old, new = answer["wording"], wording(question)
    is_corrected = old[0] not in new and new[0] not in old and _is_correction(old[0], new[0])
    if old[0] != new[0] and not is_corrected:
        return {"wording": new, "tries": [], "note": RESET}
    # No program can tell a corrected word from a changed meaning, so the student sees both.
    notes = [
        f"You chose “{text}”. That option has since been edited, and your result is kept."
        for text in answer["tries"]
        if text not in new
    ]
    tries = [new[0] if text == old[0] else text for text in answer["tries"]]
    return {"wording": new, "tries": tries, "note": " ".join(notes)}


def carried_over(answers: Json, questions: Sequence[Question]) -> Json:
    """Each question's answer as it now stands, with a `note` and the `key` that it is saved under.

    A question that had no id was saved under its text, which may since have been corrected.
    """
    keys = {each.id: key for each in questions for key in (each.text, each.id) if key in answers}
    for key in sorted(answers.keys() - keys.values()):
        alike = [
            each.id
            for each in questions
            if each.id not in keys
            and _is_correction(key, each.text)
            and _is_correction(answers[key]["wording"][0], each.right.text)
        ]
        if len(alike) == 1:
            keys[alike[0]] = key
    return {
        each.id: {**_carried_over(answers[keys[each.id]], each), "key": keys[each.id]}
        for each in questions
        if each.id in keys
    }


def from_format_1(tries: Json, questions: Sequence[Question]) -> Json:
    """Format 1 held only digests of the texts. One that matches no text is reported as removed."""
    answers: Json = {key: {"wording": [""], "tries": []} for key in tries}
    for question in questions:
        key = short_digest(question.text)
        texts = {short_digest(text): text for text in wording(question)}
        if key in tries and texts.keys() >= set(tries[key]):
            del answers[key]
            tried = [texts[each] for each in tries[key]]
            answers[question.id] = {"wording": wording(question), "tries": tried}
    return answers
