"""A spreadsheet stores 5% as 0.05, and calamine does not pass on the format that shows it."""

import io
import re
import zipfile
from decimal import Decimal
from functools import partial

_NUMBER = rb"(-?\d+\.?\d*(?:[eE][-+]?\d{1,3})?)"
_XLSX_CELL = re.compile(
    rb'<c (r="\w+") s="(\d+)"(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<v>' + _NUMBER + rb"</v>"
)
_ODS_TAG = re.compile(rb'<table:table-cell [^>]*office:value-type="percentage"[^>]*>')
_BUILT_IN_PERCENT_FORMATS = {b"9", b"10"}


def with_percent_signs(workbook: bytes) -> bytes:
    """The xlsx or ods file, with each cell that is shown as a percentage made the text 5%."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        names = archive.namelist()
        styles = _percent_styles(archive.read("xl/styles.xml")) if "xl/styles.xml" in names else ()
        if styles:
            rewrite = partial(_XLSX_CELL.sub, partial(_xlsx_cell, styles))
        elif "content.xml" in names and b'"percentage"' in archive.read("content.xml"):
            rewrite = partial(_ODS_TAG.sub, _ods_tag)
        else:
            return workbook
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w") as rewritten:
            for name in names:
                rewritten.writestr(name, rewrite(archive.read(name)))
    return copy.getvalue()


def _percent_styles(xml: bytes) -> set[int]:
    formats = set(_BUILT_IN_PERCENT_FORMATS)
    for tag in re.findall(rb"<numFmt [^>]*>", xml):
        # A % in quotes or after a backslash is only printed: it multiplies nothing.
        if b"%" in re.sub(rb"&quot;.*?&quot;|\\.", b"", tag):
            formats.update(re.findall(rb'numFmtId="(\d+)"', tag))
    cell_styles = xml.partition(b"<cellXfs")[2].partition(b"</cellXfs>")[0]
    return {
        index
        for index, tag in enumerate(re.findall(rb"<xf\b[^>]*>", cell_styles))
        if formats.intersection(re.findall(rb'numFmtId="(\d+)"', tag))
    }


def _as_percentage(fraction: bytes) -> bytes:
    return f"{Decimal(repr(float(fraction))).scaleb(2):f}%".encode()


def _xlsx_cell(styles: set[int], cell: re.Match[bytes]) -> bytes:
    if int(cell[2]) not in styles:
        return cell[0]
    return b'<c %s t="str"><v>%s</v>' % (cell[1], _as_percentage(cell[3]))


def _ods_tag(tag: re.Match[bytes]) -> bytes:
    return re.sub(
        rb'office:value="' + _NUMBER + b'"',
        lambda value: b'office:string-value="%s"' % _as_percentage(value[1]),
        tag[0].replace(b'"percentage"', b'"string"'),
    )
