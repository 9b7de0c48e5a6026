"""The RankExplorer widget."""

from .widget import RankExplorer

__all__ = ["RankExplorer"]
