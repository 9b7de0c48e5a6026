"""From text to rows of cells: separated values, a textbook's lists, or points in brackets."""

import csv
import re
from collections import Counter
from itertools import islice

from ..errors import DataError, quoted
from .ambiguity import Answers, question
from .downloads import marked_columns
from .kinds import is_value, is_word
from .rows import MAX_LINES, Row, check_row_count

LISTS, POINTS = "lists", "points"
_SEPARATORS = "\t;|,"
_SPACES = " "
_SAMPLE_LINES = 200
_ANY_CONTENT = re.compile(r"\w")
# "#N/A" is a spreadsheet's missing value, and a "#" on its own is the heading of a column.
_COMMENT = re.compile(r"^\s*(?:#+(?![#,;\t]|N/A|DIV/|VALUE|REF!|NUM!|NAME\?)|//|%(?= [^\W\d]))\s*")
_RULE = re.compile(r"(?=.*(?:[-=_─]{3}|\|\s*:?--|\|:?-:?\|))[-=_─+|:\s]*")
# A quoted phrase, or a word with any currency sign before it and any bracketed unit after it.
_WORD = re.compile(
    r'"([^"]*)"|((?:[₹$£€] |Rs\.? )?(?:[^ \t(\[]+ ?(?:\([^\d)][^)]*\)|\[[^]]*\])|[^ \t]+))'
)
_LIST = re.compile(
    r"""[\s{"']*([^\W\d][^:=\t]{0,60}?)"""
    r"(?!(?:(?<= \d)|(?<= \d\d)):[0-5]\d)"  # the colon of "Mon 10:00" starts no list
    r"""["']?\s*(?:[:=]|<-)\s*"""
    r"(?:[\w.]*\()?[\[{]?(.*?)[\]})]*[.,;]?\s*"
)
_NEXT_LIST = re.compile(r"""(?<=[\d\])])(?:[;,.]| and)? +(?=["']?[^\W\d]\w*["']? ?(?:[:=]|<-))""")
_POINT = re.compile(r"(?:\b[A-Z]\d* ?=? ?)?[(\[]([^()\[\]\n,;]*[,;][^()\[\]\n]*)[)\]]")
_LATEX_ROW = re.compile(r"&[^&\n]*\\\\(?: *\\\w+)? *$", re.MULTILINE)
_LATEX_MARKUP = re.compile(
    r"(?<!\\)%.*|\\(?:begin|end|caption|label|c(?:mid)?(?:line|rule))\b.*|\\\\(?:\[.*?\])?"
    r"|\\(?:hline|\w+rule|centering|text\w*|math\w+|num|si|unit)\b|[${}]|\\(?=%)"
)


def split_numbers(text: str, answers: Answers) -> tuple[list[Row], str]:
    """Rows cut so that the numbers come out whole, and the separator, or LISTS or POINTS."""
    lines = _lines(text)
    if answers.get("one_column"):
        return _separated(lines, "\t"), "\t"
    if _LATEX_ROW.search(text[:100_000]):
        return _separated(list(map(_from_latex, lines)), "\t"), "\t"
    if rows := _lists(lines):
        return rows, LISTS
    if rows := _points(text):
        return rows, POINTS
    separator = _separator(lines, answers.get("decimal"))
    return [
        row._replace(is_comment=True) if _COMMENT.match(lines[row.line - 1]) else row
        for row in _separated([_COMMENT.sub("", line) for line in lines], separator)
    ], separator


def _lines(text: str) -> list[str]:
    # A spreadsheet may write a million empty rows after the last filled one.
    text += "\n"
    text = text[: text.index("\n", len(text.rstrip(",;\t \n")))]
    check_row_count(text.count("\n") // 3)
    lines = text.split("\n")
    check_row_count(sum(map(bool, map(_ANY_CONTENT.search, lines))))
    check_row_count(len(re.findall(r"[\s,;|]", max(lines, key=len))) // 3)  # laid across
    return ["" if _RULE.fullmatch(line) else line for line in lines]


def _from_latex(line: str) -> str:
    line = _LATEX_MARKUP.sub("", line).replace("\\times", "×").replace("\\pm", "±")
    return re.sub(r"\\[,; ]|[~\t]", " ", line).replace("&", "\t")


def _separator(lines: list[str], decimal: str | None) -> str:
    filled = [line[:2000] for line in lines if line.strip() and not _COMMENT.match(line)]
    sample = filled[:: len(filled) // _SAMPLE_LINES + 1]
    if 2 * sum(" | " in line for line in sample) > len(sample):
        return "|"  # the spaces round the bars would otherwise cut the numbers out just as well
    cuts = {gap: [_cut(line, gap) for line in sample] for gap in _SEPARATORS + _SPACES}
    for separator in _SEPARATORS:
        if any(map(marked_columns, cuts[separator])):
            return separator
    scores = {separator: _score(rows) for separator, rows in cuts.items()}
    best = max(scores, key=scores.__getitem__)
    if best == "," and scores[","] == scores[_SPACES] and scores[","][0]:
        rivals = zip(sample, cuts[","], cuts[_SPACES], strict=True)
        doubtful = [
            line
            for line, one, other in rivals
            if one != other and all(map(is_value, one)) and re.search(r"\d,\d", line)
        ]
        if doubtful and decimal is None:
            raise question(
                f"In {quoted(doubtful[0])}, the comma could be a decimal comma or could separate "
                "the columns.",
                "decimal",
                {",": "The comma is a decimal point", ".": "The comma separates the columns"},
            )
        return _SPACES if doubtful and decimal == "," else ","
    if best == _SPACES and 2 * scores["\t"][0] > scores[best][0] and _is_pasted(cuts["\t"]):
        return "\t"
    return best


def _is_pasted(tabbed: list[list[str]]) -> bool:
    """Whether tabs alone mark the cells, so that the spaces in a title or in 1 000 mean nothing."""
    data = [cells for cells in tabbed if sum(map(is_value, cells)) > 1]
    gaps = any("\t\t" in "\t".join(cells).strip() for cells in data)
    lined_up_by_hand = gaps and len(set(map(len, data))) > 1
    spaced = [words for cells in tabbed if len(cells) == 1 and len(words := cells[0].split()) > 1]
    return not lined_up_by_hand and not any(all(map(is_value, words)) for words in spaced)


def _score(rows: list[list[str]]) -> tuple[int, int, int]:
    """Better for more rows with a pair of values, fewer mangled numbers and an even width."""
    paired = mangled = 0
    for cells in rows:
        others = [cell for cell in cells if not is_value(cell.partition(" ±")[0])]
        wrong = [cell for cell in others if re.search(r"\d", cell)]
        # A tab or semicolon left inside a cell shows that the cut was in the wrong place.
        if len(cells) > 1 and not any(re.search(r"\d\s*[\t;]\s*\S?\d", cell) for cell in wrong):
            paired += min(len(cells) - len(others), 2)
        mangled += len(wrong)
    widths = Counter(len(cells) for cells in rows if len(cells) > 1)
    return paired, -mangled, max(widths.values(), default=0)


def _cut(line: str, separator: str) -> list[str]:
    if separator == _SPACES:
        return [inside or word for inside, word in _WORD.findall(line.replace("\xa0 ", "  "))]
    if separator == "|":
        return [
            cell.strip(" \t*`")
            for cell in line.strip().removeprefix("|").removesuffix("|").split("|")
        ]
    if rows := _quoted_rows([line], separator):
        return rows[0].cells
    return [cell.strip().strip('"').strip() for cell in line.split(separator)]


def _separated(lines: list[str], separator: str) -> list[Row]:
    rows = _quoted_rows(lines, separator) if separator in "\t;," else []
    if not rows:
        rows = [Row(n, _cut(line, separator), text=line) for n, line in enumerate(lines, 1) if line]
    if separator == _SPACES:
        _regroup(rows, lines)
    return [row for row in rows if any(row.cells)]


def _quoted_rows(lines: list[str], separator: str) -> list[Row]:
    """Rows in which a quoted cell may span lines; none if a stray quote would swallow data."""
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    rows, done = [], 0
    try:
        for cells in reader:
            if any(
                re.match(rf"-?[\d.]+{separator}-?\d", s) for s in lines[done + 1 : reader.line_num]
            ):
                return []
            if cells:
                rows.append(Row(done + 1, [cell.strip() for cell in cells], text=lines[done]))
            done = reader.line_num
    except csv.Error:
        return []
    return rows


def _regroup(rows: list[Row], lines: list[str]) -> None:
    """Keep a name of several words in one cell, where wide gaps or the numbers mark its ends."""
    width_above = 0
    for row in rows:
        cells = row.cells
        if cells and is_word(cells[0]):
            first = next((i for i, cell in enumerate(cells) if not is_word(cell)), 0)
            wide = [cell.strip('"') for cell in re.split(r"\s{2,}", row.text.strip())]
            if len(wide) > 1 and (first == 0 or all(map(is_word, wide))):
                cells[:] = wide
            elif first > 1:
                cells[:first] = [" ".join(cells[:first])]
        if len(cells) < width_above and _is_indented(row.text, lines[row.line - 2]):
            cells.insert(0, "")
        width_above = len(cells)


def _is_indented(line: str, above: str) -> bool:
    """Whether the line is blank under the whole first cell of the line above."""
    first_cell = re.match(r"\s*\S+", above)
    return first_cell is not None and line[: first_cell.end() + 1].isspace()


def _items(text: str) -> list[str]:
    """A typed list, in which "1,000, 2,000" and "1,5; 2,5" each have two items."""
    text = re.sub(r",? and ", ", ", text.strip())
    for gap in "\t;":
        if gap in text:
            return [item.strip() for item in text.split(gap)]
    if re.search(r",\s", text):
        # In "1,2, 3, 4" a space was forgotten; a list with decimal commas uses semicolons.
        return [item.strip() for item in re.split(r",\s|(?<=\d),(?!\d\d,\d{3}|\d{3}\b)", text)]
    return _cut(text, _SPACES if re.search(r"\d\s+\S?\d", text) else ",")


def _lists(lines: list[str]) -> list[Row]:
    """ "x: 1, 2, 3" and "y = [2, 4, 5]", on one line or several, and no other data."""
    rows = []
    for number, line in enumerate(lines, 1):
        for part in _NEXT_LIST.split(line):
            match = _LIST.fullmatch(part)
            items = _items(match[2]) if match else []
            if match and len(items) > 1 and 2 * sum(map(is_value, items[:20])) >= len(items[:20]):
                rows.append(Row(number, [match[1], *items]))
            elif sum(map(is_value, re.split(r"[\s,;|]+", part[:200]))) > 1 + part.count(" ") // 2:
                return []
    return rows if len(rows) > 1 else []


def _points(text: str) -> list[Row]:
    """ "(2, 3), (4, 7)", with no number outside the brackets except in an opening phrase."""
    found = list(islice(_POINT.finditer(text), MAX_LINES + 1))
    points = [match for match in found if re.search(r"\d", match[1])]
    if len(points) < 2:
        return []
    opening = text[: points[0].start()]
    rest = _POINT.sub("", text[points[0].start() :])
    check_row_count(len(found))
    if re.search(r"\d\s*[,;\t]\s*\S?\d|^\s*[(\[]?-?[\d.]+\s*[,;\t]", opening, re.MULTILINE):
        return []
    if stray := re.search(r"\S*\d.{0,12}", rest):
        if len(re.findall(r"\d+", rest)) >= len(points):
            return []
        raise DataError(f"Near {quoted(stray[0])}, a point lacks a bracket or its other number.")
    rows, line, counted = [], 1, 0
    for match in found:
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        rows.append(Row(line, _items(match[1])))
    return rows
