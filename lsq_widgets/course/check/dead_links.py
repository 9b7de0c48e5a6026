"""Links and pictures that lead nowhere in the students' edition."""

import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from nbformat import NotebookNode

from ..content.edition import shown_path
from ..content.handout import Handout
from ..content.links import Link, links
from ..content.notebooks import about_cell, read_notebook
from ..content.settings import matching_files, read_settings


def dead_links(course: Path, handout: Handout) -> Iterator[str]:
    # Students' copies lose a link to a notebook that is excluded, or that was shipped and dropped.
    navigation = handout.navigation
    left_out = navigation.shipped.keys() - handout.files - navigation.renamed.keys()
    left_out |= {
        re.sub(r"^assignments/source/[^/]+", "homework", shown_path(course, path))
        for path in matching_files(course, read_settings(course).files.exclude)
    }
    for name, path in handout.sources.items():
        if path.suffix != ".ipynb":
            continue
        for index, cell in enumerate(read_notebook(path).cells):
            if cell.cell_type != "markdown":
                continue
            for link in links(cell.source):
                file = link.file(name)
                if file.endswith(".ipynb") and file in left_out:
                    continue
                if problem := _problem(link, name, cell, handout):
                    problem = f"the link to {link.target} is dead: {problem}."
                    yield about_cell(path, index, cell.source, problem)


def _problem(link: Link, name: str, cell: NotebookNode, handout: Handout) -> str:
    if link.target.startswith("attachment:"):
        pasted = unquote(link.target.removeprefix("attachment:")) in cell.get("attachments", {})
        return "" if pasted else "the cell has no such picture"
    file, renamed = link.file(name), handout.navigation.renamed
    if file in renamed and name.startswith("homework/") and not link.is_plain:
        return f"that lesson is now {renamed[file]}"
    file = renamed.get(file, file)
    if not any(given == file or given.startswith(f"{file}/") for given in handout.files):
        return f"students get no {file}"
    anchor = unquote(link.target.partition("#")[2])
    notebook = handout.navigation.notebooks.get(file)
    if anchor and notebook and anchor not in _anchors(notebook):
        return f"{file} has no such heading. Write a heading's words, with - for each space"
    return ""


def _anchors(notebook: NotebookNode) -> set[str]:
    """As JupyterLab makes them: a heading's text, with a hyphen for each space."""
    prose = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    page = "".join(map(MarkdownIt().render, prose))
    headings = re.findall(r"<h[1-6][^>]*>(.*?)</h[1-6]>", page, re.DOTALL)
    return {
        *(unescape(re.sub("<[^>]*>", "", heading)).replace(" ", "-") for heading in headings),
        *re.findall(r"<[^>]*\s(?:id|name)=[\"']([^\"']+)", page),
    }
