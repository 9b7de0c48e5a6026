"""A spreadsheet stores 5% as 0.05, and calamine does not pass on the format that shows it.

So each such cell is made the text "5%" in the workbook's XML, before calamine reads it.
"""

import re
from decimal import Decimal

from ..errors import DataError

_NUMBER = rb"(-?\d+\.?\d*(?:[eE][-+]?\d{1,3})?)"
# In the binary xls format, a FORMAT record has a number and the format's text. The XF record of a
# cell (bit 4 would mark a named style) has a font, then the number of its format.
_XLS_FORMAT = re.compile(rb"\x1e\x04.\0(..).\0[\0\1][^\"\\\x1e]{1,40}?%", re.DOTALL)
_XLS_CELL_STYLE = re.compile(rb"\xe0\0\x14\0..(..)[\0-\3\x08-\x0b]", re.DOTALL)


def refuse_xls_percentages(workbook: bytes) -> None:
    """An xls file cannot be rewritten as the others are, and would give 0.05 for 5%."""
    formats = {b"\x09\0", b"\x0a\0", *_XLS_FORMAT.findall(workbook)}
    if not workbook.startswith(b"PK") and formats.intersection(_XLS_CELL_STYLE.findall(workbook)):
        raise DataError(
            "This workbook has cells that are shown as percentages, and those cannot be read "
            "from the old xls format. Save it as xlsx or CSV, or copy and paste the cells."
        )


def xlsx_with_percent_signs(sheet: bytes, styles: bytes) -> bytes:
    formats = {b"9", b"10"}  # these two are built in
    for tag in re.findall(rb"<numFmt [^>]*>", styles):
        # A % in quotes or after a backslash is only printed: it multiplies nothing.
        if b"%" in re.sub(rb"&quot;.*?&quot;|\\.", b"", tag):
            formats.update(re.findall(rb'numFmtId="(\d+)"', tag))
    cell_styles = styles.partition(b"<cellXfs")[2].partition(b"</cellXfs>")[0]
    format_of_each = re.findall(rb'<xf\b(?:[^>]*numFmtId="(\d+)")?', cell_styles)
    wanted = b"|".join(b"%d" % k for k, number in enumerate(format_of_each) if number in formats)
    return re.sub(
        rb'<c (r="\w+") s="(?:%s)"(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<v>%s</v>' % (wanted, _NUMBER),
        lambda cell: b'<c %s t="str"><v>%s</v>' % (cell[1], _as_percentage(cell[2])),
        sheet,
    )


def ods_with_percent_signs(content: bytes) -> bytes:
    return re.sub(
        rb'<table:table-cell (?=[^>]*value-type="percentage")([^>]*)office:value="%s"([^>]*)'
        % _NUMBER,
        lambda cell: (
            b'<table:table-cell %s office:string-value="%s"%s'
            % (cell[1], _as_percentage(cell[2]), cell[3])
        ),
        content,
    ).replace(b'value-type="percentage"', b'value-type="string"')


def _as_percentage(fraction: bytes) -> bytes:
    return f"{Decimal(repr(float(fraction))).scaleb(2):f}%".encode()
