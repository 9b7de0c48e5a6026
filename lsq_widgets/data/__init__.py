"""Paired data: checking it, reading it from tables, and the lessons' own."""

# ruff: noqa: F401 - these names are imported for the rest of the package to use

from .datasets import load_dataset, measure_resistor
from .errors import DataError, DataWarning, listed, quoted
from .numerals import parse_number
from .pairs import (
    Floats,
    Numbers,
    Pairs,
    as_numbers,
    check_paired,
    error_bars,
    is_single,
    read_only,
)
from .tables.ambiguity import AmbiguousTable
from .tables.table import Table, read_pairs, read_table
