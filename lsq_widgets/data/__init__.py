"""Paired data: checking it, reading it from tables, and the lessons' own."""

from .datasets import load_dataset, measure_resistor
from .errors import AmbiguousComma, DataError, DataWarning
from .numerals import parse_number
from .pairs import Pairs
from .tables.ambiguity import AmbiguousTable
from .tables.rows import MAX_BYTES, MAX_ROWS
from .tables.table import Table, read_pairs, read_table

__all__ = [
    "MAX_BYTES",
    "MAX_ROWS",
    "AmbiguousComma",
    "DataError",
    "DataWarning",
    "Pairs",
    "AmbiguousTable",
    "Table",
    "load_dataset",
    "measure_resistor",
    "parse_number",
    "read_pairs",
    "read_table",
]
