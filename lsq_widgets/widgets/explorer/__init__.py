"""FitExplorer. `show` reads its argument, `widget` joins the parts, and each part has a file."""

from lsq_widgets.widgets.explorer.widget import FitExplorer

__all__ = ["FitExplorer"]
