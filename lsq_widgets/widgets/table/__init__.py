"""The DataTable widget."""

from .widget import DataTable

__all__ = ["DataTable"]
