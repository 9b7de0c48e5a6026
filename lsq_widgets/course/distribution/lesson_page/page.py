"""Writes a lesson's page. All that it needs is inside it, so it also opens from a file."""

import base64
import json
import mimetypes
import os
import re
from concurrent.futures import ThreadPoolExecutor
from html import escape, unescape
from pathlib import Path
from string import ascii_uppercase
from urllib.parse import quote, unquote

from nbformat import NotebookNode

from lsq_widgets.display.typeset import typeset
from lsq_widgets.grading.reports.prose import PICTURE_TYPES, lesson_prose
from lsq_widgets.widgets.core.assets import page_head, script_data
from lsq_widgets.widgets.core.widget import Json
from lsq_widgets.widgets.reopening import WIDGET_VIEW

from ...content.edition import Files
from ...content.handout import Handout
from ...content.links import Link, address, replace_links
from ..site.builder import page_name
from .running import STATE, cells_after_run

_STYLE, _SCRIPT = (Path(__file__).with_suffix(kind).read_text("utf-8") for kind in (".css", ".js"))
_HEAD = f'<script type="module">{_SCRIPT}</script>'


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{body}</details>"


def _on_site(file: str, lesson: str) -> str:
    """The address, from the lesson's page, at which the course's site opens the file."""
    opener = "notebooks/index.html?path=" if file.endswith(".ipynb") else "files/"
    return f"{address('app', page_name(lesson))}/{opener}{quote(file)}"


def _prose(cell: NotebookNode, lesson: str, handout: Handout) -> str:
    """A text cell as Jupyter shows it, with its pictures inside it. Links lead to the site."""

    def for_the_page(link: Link) -> str:
        file, text = link.file(lesson), replace_links(link.text, for_the_page)
        if picture := _picture(link, cell, handout.files.get(file)):
            return link.pointing_to(picture)
        if file == lesson or file not in handout.files:
            return text
        target = _on_site(file, lesson)
        if file in handout.lessons:
            target = address(page_name(file), page_name(lesson))
        # A picture may be a link's text.
        return link.pointing_to(target).replace(link.text, text, 1)

    return lesson_prose(replace_links(cell.source, for_the_page)).strip()


def _picture(link: Link, cell: NotebookNode, content: bytes | None) -> str:
    """An address that holds the whole picture, or "" if the link shows no picture."""
    pasted = cell.get("attachments", {}).get(unquote(link.target).removeprefix("attachment:"), {})
    for kind, data in pasted.items():
        return f"data:{kind};base64,{''.join(data.split())}"
    kind = mimetypes.guess_type(link.target)[0]
    # A link with words of its own leads to the picture's file instead.
    if content and kind in PICTURE_TYPES and (link.written.startswith("!") or not link.text):
        return f"data:{kind};base64,{base64.b64encode(content).decode()}"
    return ""


def _printed_quiz(quiz: Json) -> str:
    """Every question at once, for paper. The widget shows only one at a time."""
    questions, answers = "", ""
    for question in quiz["questions"]:
        options = reasons = ""
        for letter, option in zip(ascii_uppercase, question["options"], strict=False):
            verdict = "right" if option["source"] == question["wording"][0] else "no"
            options += f"<li>{option['text']}</li>"
            reasons += f"<b>{letter}: {verdict}.</b>{option['reason']}"
        questions += f'<li>{question["text"]}<ol type="A">{options}</ol></li>'
        answers += f"<li>{reasons}</li>"
    key = _folded("Answers and reasons", f"<ol>{answers}</ol>")
    return f'<div class="printed-quiz"><ol>{questions}</ol>{key}</div>'


def _needs_python(words: str) -> str:
    """The page's script adds the way to the notebook."""
    return f'<p class="needs-python">{words} </p>'


def _stored(output: Json) -> str:
    """An output as it reads with no script."""
    data = output.get("data", {})
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            description = escape(data.get("text/plain", ""))
            return f'<img src="data:{kind};base64,{escape(data[kind])}" alt="{description}">'
    if markdown := data.get("text/markdown") or data.get("text/latex"):
        return typeset(markdown)
    if "ename" in output:
        return f"<pre>{escape(output['ename'])}: {escape(output['evalue'])}</pre>"
    return f"<pre>{escape(output.get('text') or data.get('text/plain', ''))}</pre>"


def _output(output: Json) -> str:
    if STATE in output:
        setup = json.loads(output[STATE]["setup"])
        kind, state = setup["folder"], script_data(output[STATE])
        widget = f'<lsq-widget data-kind="{kind}"><script type="application/json">{state}</script>'
        if kind == "quiz":
            return f"{widget}</lsq-widget>{_printed_quiz(setup['options'])}"
        return f"{widget}<noscript>{_stored(output)}</noscript></lsq-widget>"
    if WIDGET_VIEW in output.get("data", {}):
        return _stored(output) + _needs_python("This widget needs Python.")
    return _stored(output)


def code_html(cell: NotebookNode, widget_names: set[str]) -> str:
    """`widget_names` are those that earlier cells gave to widgets. This cell may add one."""
    hidden = cell.metadata.get("jupyter", {})
    source = f'<pre class="source"><code>{escape(cell.source)}</code></pre>' if cell.source else ""
    # Warnings name files on the instructor's computer.
    outputs = [each for each in cell.get("outputs", []) if each.get("name") != "stderr"]
    shown = "".join(f'<div class="output">{_output(output)}</div>' for output in outputs)
    if shown and widget_names & set(re.findall(r"\w+", cell.source)):
        shown += _needs_python(
            "This result is for the starting data, not for your changes above. "
            "Running the cell again needs Python."
        )
    if any(STATE in output for output in outputs):
        # A cell shows the value of its last line, so a widget with a name stands there alone.
        widget_names.add(cell.source.strip().splitlines()[-1].partition("#")[0].strip())
    if hidden.get("source_hidden"):
        source = _folded("Show the code", source)
    if shown and (hidden.get("outputs_hidden") or cell.metadata.get("collapsed")):
        shown = _folded("Show the result", shown)
    return source + shown


def lesson_page(
    handout: Handout, lesson: str, cells: list[NotebookNode] | None = None, head: str = _HEAD
) -> str:
    """The page's HTML. The projector gives the `cells` that it has run, and its own `head`."""
    body = ""
    widget_names: set[str] = set()
    for cell in cells or cells_after_run(handout, lesson):
        is_text = cell.cell_type == "markdown"
        tags = " ".join(cell.metadata.get("tags", []))
        slide = cell.metadata.get("slideshow", {}).get("slide_type", "")
        body += (
            f'<div class="cell {cell.cell_type}" id="{escape(cell.id)}" '
            f'data-tags="{escape(tags)}" data-slide="{escape(slide)}">'
            f"{_prose(cell, lesson, handout) if is_text else code_html(cell, widget_names)}</div>\n"
        )
    kinds = re.findall(r'<lsq-widget data-kind="(\w+)"', body)
    course = f"{escape(handout.title)} · " if handout.title else ""
    return (
        f'<!doctype html>\n<html lang="en" data-root="{address(".", page_name(lesson))}/" '
        f'data-notebook="{_on_site(lesson, lesson)}" data-megabytes="">'
        '<head><meta charset="utf-8"><link rel="icon" href="data:,">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{course}{escape(unescape(handout.lessons[lesson]))}</title>{page_head(kinds)}"
        f"<style>{_STYLE}</style>{head}</head><body><main>{body}</main></body></html>\n"
    )


def lesson_pages(handout: Handout) -> Files:
    """`offline/NAME.html` for each lesson `notebooks/NAME.ipynb`. The lessons run side by side."""
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        pages = pool.map(lambda lesson: lesson_page(handout, lesson).encode(), handout.lessons)
        return dict(zip(map(page_name, handout.lessons), pages, strict=True))
