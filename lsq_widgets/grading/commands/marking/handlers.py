"""The marking pages, and the one request that changes anything: giving a mark."""

import mimetypes
import re
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from ...model import Cell, GradingError, Mark, Standing, digest, number
from ...reports.feedback import feedback_page
from ...reports.outline import entries, pictures, problems
from ...reports.remarks import other_comments
from ...reports.rendering import templates
from ..ledger import MarkConflict
from .access import Guarded
from .desk import Desk, Share, waits
from .guide import guide, without_delimiters

_ANSWERS_A_PAGE = 20
# Any other kind of file could run a script as one of these pages, so it is only downloaded.
_SHOWN_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")


def _is_picture(name: str) -> bool:
    return mimetypes.guess_type(name)[0] in _SHOWN_PICTURES


_TEMPLATES = templates(Path(__file__).with_name("templates"))
_TEMPLATES.filters.update(without_delimiters=without_delimiters, segment=partial(quote, safe=""))
_TEMPLATES.tests.update(waiting=waits, picture=_is_picture)


class Page(Guarded):
    @property
    def desk(self) -> Desk:
        return self.settings["desk"]

    @property
    def marker(self) -> str:
        return unquote(self.get_cookie("lsq-marker") or "")[:60]

    @property
    def share(self) -> Share:
        return Share.read(self.get_cookie("lsq-share") or "")

    def refresh(self) -> None:
        try:
            self.desk.refresh()
        except GradingError as error:
            self.refuse(409, str(error))

    def graded(self, key: str) -> Standing:
        if key not in self.desk.standings or not self.desk.standings[key].grade:
            self.refuse(404, f"{key} has no graded work now. Go back to the first page.")
        return self.desk.standings[key]

    def part(self, name: str) -> Cell:
        if name not in self.desk.ledger.assignment.parts:
            self.refuse(404, f"The homework has no part {name} now. Go back to the first page.")
        return self.desk.ledger.assignment.parts[name]

    def show(self, template: str, **values: object) -> None:
        assignment = self.desk.ledger.assignment
        self.finish(
            _TEMPLATES.get_template(template).render(
                assignment=assignment,
                scope=digest(str(assignment.folder))[:12],
                labels=self.desk.labels,
                marker=self.marker,
                share=self.share,
                xsrf=self.xsrf_token.decode(),
                static=self.static_url,
                pictures=partial(pictures, assignment),
                used_comments=self.desk.used_comments,
                **values,
            )
        )


class Overview(Page):
    def get(self) -> None:
        self.refresh()
        everyone = list(self.desk.standings.values())
        self.show("overview.html.j2", everyone=everyone, mine=self.desk.students(self.share))

    def post(self) -> None:
        self.set_cookie("lsq-marker", quote(self.get_body_argument("marker", "")[:60]))
        share = Share.read(self.get_body_argument("share", ""))
        self.set_cookie("lsq-share", f"{share.place}-{share.markers}")
        self.redirect("/", status=303)


class Question(Page):
    def get(self, name: str) -> None:
        self.refresh()
        ledger, part = self.desk.ledger, self.part(name)
        everyone = bool(self.get_query_argument("all", ""))
        mine = [standing for standing in self.desk.students(self.share) if standing.grade]
        keys = [standing.student.key for standing in mine]
        start = self.get_query_argument("from", "")
        ahead = mine[keys.index(start) if start in keys else 0 :]
        queue = [standing for standing in ahead if everyone or waits(standing, name)]
        self.show(
            "question.html.j2",
            part=part,
            guide=guide(ledger.assignment, part),
            everyone=everyone,
            mine=mine,
            answers=[
                (standing, list(entries(ledger.assignment, ledger.result(standing.student))))
                for standing in queue[:_ANSWERS_A_PAGE]
            ],
            later=queue[_ANSWERS_A_PAGE:],
        )


class Notebook(Page):
    def get(self, key: str) -> None:
        self.refresh()
        ledger, standing = self.desk.ledger, self.graded(key)
        result = ledger.result(standing.student)
        self.show(
            "student.html.j2",
            standing=standing,
            problems=problems(ledger.assignment, result),
            entries=list(entries(ledger.assignment, result)),
            comments=other_comments(ledger.assignment, standing),
            guide=partial(guide, ledger.assignment),
        )


class NextStudent(Page):
    def get(self, key: str) -> None:
        self.refresh()
        order = {each: place for place, each in enumerate(self.desk.standings)}
        keys = (s.student.key for s in self.desk.students(self.share) if waits(s))
        later = [each for each in keys if order[each] > order.get(key, -1)]
        self.redirect(f"/student/{quote(later[0], safe='')}" if later else "/")


class Feedback(Page):
    def get(self, key: str) -> None:
        self.refresh()
        ledger, standing = self.desk.ledger, self.graded(key)
        self.finish(feedback_page(ledger.assignment, standing, ledger.result(standing.student)))


class Enclosure(Page):
    def get(self, key: str, attempt_id: str) -> None:
        kept = {each.id: each for each in self.graded(key).student.enclosures}
        if attempt_id not in kept or not self.desk.ledger.file(kept[attempt_id]).exists():
            self.refuse(404, "No copy of that file was kept. Look for it in the download.")
        name = kept[attempt_id].name
        kind = mimetypes.guess_type(name)[0]
        is_shown = kind in (*_SHOWN_PICTURES, "application/pdf")
        how = "inline" if is_shown else "attachment"
        self.set_header("Content-Type", kind if kind and is_shown else "application/octet-stream")
        self.set_header("Content-Disposition", f"{how}; filename*=UTF-8''{quote(name, safe='')}")
        self.finish(self.desk.ledger.file(kept[attempt_id]).read_bytes())


class GiveMark(Page):
    def post(self, key: str, name: str) -> None:
        standing, part = self.graded(key), self.part(name)
        assert standing.grade
        verdict = standing.grade.parts[name].verdict
        if self.get_body_argument("work") != f"{verdict.answer}/{number(verdict.points)}":
            self.refuse(412, "This work was graded again after the page was opened. Reload it.")
        typed: dict[str, Any] = {
            "score": self._number("score"),
            "extra_credit": self._number("extra") or 0,
            "comment": self.get_body_argument("comment"),
        }
        seen = int(self._number("seen") or 0)
        try:
            standing = self.desk.ledger.give(
                standing.student,
                name,
                **typed,
                marker=self.marker,
                seen=seen,
                answer=verdict.answer,
            )
        except MarkConflict as conflict:
            standing = self.desk.ledger.standing(standing.student)
            # A request that is sent again, because its answer was lost, meets its own mark.
            if any(getattr(conflict.current, field) != typed[field] for field in typed):
                self.set_status(409)
        except (GradingError, OSError) as error:
            self.refuse(422, str(error))
        self.desk.standings[key] = standing
        self._describe(standing.marks.parts.get(name, Mark()), part)

    def _number(self, field: str) -> float | None:
        text = self.get_body_argument(field)
        if text and not re.fullmatch(r"\d{1,9}(\.\d*)?|\.\d+|\d{0,9},\d\d?", text):
            self.refuse(422, f"{text} is not a mark.")
        return float(text.replace(",", ".")) if text else None

    def _describe(self, mark: Mark, part: Cell) -> None:
        macros: Any = _TEMPLATES.get_template("marks.html.j2").module
        reply = {
            "score": number(mark.score),
            "extra": number(mark.extra_credit or None),
            "comment": mark.comment,
            "seen": str(mark.revision),
            "marker": mark.marker,
            "preview": macros.preview(mark.comment),
            "used": macros.used(self.desk.used_comments(part.name)),
        }
        self.finish(reply)


ROUTES: list[Any] = [
    (r"/", Overview),
    (r"/question/([^/]+)", Question),
    (r"/student/([^/]+)", Notebook),
    (r"/next/([^/]*)", NextStudent),
    (r"/feedback/([^/]+)", Feedback),
    (r"/file/([^/]+)/(\w+)", Enclosure),
    (r"/mark/([^/]+)/([^/]+)", GiveMark),
]
