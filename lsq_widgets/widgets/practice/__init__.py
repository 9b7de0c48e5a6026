"""The Practice widget."""

from .widget import Practice

__all__ = ["Practice"]
