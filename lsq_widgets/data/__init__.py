"""Paired data: checking it, reading it from tables, and the lessons' own."""

from .datasets import load_dataset, measure_resistor
from .errors import DataError, DataWarning
from .numerals import parse_number
from .pairs import Pairs
from .tables.ambiguity import AmbiguousTable
from .tables.table import Table, read_pairs, read_table

__all__ = [
    "AmbiguousTable",
    "DataError",
    "DataWarning",
    "Pairs",
    "Table",
    "load_dataset",
    "measure_resistor",
    "parse_number",
    "read_pairs",
    "read_table",
]
