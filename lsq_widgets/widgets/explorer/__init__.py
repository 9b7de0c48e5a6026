"""FitExplorer. `show` reads its argument, `widget` joins the parts, and each part has a file."""

from .widget import FitExplorer

__all__ = ["FitExplorer"]
