"""A lecture as one HTML page that reads and prints with no network or kernel."""

import base64
import mimetypes
import re
from html import escape, unescape
from pathlib import Path
from string import ascii_uppercase
from urllib.parse import unquote

from nbformat import NotebookNode

from lsq_widgets.data import DataError
from lsq_widgets.display.typeset import typeset
from lsq_widgets.widgets.quiz.quiz_file import QUIZ_FILE, QuizFile, read_quiz

from ..content.edition import Files
from ..content.handout import Handout
from ..content.links import Link, address, replace_links
from ..errors import CourseError

STYLE = Path(__file__).with_suffix(".css")
_ANSWER = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
_PICTURE = "\ue000"  # a private character, which holds a picture's place while text is typeset


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{body}</details>"


def _image(kind: str, data: str, description: str) -> str:
    return f'<img src="data:{escape(kind)};base64,{escape(data)}" alt="{escape(description)}">'


def _prose(cell: NotebookNode, lesson: str, handout: Handout) -> str:
    pictures: list[str] = []

    def for_the_page(link: Link) -> str:
        file = link.file(lesson)
        if picture := _picture(link, cell, handout.files.get(file)):
            pictures.append(picture)
            return f"{_PICTURE}{len(pictures) - 1}{_PICTURE}"
        text = replace_links(link.text, for_the_page)
        if file == lesson or file not in handout.lessons or not text:
            return text
        return f"[{text}]({address(_page_name(file), _page_name(lesson))})"

    text, *rest = _ANSWER.split(replace_links(cell.source, for_the_page))
    page = typeset(text)
    for summary, answer, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        page += _folded(summary, typeset(answer)) + typeset(after)
    return re.sub(rf"{_PICTURE}(\d+){_PICTURE}", lambda found: pictures[int(found[1])], page)


def _picture(link: Link, cell: NotebookNode, content: bytes | None) -> str:
    pasted = cell.get("attachments", {}).get(unquote(link.target).removeprefix("attachment:"), {})
    for kind, data in pasted.items():
        return _image(kind, data, link.text)
    kind = mimetypes.guess_type(link.target)[0] or ""
    if content is None or not kind.startswith("image/"):
        return ""
    return _image(kind, base64.b64encode(content).decode(), link.text)


def _quiz(quiz: QuizFile) -> str:
    questions, answers = "", ""
    for question in quiz.questions:
        options = "".join(f"<li>{typeset(option.text)}</li>" for option in question.options)
        questions += f'<li>{typeset(question.text)}<ol type="A">{options}</ol></li>'
        reasons = "".join(
            typeset(f"**{letter}: {'right' if option.right else 'no'}.** {option.reason}")
            for letter, option in zip(ascii_uppercase, question.options, strict=False)
        )
        answers += f"<li>{reasons}</li>"
    key = _folded("Answers and reasons", f'<ol class="quiz">{answers}</ol>')
    return f'<ol class="quiz">{questions}</ol>{key}'


def _output(output: NotebookNode, folder: Path) -> str:
    data, metadata = output.get("data", {}), output.get("metadata", {})
    if QUIZ_FILE in metadata:
        return _quiz(read_quiz(folder / metadata[QUIZ_FILE]))
    if "image/png" in data:
        return _image("image/png", data["image/png"], data.get("text/plain", ""))
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        return typeset(markdown)
    return f'<pre class="output">{escape(output.get("text") or data.get("text/plain", ""))}</pre>'


def _cell(cell: NotebookNode, lesson: str, handout: Handout) -> str:
    if cell.cell_type == "markdown":
        return _prose(cell, lesson, handout)
    outputs = "".join(
        _output(output, handout.sources[lesson].parent) for output in cell.get("outputs", [])
    )
    if outputs and cell.metadata.get("jupyter", {}).get("outputs_hidden"):
        outputs = _folded("What the cell gives", outputs)
    return f"<pre><code>{escape(cell.source)}</code></pre>{outputs}" if cell.source else ""


def _page_name(lesson: str) -> str:
    return f"offline/{lesson.removeprefix('notebooks/').removesuffix('.ipynb')}.html"


def _page(lesson: str, handout: Handout) -> str:
    try:
        body = "\n".join(
            _cell(cell, lesson, handout) for cell in handout.navigation.notebooks[lesson].cells
        )
    except DataError as error:
        raise CourseError(f"{lesson}: {error}") from error
    course = f"{escape(handout.title)} · " if handout.title else ""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{course}{escape(unescape(handout.lessons[lesson]))}</title>"
        f"<style>{STYLE.read_text(encoding='utf-8')}</style></head><body><main>"
        f'<p class="note">{course}This copy is for reading and printing. '
        "To run the cells and move the plots, open the notebook.</p>"
        f"{body}</main></body></html>\n"
    )


def offline_pages(handout: Handout) -> Files:
    """`offline/NAME.html` for each lesson `notebooks/NAME.ipynb`."""
    return {_page_name(lesson): _page(lesson, handout).encode() for lesson in handout.lessons}
