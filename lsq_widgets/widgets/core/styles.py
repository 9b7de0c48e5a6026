"""The colour and dashes of each style of mark, for the page and for the still picture."""

from ...display import palette

# Dashes are lengths in pixels, on and off in turn. A colour of None is that of the text, and a
# style that is not listed is solid, in that colour.
STYLES: dict[str, tuple[str | None, list[int]]] = {
    **dict.fromkeys(["points", "hits", "histogram", "contour", "r"], (palette.POINTS, [])),
    **dict.fromkeys(["fit", "misses"], (palette.LINE, [])),
    **dict.fromkeys(["guess", "logs"], (palette.GUESS, [10, 6])),
    "residuals": (palette.RESIDUAL, []),
    "guide": (palette.RESIDUAL, [3, 5]),
    "absolute": (palette.OTHERS[0], [14, 5]),
    "rho": (palette.OTHERS[0], []),
    "minimax": (palette.OTHERS[1], [3, 5]),
    "power": (None, [14, 4, 3, 4]),
    "truth": (None, [10, 6]),
}
