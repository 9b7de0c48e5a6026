"""A lecture as one HTML page that reads and prints with no network or kernel."""

import base64
import mimetypes
import re
from html import escape, unescape
from pathlib import Path
from string import ascii_uppercase
from urllib.parse import unquote

from nbformat import NotebookNode

from lsq_widgets.course.errors import CourseError
from lsq_widgets.course.material import read_notebook
from lsq_widgets.data import DataError
from lsq_widgets.data.quiz_file import QUIZ_FILE, QuizFile, read_quiz
from lsq_widgets.display.typeset import typeset

STYLE = Path(__file__).with_suffix(".css")
_ANSWER = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
_PICTURE = re.compile(r'!<a href="([^"]*)"[^>]*>(.*?)</a>')
_LINK = re.compile(r'<a href="([^":]*)"[^>]*>(.*?)</a>')


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{body}</details>"


def _image(kind: str, data: str, description: str) -> str:
    return f'<img src="data:{escape(kind)};base64,{escape(data)}" alt="{escape(description)}">'


def _prose(cell: NotebookNode, folder: Path) -> str:
    def picture(match: re.Match[str]) -> str:
        name = unquote(unescape(match[1]))
        for kind, data in cell.get("attachments", {}).get(name, {}).items():
            return _image(kind, data, unescape(match[2]))
        file, kind = (folder / name).resolve(), mimetypes.guess_type(name)[0] or ""
        if not (kind.startswith("image/") and file.is_relative_to(folder) and file.is_file()):
            return match[2]
        return _image(kind, base64.b64encode(file.read_bytes()).decode(), unescape(match[2]))

    def link(match: re.Match[str]) -> str:
        lecture = re.fullmatch(r"([^/]+)\.ipynb", match[1])
        return f'<a href="{lecture[1]}.html">{match[2]}</a>' if lecture else match[2]

    text, *rest = _ANSWER.split(cell.source.replace("](attachment:", "]("))
    page = typeset(text)
    for summary, answer, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        page += _folded(summary, typeset(answer)) + typeset(after)
    return _LINK.sub(link, _PICTURE.sub(picture, page))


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


def _cell(cell: NotebookNode, folder: Path) -> str:
    if cell.cell_type == "markdown":
        return _prose(cell, folder)
    outputs = "".join(_output(output, folder) for output in cell.get("outputs", []))
    return f"<pre><code>{escape(cell.source)}</code></pre>{outputs}" if cell.source else ""


def lecture_page(notebook: Path) -> str:
    cells = read_notebook(notebook).cells
    try:
        body = "\n".join(_cell(cell, notebook.parent.resolve()) for cell in cells)
    except DataError as error:
        raise CourseError(f"{notebook.name}: {error}") from error
    heading = re.search(r"<h1>([^<]*)", body)
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{heading[1] if heading else escape(notebook.stem)}</title>"
        f"<style>{STYLE.read_text(encoding='utf-8')}</style></head><body><main>"
        '<p class="note">This copy is for reading and printing. '
        "To run the cells and move the plots, open the notebook.</p>"
        f"{body}</main></body></html>\n"
    )
