"""`lsq paper`: printable versions of a homework, and a key for each."""

import secrets
from pathlib import Path

from lsq_widgets.grading.reports.prose import prose
from lsq_widgets.grading.reports.rendering import templates
from lsq_widgets.homework.text import in_figures
from lsq_widgets.notebook.saving import write_atomically

from ..content.edition import digest
from ..content.questions import load_questions, naming_the_line, opening_text, pictures_in
from ..errors import CourseError

# A question with few possible numbers repeats itself, so each version gets this many tries.
_TRIES = 20


def write_papers(course: Path, name: str, count: int, *only: str) -> str:
    """`only` names the questions to print, if not all. Returns what to tell the instructor."""
    found, folder = load_questions(course, name), course / f"assignments/paper/{name}"
    if only - found.keys():
        raise CourseError(f"Choose from the questions in {name}.py: {', '.join(found)}.")
    questions = [found[each] for each in only or found]
    # Without a secret, a student could type a version's name as a roll number and see its numbers.
    if not (seed := folder / "seed.txt").exists():
        write_atomically(seed, secrets.token_hex(8))
    template = templates(Path(__file__).parent).get_template("paper.html.j2")
    title, _, opening = opening_text(course, name).lstrip("# ").partition("\n")
    shared = {
        "title": title,
        "opening": opening,
        "marks": sum(p.marks for q in questions for p in q.parts if not (q.bonus or p.bonus)),
        "typeset": lambda text: prose(text, pictures_in(course, text)),
        "in_figures": in_figures,
    }
    papers: dict[str, tuple[str, list]] = {}
    with naming_the_line(name):
        for attempt in range(count * _TRIES):
            drawn = [(each, each.version(f"{seed.read_text()}-{attempt}")) for each in questions]
            # The code comes from all that is printed, so a changed question never gets an old key.
            printed = digest(template.render(shared, papers=[("", drawn)], is_key=False).encode())
            papers.setdefault(printed, (f"{len(papers) + 1}-{printed[:4].upper()}", drawn))
            if len(papers) == count:
                break
        for kind in ("version", "key"):
            files = {f"{kind}-{paper[0]}": [paper] for paper in papers.values()}
            for file, chosen in (files | {f"all-{kind}s": list(papers.values())}).items():
                page = template.render(shared, papers=chosen, is_key=kind == "key")
                write_atomically(folder / f"{file}.html", page)
    said = (
        f"Wrote versions {', '.join(code for code, _ in papers.values())} in "
        f"assignments/paper/{name}/.\nOpen all-versions.html in a browser, and print it on A4. "
        "The keys are in all-keys.html."
    )
    if len(papers) < count:
        said += (
            f"\nYou asked for {count}, but the questions gave only {len(papers)} with different "
            "numbers. To get more, give a question a `draw` with more values."
        )
    return said
