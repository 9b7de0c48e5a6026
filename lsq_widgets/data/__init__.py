"""Paired data: checking it, reading it from tables, and the lessons' own."""

from .datasets import load_dataset, measure_resistor
from .errors import AmbiguousComma, DataError
from .pairs import Pairs

__all__ = ["AmbiguousComma", "DataError", "Pairs", "load_dataset", "measure_resistor"]
