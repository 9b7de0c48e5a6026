"""The HandIn widget."""

from .widget import HandIn

__all__ = ["HandIn"]
