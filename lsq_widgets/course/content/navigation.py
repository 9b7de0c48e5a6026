"""Makes the lessons' links, and the start page, follow the course as students get it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from .links import Link, address, links, replace_links
from .notebooks import notebook_title

START_PAGE = "notebooks/00_start_here.ipynb"
_ENTRY = re.compile(r"(\||[-*]) *\[")


@dataclass(frozen=True)
class Navigation:
    """`notebooks` are the lessons and blanks that go out, and `homework` all, out or not.

    `renamed` gives the present name of a shipped lesson, and `shipped` its first title.
    """

    notebooks: Mapping[str, NotebookNode]
    homework: Collection[str]
    renamed: Mapping[str, str]
    shipped: Mapping[str, str]

    def follow(self, name: str) -> None:
        """Point the notebook's links at today's names. A link to nothing becomes its words.

        In a lesson, a list item that begins with a link to a dropped lesson is left out.
        """
        for cell in self.notebooks[name].cells:
            if cell.cell_type == "markdown":
                lines = cell.source.split("\n")
                text = "\n".join(line for line in lines if not self._is_dropped_entry(line, name))
                cell.source = replace_links(text, lambda link: self._followed(link, name))

    def list_on_start_page(self, title: str | None) -> None:
        """Give each notebook an entry, and drop the entries of those that are gone."""
        page = self.notebooks[START_PAGE]
        prose = [cell for cell in page.cells if cell.cell_type == "markdown"]
        linked = {self._file(link, START_PAGE) for cell in prose for link in links(cell.source)}
        unlisted = self.notebooks.keys() - linked - {START_PAGE}
        for folder, heading in (("notebooks/", "Lessons"), ("homework/", "Homework")):
            new = sorted(name for name in unlisted if name.startswith(folder))
            for cell in prose:
                lines = cell.source.split("\n")
                if self._revise_entries(lines, folder, new):
                    cell.source, new = "\n".join(lines), []
            if new:
                items = "\n".join(self._entry(name, "-", "") for name in new)
                page.cells.append(_cell(f"## {heading}\n\n{items}", page, heading))
        if title:
            self._show_title(page, _as_text(title))

    def _file(self, link: Link, origin: str) -> str:
        return self.renamed.get(link.file(origin), link.file(origin))

    def _is_dropped_entry(self, line: str, origin: str) -> bool:
        link = entry_link(line)
        if not link or not origin.startswith("notebooks/"):
            return False
        file = self._file(link, origin)
        return file in self.shipped and file not in self.notebooks and file not in self.homework

    def _followed(self, link: Link, origin: str) -> str:
        was, file = link.file(origin), self._file(link, origin)
        if not file.endswith(".ipynb"):
            return link.written
        # The grader takes other words in a question for the student's, but ignores a plain link.
        is_lesson = origin.startswith("notebooks/")
        if not (is_lesson or link.is_plain):
            return link.written
        if file not in self.notebooks:
            is_withheld = is_lesson and link.text and file in self.homework
            return link.text + (" (handed out separately)" if is_withheld else "")
        written = link.written
        if file != was:
            anchor = "".join(link.target.partition("#")[1:])
            written = link.pointing_to(address(file, origin) + anchor)
        if is_lesson and link.text and link.text == self.shipped.get(was):
            written = written.replace(link.text, self._title(file), 1)
        return written

    def _revise_entries(self, lines: list[str], folder: str, new: list[str]) -> bool:
        """Revise the first table or list of the folder's notebooks. False if there is none."""
        entries: dict[int, Link] = {}
        for place, line in enumerate(lines):
            link = entry_link(line)
            if link and re.fullmatch(rf"{folder}.*\.ipynb", link.file(START_PAGE)):
                entries[place] = link
            elif entries:
                break
        if not entries:
            return False
        first, last = min(entries), max(entries)
        rows = [(self._file(link, START_PAGE), lines[place]) for place, link in entries.items()]
        rows = [row for row in rows if row[0] in self.notebooks or row[0] in self.homework]
        header = next((line for line in lines[:first] if line.startswith("|")), "")
        rows += [(name, self._entry(name, lines[first][0], header)) for name in new]
        written = [link.file(START_PAGE) for link in entries.values()]
        if written == sorted(written):  # any other order is the instructor's own
            rows.sort()
        lines[first : last + 1] = [line for _, line in rows]
        return True

    def _entry(self, name: str, marker: str, header: str) -> str:
        link = f"[{self._title(name)}]({address(name, START_PAGE)})"
        if marker != "|":
            return f"{marker} {link}"
        minutes = stated_minutes(self.notebooks[name])
        others = [
            str(minutes) if minutes and heading.strip() == "Minutes" else ""
            for heading in header.strip("| ").split("|")[1:]
        ]
        return f"| {' | '.join([link, *others])} |"

    def _title(self, name: str) -> str:
        title = notebook_title(self.notebooks[name]) or _as_text(PurePosixPath(name).stem)
        return re.sub(r"(?<!\\)([|\[\]])", r"\\\1", title)

    def _show_title(self, page: NotebookNode, title: str) -> None:
        heading = notebook_title(page)
        if heading == self.shipped.get(START_PAGE):
            cell = next(cell for cell in page.cells if f"# {heading}" in cell.source)
            cell.source = cell.source.replace(f"# {heading}", f"# {title}: start here", 1)
        elif title not in _as_text(heading):
            page.cells.insert(0, _cell(f"**{title}**", page, "title"))


def stated_minutes(lesson: NotebookNode) -> int | None:
    """The time that the lesson's first cell gives, as in "50 minutes"."""
    opening = "".join(cell.source for cell in lesson.cells[:1])
    minutes = re.search(r"(\d+) minutes", opening)
    return int(minutes[1]) if minutes else None


def entry_link(line: str) -> Link | None:
    """The link that a table's row or a list's item begins with."""
    return next(iter(links(line)), None) if _ENTRY.match(line) else None


def _cell(text: str, page: NotebookNode, name: str) -> NotebookNode:
    # A random id would make each publication differ from the last.
    cell = new_markdown_cell(text, id=f"lsq-{name.lower()}")
    if page.nbformat_minor < 5:
        del cell["id"]
    return cell


def _as_text(words: str) -> str:
    return re.sub(r"[\\`*_\[\]<>$#|~&]", lambda sign: f"&#{ord(sign[0])};", words)
