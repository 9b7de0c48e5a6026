"""The ResistorBench widget."""

from .widget import ResistorBench

__all__ = ["ResistorBench"]
