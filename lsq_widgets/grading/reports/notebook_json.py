"""Write a notebook. nbformat's own writer validates each one, which costs more than grading it."""

import json
from collections.abc import Mapping
from typing import Any

from ..model import WorkCell

Json = dict[str, Any]
# One line of HTML is left alone by any Markdown reader, and MathJax pairs no signs across elements.
_INERT = str.maketrans(
    {"\n": "&#10;", "\r": "", "$": "<span>&#36;</span>", "\\": "<span>&#92;</span>"}
)


def notebook_json(cells: list[Json], metadata: Mapping[str, Any]) -> str:
    numbered = [{"id": f"cell-{n}", "metadata": {}} | cell for n, cell in enumerate(cells)]
    return json.dumps({"cells": numbered, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def markdown_cell(source: str, **more: Any) -> Json:
    return {"cell_type": "markdown", "source": source, **more}


def html_cell(html: str, **more: Any) -> Json:
    """A cell that shows `html` as it is."""
    return markdown_cell(f'<div class="tex2jax_ignore">{str(html).translate(_INERT)}</div>', **more)


def code_cell(source: str, work: WorkCell, error: str, **more: Any) -> Json:
    """Its outputs are only plain text and pictures: nothing that a browser would run."""
    outputs: list[Json] = [
        {"output_type": "stream", "name": "stdout", "text": content}
        if kind == "text"
        else {"output_type": "display_data", "metadata": {}, "data": {f"image/{kind}": content}}
        for kind, content in work.outputs
        if not work.is_private
    ]
    failure = {"output_type": "error", "ename": "Error", "evalue": error, "traceback": [error]}
    cell = {"cell_type": "code", "source": source, "execution_count": None, **more}
    return cell | {"outputs": [*outputs, failure] if error else outputs}
