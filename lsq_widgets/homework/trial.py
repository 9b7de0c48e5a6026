"""Try a question on many draws, as `lsq check` does, and say what its author must mend."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from .failure import for_the_author
from .marking import Values
from .parts import Function, Number, as_mistake
from .question import Question
from .text import in_figures, placeholders
from .version import Part, Version, arguments_of

_REMEDY = "Choose other numbers, or leave such draws out with keep=."


def try_question(question: Question, draws: int = 200) -> list[str]:
    """Each fault once, with how many draws have it and the numbers of the first."""
    found: dict[str, list[str]] = defaultdict(list)
    draws = draws if question.is_personal else 1
    for number in range(draws):
        faults, example = [], f"the roll number TRIAL{number}"
        try:
            version = question.version(f"TRIAL{number}")
            example = "; ".join(f"{k} = {in_figures(v)}" for k, v in version.numbers.items())
            for part in question.parts:
                faults += [f"{part.id or part.prompt}: {fault}" for fault in _faults(version, part)]
            version.fill(question.text)
            faults += _never_shown(question, version)
        except Exception as error:
            faults.append(f"The numbers or the text cannot be made. {for_the_author(error)}")
        for fault in dict.fromkeys(faults):
            found[fault].append(example)
    return [
        fault
        if len(examples) == draws
        else f"{fault} This is so on {len(examples)} of {draws} draws, as with {examples[0]}."
        for fault, examples in found.items()
    ][:20]


def _faults(version: Version, part: Part) -> Iterator[str]:
    try:
        version.fill(part.wording)
        if isinstance(part, Function):
            if not any(part.results()):
                yield "It needs `right`, and arguments to try it on in `tries` or `unseen`."
            elif part.right and part.gives:
                # This raises if `gives` disagrees with `right`.
                part.judge(version, {part.id: part.right})
            for mistake, gives in part.mistakes.items():
                if Version([part], {}, {part.id: gives}).mark(part).share:
                    name = as_mistake(mistake, part).name
                    yield f'The mistake "{name}" passes every try. Add a try that shows it.'
        elif part.right is None and not part.by_hand:
            yield "It has no right answer. Give it one with right=."
        else:
            version.key(part)
            yield from doubts(version, part)
        if isinstance(part, Number) and part.right is not None and not part.within:
            rights = version.ways(part)[0].right.values()
            if any(0 < math.fabs(right) < 1e-12 for right in rights):
                yield (
                    "Its answer is below 1e-12. If that stands for 0, end `right` with "
                    "round(…, 10). If it is meant, add within=Tolerance(relative=0.01)."
                )
        version.working(part)
    except Exception as error:
        yield f"Its solution cannot be worked out. {for_the_author(error)}"


def doubts(version: Version, part: Part) -> Iterator[str]:
    """The author's own mistakes that would not show on these numbers."""
    if not isinstance(part, Number) or not part.mistakes:
        return
    way, own = version.ways(part)[0], {as_mistake(each, part) for each in part.mistakes}
    wrong = [(mistake, gives) for mistake, gives in way.wrong if mistake in own]

    def are_close(these: Values, those: Values) -> bool:
        # Twice the allowance, since a student rounds a wrong answer too.
        return all(math.fabs(these[k] - those[k]) <= 2 * way.allowance(k, those[k]) for k in these)

    for mistake in own - dict(wrong).keys():
        yield f'The mistake "{mistake.name}" raises an error, or gives no number. {_REMEDY}'
    for mistake, gives in wrong:
        if are_close(gives, way.right):
            yield f'The mistake "{mistake.name}" would pass as the right answer. {_REMEDY}'
    for (one, these), (other, those) in combinations(wrong, 2):
        if one != other and are_close(these, those):
            yield f'The mistake "{one.name}" cannot be told from "{other.name}". {_REMEDY}'


def _never_shown(question: Question, version: Version) -> list[str]:
    """Drawn numbers that an answer needs, but that no text gives to the student."""
    unseen = version.numbers.keys() - _shown(question)
    return [
        f"{part.id}: Its answer needs {name}, but students never see that number. "
        f"Write {{{name}}} in the text; in a formula, \\frac{{{{{name}}}}}{{2}}."
        for part in question.parts
        if isinstance(part, Number)
        for needed in arguments_of(part.right)
        for name in (arguments_of(part.numbers[needed]) if needed in part.numbers else [needed])
        if name in unseen
    ]


def _shown(question: Question | None) -> set[str]:
    """Numbers that are the same for everyone may just be typed in the text."""
    if not question:
        return set()
    texts = [question.text, *(part.wording for part in question.parts)]
    code = [question.given, *(f"{p.starter} {p.solution}" for p in question.parts if p.starter)]
    in_code = re.findall(r"\w+", " ".join(code))
    earlier = _shown(question.continues)
    return placeholders("\n".join(texts)).union(question.table, question.numbers, in_code, earlier)
