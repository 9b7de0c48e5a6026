"""A DataTable's pastes and uploads, read by the one reader and put as the browser needs them."""

import base64
import re

from lsq_widgets.data import Question, Table, read_table
from lsq_widgets.data.errors import quoted
from lsq_widgets.data.tables.pastes import read_paste
from lsq_widgets.data.tables.questions import Answers, checked
from lsq_widgets.widgets.core.widget import Json
from lsq_widgets.widgets.table.cells import PARTS

# The last line of a download whose curve is not the straight line.
_CURVE = re.compile(rb"\n# curve: (\w+)(?: ([1-9]))?[,;\s]*\Z")


def asked(question: Question) -> Json:
    choices = [{"label": label, "answers": answers} for label, answers in question.choices]
    return {"doubt": question.doubt, "choices": choices}


def _split(details: Json) -> tuple[Answers, Json]:
    """The answers so far: those for reading the table, and those that choose its columns."""
    answers = dict(details["answers"])
    columns = {part: answers.pop(part, None) for part in "xy"}
    return checked(answers), columns


def _parts(table: Table, columns: Json) -> dict[str, int | None]:
    chosen = table.columns.choose(columns["x"], columns["y"], None)
    sigma = table.columns.headed_sigma
    return {**chosen, "σ": None if sigma in (chosen["x"], chosen["y"]) else sigma}


def _as_work(parts: dict[str, int | None]) -> Json:
    return {PARTS[part]: column for part, column in parts.items()}


def _spare(table: Table, parts: dict[str, int | None]) -> list[int]:
    """Columns of numbers that could be σ."""
    if parts["σ"] is not None:
        return []
    last = max(column or 0 for column in parts.values())
    return [column for column in table.number_columns() if column > last]


def uploaded(details: Json, families: list[str]) -> Json:
    answers, columns = _split(details)
    content = base64.b64decode(details["file"])
    table = read_table(content, **answers)
    parts = _parts(table, columns)
    spare = _spare(table, parts)
    kept = [k for k, name in enumerate(table.headers) if name or table.columns.cells(k)]
    kept = sorted({*kept, *(column for column in parts.values() if column is not None)})
    reply = {
        "headers": [table.headers[k] for k in kept],
        "rows": [[row[k] for k in kept] for row in table.rows],
        "parts": _as_work({part: k and kept.index(k) for part, k in parts.items()}),
        "spare": [kept.index(k) for k in spare],
        "notes": [f"The sheet is {quoted(table.sheet)}."] * bool(table.sheet) + table.notes,
        "otherSheets": table.other_sheets,
    }
    if (curve := _CURVE.search(content[-200:])) and curve[1].decode() in families:
        degree = {"degree": int(curve[2])} if curve[2] else {}
        return {**reply, "curve": {"family": curve[1].decode(), **degree}}
    return {**reply, "curve": {"family": "line"} if table.columns.marked else {}}


def pasted(details: Json, work: Json) -> Json:
    """`row` and `column` are the chosen cell's. Row −1 is the headings'."""
    answers, columns = _split(details)
    row, column, width = details["row"], details["column"], len(work["headers"])
    headers, rows, table = read_paste(
        details["text"], answers, room=width - column, onto_headings=row < 0
    )
    reply: Json = {"headers": headers, "rows": rows, "notes": table.notes if table else []}
    if not table or row > 0 or column or len(table.rows) < 2 or len(table.headers) < 2:
        return reply
    # A whole table. The columns keep their parts if it only brings new numbers for them.
    parts = {part: work[key] for part, key in PARTS.items()}
    numbers, sigma = table.number_columns(), parts["σ"]
    covered = sorted(k for k in parts.values() if k is not None and k < len(table.headers))
    if len(numbers) > 1 and (headers or covered != numbers):
        parts = _parts(table, columns)
        still_sigma = sigma in numbers or sigma not in covered
        if parts["σ"] is None and still_sigma and sigma not in parts.values():
            parts["σ"] = sigma
    return {**reply, "parts": _as_work(parts), "spare": _spare(table, parts)}
