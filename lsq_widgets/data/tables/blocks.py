"""Which rows are the table, in a file that may also hold settings, results or a second table."""

from itertools import groupby, pairwise

from ..errors import DataError, quoted
from .ambiguity import question
from .kinds import SAMPLE_ROWS, has_figures, holds_a_pair, is_word, starts_with_word, value_columns
from .rows import Row


class NoNumbers(DataError):
    pass


class Block:
    """Rows with figures in them, and the rows of words just above and below."""

    def __init__(self, above: list[Row], rows: list[Row]) -> None:
        self.above, self.rows = above, rows
        self.below: list[Row] = []
        self.columns = list(value_columns(rows))
        self.is_headed = any(heads(row, self.columns) for row in above[-3:])

    def is_named(self) -> bool:
        return all(map(starts_with_word, self.rows[:SAMPLE_ROWS]))

    def has_pairs(self) -> bool:
        return sum(map(holds_a_pair, self.rows[:SAMPLE_ROWS])) > 1


def heads(row: Row, columns: list[int]) -> bool:
    """Whether the row has enough cells over these columns to be their headings."""
    # R leaves out the heading of its row names, so that the others stand one place to the left.
    over = max(sum(bool(row.cell(k - shift)) for k in columns if k >= shift) for shift in (0, 1))
    return bool(columns) and over >= min(2, len(columns)) and len(row.cells) > min(columns[0], 1)


def blocks_in(rows: list[Row]) -> list[Block]:
    blocks: list[Block] = []
    words: list[Row] = []
    for is_data, run in groupby(zip(_are_data(rows), rows, strict=True), lambda pair: pair[0]):
        group = [row for _, row in run]
        if not is_data:
            words = group
            continue
        block, words = Block(words, group), []
        if blocks and _repeats_headings(block, blocks[-1]):
            blocks[-1].rows += block.rows
        elif blocks and _carries_on(block, blocks[-1]):
            blocks[-1].rows += block.above + block.rows  # the words stay, to be reported
        else:
            blocks.append(block)
    if blocks:
        blocks[-1].below = words
    return [block for block in blocks if block.columns]


def _are_data(rows: list[Row]) -> list[bool]:
    """Whether each row has figures and is not a title.

    A title such as "Run, 2" comes after a gap or after readings, and before a row of words.
    """
    figures = list(map(has_figures, rows))
    for index, (before, row) in enumerate(pairwise(rows[:-1]), 1):
        if not figures[index + 1] and starts_with_word(row):
            figures[index] &= before.line + 1 >= row.line and starts_with_word(before)
    return figures


def _repeats_headings(block: Block, earlier: Block) -> bool:
    headings = [row.cells for row in earlier.above[-3:]]
    return all(row.cells in headings for row in block.above)


def _carries_on(block: Block, earlier: Block) -> bool:
    """Whether the words above `block` only interrupt the earlier rows."""
    last, first = earlier.rows[-1], block.rows[0]
    alike = not any(is_word(last.cell(k)) for k in block.columns[:2]) and not any(
        is_word(first.cell(k)) for k in earlier.columns[:2]
    )
    set_apart = block.above[0].line > last.line + 1
    stray = len(earlier.rows) == 1 and not earlier.is_headed
    headed_again = block.above[-1].cells in [row.cells for row in earlier.above]
    is_new_table = set_apart or stray or headed_again or earlier.is_named() != block.is_named()
    return alike and not (block.is_headed and is_new_table)


def choose_block(blocks: list[Block], wanted: int | None) -> Block:
    if not blocks:
        raise NoNumbers(
            "No numbers were found. Give two columns of numbers, x and y, with one pair on "
            "each line."
        )
    tables = [block for block in blocks if block.has_pairs()]
    while len(tables) > 1 and _is_settings(tables[0], tables[-1]):
        del tables[0]
    tables = tables or [block for block in blocks if len(block.rows) > 1] or blocks[-1:]
    if wanted is None and len(tables) > 1:
        labels = dict(enumerate(map(_described, tables[:8])))
        raise question(f"There are {len(tables)} tables here, one under another.", "table", labels)
    if (wanted or 0) not in range(len(tables)):
        raise DataError(f"There is no table {quoted(wanted)}. Count from 0 to {len(tables) - 1}.")
    return tables[wanted or 0]


def _is_settings(block: Block, later: Block) -> bool:
    """Settings name each row and have no headings, and the readings follow under theirs."""
    outweighed = not later.is_named() or len(later.rows) > len(block.rows)
    return block.is_named() and not block.is_headed and later.is_headed and outweighed


def _described(block: Block) -> str:
    top = (block.above[-1:] or block.rows)[0]
    lines = f"Lines {block.rows[0].line} to {block.rows[-1].line}"
    return f"{lines}, {quoted(' '.join(top.filled()))}"
