"""A DataTable's pastes and uploads, read by the one reader and put as the browser needs them.

Each gives a block of cells for js/state.js to fill in. A block that is a whole table also has
`settings`: the entries of the work that change with it, such as which columns are x and y.
"""

import base64
from collections.abc import Collection, Sequence

from ...data import Table, quoted, read_table
from ...data.tables.ambiguity import Answers, checked
from ...data.tables.choosing import SIGMA_HEADING
from ...data.tables.pastes import read_paste
from ...data.tables.rows import Row
from ..core.widget import Json
from .cells import columns_in_use


def _for_the_reader(answers: Json) -> Answers:
    """The answers so far, without those that choose the columns."""
    return checked({name: answer for name, answer in answers.items() if name not in ("x", "y")})


def _block(headers: list[str], rows: list[Row], columns: Sequence[int]) -> Json:
    return {
        "headers": headers and [headers[k] for k in columns],
        "rows": [[row.cells[k] for k in columns] for row in rows],
        "leftOut": [index for index, row in enumerate(rows) if row.left_out],
    }


def _as_new_table(table: Table, answers: Json, columns: Sequence[int]) -> Json:
    """The parts of the table's `columns`, and those that could be offered as error bars."""
    chosen = table.choose(answers.get("x"), answers.get("y"), None)
    if (sigma := table.headed_sigma) is not None and sigma not in chosen.values():
        chosen["σ"] = sigma
    table.check_decimal_marks(chosen.values())
    places = {part: columns.index(k) for part, k in (table.marked | chosen).items()}
    settings: Json = {"xColumn": places["x"], "yColumn": places["y"]}
    spare = [k for k in table.number_columns() if k > max(chosen.values())]
    for mark, owner in {"σ set aside": None, "σ of x": places["x"], "σ": places["y"]}.items():
        if mark in places:
            settings |= {"sigmaColumn": places[mark], "sigmaFor": owner}
            spare = []
    return {
        "settings": settings,
        "spare": [{"name": table.name(k), "column": columns.index(k)} for k in spare[:3]],
        "notes": [f"{table.described(chosen)}.", *table.notes],
    }


def uploaded(details: Json, families: Collection[str]) -> Json:
    answers = details["answers"]
    table = read_table(base64.b64decode(details["file"]), **_for_the_reader(answers))
    # A sheet's table may start in any column.
    used = [k for k, name in enumerate(table.headers) if table.marked or name or table.cells(k)]
    block = _block(table.headers, table.body, used) | _as_new_table(table, answers, used)
    # A download states how its dates and times are to be read.
    block["settings"]["answers"] = {
        name: answer
        for name, answer in table.answers.items()
        if name in ("dates", "clock", "overnight")
    }
    family, _, degree = table.curve.partition(" ")
    if family in families:
        block["settings"] |= {"family": family, "degree": int(degree or 2)}
    if table.sheet:
        block["notes"].append(f"The sheet is {quoted(table.sheet)}.")
    return {**block, "otherSheets": table.other_sheets}


def pasted(details: Json, work: Json) -> Json:
    """`row` and `column` are the chosen cell's. Row −1 is the headings'."""
    answers, row, column = details["answers"], details["row"], details["column"]
    room = len(work["headers"]) - column
    headers, rows, table = read_paste(
        details["text"], _for_the_reader(answers), room=room, onto_headings=row < 0
    )
    columns = range(len(headers or rows[0].cells))
    block = _block(headers, rows, columns)
    # A column that lands on σ under a heading of its own may be another quantity.
    sigma = work["sigmaColumn"]
    if name := dict(enumerate(headers, column)).get(sigma):
        block["renamesSigma"] = name != work["headers"][sigma] and not SIGMA_HEADING.match(name)
    if not table:
        return block
    if row <= 0 and column == 0 and len(table.rows) > 1 and len(columns) > 1:
        # A whole table. The columns keep their parts if it only brings new numbers for them.
        block["settings"] = {}
        covered = sorted(k for k in columns_in_use(work).values() if k in columns)
        numbers = table.number_columns()
        same = headers == work["headers"][: len(columns)] if headers else covered == numbers
        if table.marked or len(numbers) > 1 and not same:
            block |= _as_new_table(table, answers, columns)
            if sigma in columns:
                block["settings"].setdefault("sigmaColumn", None)
            return block
    table.check_decimal_marks(columns)
    return {**block, "notes": table.notes}
