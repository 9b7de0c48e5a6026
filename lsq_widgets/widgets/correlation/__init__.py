"""The CorrelationExplorer widget."""

from .widget import CorrelationExplorer

__all__ = ["CorrelationExplorer"]
