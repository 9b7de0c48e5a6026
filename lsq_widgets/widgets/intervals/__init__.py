"""The IntervalBench widget."""

from .widget import IntervalBench

__all__ = ["IntervalBench"]
