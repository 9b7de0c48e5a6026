"""Write a notebook. nbformat's own writer validates each one, which costs more than grading it."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from .prose import Attachments

Json = dict[str, Any]


def notebook_json(cells: list[Json], metadata: Mapping[str, Any]) -> str:
    numbered = [cell | {"id": f"cell-{place}"} for place, cell in enumerate(cells)]
    notebook = {"cells": numbered, "metadata": dict(metadata), "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook)


def cell_json(
    kind: str,
    source: str,
    *,
    metadata: Mapping[str, Any] | None = None,
    attachments: Attachments | None = None,
    outputs: Iterable[Json] = (),
) -> Json:
    cell = {"cell_type": kind, "metadata": dict(metadata or {}), "source": source}
    if kind == "code":
        return cell | {"outputs": list(outputs), "execution_count": None}
    if attachments:
        cell["attachments"] = {name: dict(forms) for name, forms in attachments.items()}
    return cell


def outputs_json(outputs: Iterable[tuple[str, str]], error: str) -> list[Json]:
    """Only plain text and pictures: nothing that a browser would run."""
    written: list[Json] = [
        {"output_type": "stream", "name": "stdout", "text": content}
        if kind == "text"
        else {"output_type": "display_data", "metadata": {}, "data": {f"image/{kind}": content}}
        for kind, content in outputs
    ]
    failure = {"output_type": "error", "ename": "Error", "evalue": error, "traceback": [error]}
    return [*written, failure] if error else written
