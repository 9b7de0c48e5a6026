"""The marking pages, and the one request that changes a mark."""

import mimetypes
import re
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote

from ...model import Mark, Standing, digest, number
from ...store import MarkConflict
from .access import Guarded
from .pages import SHOWN_PICTURES, TEMPLATES
from .state import Marking, typed_number, waits

_ANSWERS_A_PAGE = 20


class Page(Guarded):
    needs_whole_class = True

    def prepare(self) -> None:
        super().prepare()
        self.marking: Marking = self.settings["marking"]
        self.marking.follow_homework()
        if self.needs_whole_class:
            self.marking.refresh()
        self.ledger, self.assignment = self.marking.ledger, self.marking.ledger.assignment
        self.marker = unquote(self.get_cookie("lsq-marker") or "")
        # "2-3" is the second share of three.
        share = re.fullmatch(r"([1-9])-([1-9])", self.get_cookie("lsq-share") or "")
        self.share = (int(share[1]), int(share[2])) if share else (1, 1)

    def mine(self, start: str = "") -> list[Standing]:
        """The graded work in this marker's share, from the student whose key is `start`."""
        keys = list(self.marking.standings)
        passed = keys[: keys.index(start)] if start in keys else []
        share = self.marking.share(*self.share)
        return [each for each in share if each.grade and each.student.key not in passed]

    def graded(self, key: str) -> Standing:
        standing = self.marking.standings.get(key)
        if not (standing and standing.grade):
            self.refuse(404, f"{key} has no graded work now. Go back to the first page.")
        return standing

    def require_part(self, name: str) -> None:
        if name not in self.assignment.parts:
            self.refuse(404, f"The homework has no part {name} now. Go back to the first page.")

    def show(self, template: str, **values: object) -> None:
        self.finish(
            TEMPLATES.get_template(template).render(
                values,
                page=self,
                assignment=self.assignment,
                marking=self.marking,
                scope=digest(str(self.assignment.folder))[:12],
            )
        )


class Overview(Page):
    def get(self) -> None:
        self.show("overview.html.j2")

    def post(self) -> None:
        for field in ("marker", "share"):
            self.set_cookie(f"lsq-{field}", quote(self.get_body_argument(field, "")[:60]))
        self.redirect("/", status=303)


class Question(Page):
    def get(self, name: str) -> None:
        self.require_part(name)
        everyone, mine = bool(self.get_query_argument("all", "")), self.mine()
        waiting = [standing for standing in mine if waits(standing, name)]
        blank = [s for s in waiting if s.grade and s.grade.parts[name].is_blank]
        ahead = self.mine(start=self.get_query_argument("from", ""))
        queue = [s for s in ahead if s not in blank and (everyone or waits(s, name))]
        self.show(
            "question.html.j2",
            part=self.assignment.parts[name],
            everyone=everyone,
            counts=(len(waiting), len(mine)),
            answers=queue[:_ANSWERS_A_PAGE],
            later=queue[_ANSWERS_A_PAGE:],
            blank=blank,
        )


class Notebook(Page):
    def get(self, key: str) -> None:
        self.show("student.html.j2", standing=self.graded(key))


class HandedInFile(Page):
    needs_whole_class = False

    def get(self, attempt_id: str) -> None:
        attempt = {each.id: each for each in self.ledger.records.inbox.attempts}.get(attempt_id)
        if attempt is None or not self.ledger.file(attempt).exists():
            self.refuse(404, "No copy of that file was kept. Look for it in the download.")
        kind = mimetypes.guess_type(attempt.name)[0]
        how = "inline"
        if kind not in (*SHOWN_PICTURES, "application/pdf"):
            how, kind = "attachment", "application/octet-stream"
        self.set_header("Content-Type", kind)
        self.set_header("Content-Disposition", f"{how}; filename*=UTF-8''{quote(attempt.name)}")
        self.finish(self.ledger.file(attempt).read_bytes())


class GiveMark(Page):
    needs_whole_class = False

    def post(self, key: str, name: str) -> None:
        self.require_part(name)
        # As the work stands now, as another command may have graded it again.
        standing = self.ledger.standing(self.graded(key).student)
        verdict = standing.grade and standing.grade.parts[name].verdict
        field = self.get_body_argument
        if not verdict or field("work") != f"{verdict.answer}/{number(verdict.points)}":
            self.refuse(412, "This work has changed since the page was opened. Reload the page.")
        score, extra = typed_number(field("score")), typed_number(field("extra")) or 0
        if (score or 0) > verdict.points:
            self.refuse(
                422, f"A mark is from 0 to {number(verdict.points)}. Give more as extra credit."
            )
        student, mark, comment = standing.student, standing.marks.of(name), field("comment")
        if mark.version == field("seen"):
            given = Mark(score, extra, comment, verdict.answer, verdict.points, self.marker)
            with suppress(MarkConflict):
                self.ledger.records.give(student, name, given, mark.revision)
        standing = self.marking.standings[key] = self.ledger.standing(student)
        mark = standing.marks.of(name)
        # A request is sent again if its reply was lost. It then finds its own mark: no conflict.
        if (mark.score, mark.extra_credit, mark.comment) != (score, extra, comment):
            self.set_status(409)
        macros: Any = TEMPLATES.get_template("marks.html.j2").module
        reply = {
            "score": number(mark.score),
            "extra": number(mark.extra_credit or None),
            "comment": mark.comment,
            "seen": mark.version,
            "marker": mark.marker,
            "preview": macros.preview(mark.comment),
            "used": macros.used(self.marking.used_comments(name)),
        }
        self.finish(reply)


ROUTES: list[Any] = [
    (r"/", Overview),
    (r"/question/([^/]+)", Question),
    (r"/student/([^/]+)", Notebook),
    (r"/file/(\w+)", HandedInFile),
    (r"/mark/([^/]+)/([^/]+)", GiveMark),
]
