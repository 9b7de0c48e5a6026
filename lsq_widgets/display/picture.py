"""A figure in the course's style, for the notebooks and for the widgets' still pictures.

Nothing here goes through pyplot, so no figure is kept alive or shown a second time.
"""

import io
import re
import textwrap
import warnings
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter
from PIL import Image

from ..data import DataError
from ..fitting import format_number

FONT_SIZE = 12
_DOTS_PER_INCH = 100


class Picture(Figure):
    """A Matplotlib figure that a notebook shows as one small PNG with a description."""

    description = "A plot"
    lacks_letters = False  # known once it has been drawn: its font has no Hindi, for example

    def __repr__(self) -> str:
        return f"<{self.description}>"

    __str__ = __repr__

    def _repr_png_(self) -> bytes:
        return to_png(self)

    def file(self, kind: str) -> bytes:
        """For a report: a "png" of 300 dots to the inch, or an "svg"."""
        saved = io.BytesIO()
        # An SVG keeps its words as text, so that every script shows and they can be edited.
        with self.noting_letters(), rc_context({"svg.fonttype": "none"}):
            self.savefig(saved, format=kind, dpi=300)
        if self.lacks_letters and kind != "svg":
            raise DataError(
                f"A {kind.upper()} would show boxes in place of some letters in the headings, "
                "because its font lacks them. Save the figure as SVG, which keeps every letter, "
                "or write the headings in Latin letters."
            )
        return saved.getvalue()

    def _ipython_display_(self) -> None:
        # Once pyplot has been used, IPython prefers its own, larger PNG to _repr_png_.
        from IPython.display import display

        kind, image = "image/png", b64encode(to_png(self))
        if self.lacks_letters:  # the browser draws an SVG's letters with its own fonts
            kind, image = "image/svg+xml", self.file("svg")
        bundle = {kind: image.decode(), "text/plain": repr(self)}
        display(bundle, raw=True, metadata={kind: {"alt": self.description}})

    @contextmanager
    def noting_letters(self) -> Iterator[None]:
        """While it is drawn, turn Matplotlib's warnings into `lacks_letters`."""
        with warnings.catch_warnings(record=True, action="always") as caught:
            yield
        self.lacks_letters = any("Glyph" in str(each.message) for each in caught)


class _FullTicks(Formatter):
    """Each tick's own value. Matplotlib's "+1.7e9" in a corner is easily missed."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return format_number(x, 12)

    def format_ticks(self, values: list[float]) -> list[str]:
        step = abs(values[1] - values[0]) if len(values) > 1 else 0
        if not step:
            return list(map(self, values))
        digits = 2 + int(np.log10(np.abs(values).max() / step) + 0.75)
        return [format_number(0 if abs(v) < step / 1e6 else v, digits) for v in values]


def new_figure(
    columns: int = 1, rows: int = 1, width: float = 7.2, height: float = 4.2
) -> tuple[Picture, list[Axes]]:
    """An empty figure, sized in inches, and its axes, row by row."""
    figure = Picture((width, height), dpi=_DOTS_PER_INCH, layout="constrained", facecolor="white")
    axes = list(figure.subplots(rows, columns, squeeze=False).flat)
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.tick_params(labelsize=FONT_SIZE - 1)
        ax.grid(color="#ebebeb")
        ax.set_axisbelow(True)
        ax.locator_params(nbins="auto", steps=[1, 2, 5, 10])
        ax.xaxis.set_major_formatter(_FullTicks())
        ax.yaxis.set_major_formatter(_FullTicks())
    return figure, axes


def label_axes(
    ax: Axes, *, x_label: str | None = None, y_label: str | None = None, title: str | None = None
) -> None:
    """Write labels just as given: a $ in them is a dollar, never mathematics."""
    for write, text, width in (
        (ax.set_xlabel, x_label, 60),
        (ax.set_ylabel, y_label, 34),
        (ax.set_title, title, 60),
    ):
        if text is not None:
            write(wrapped(text, width), fontsize=FONT_SIZE + 1, parse_math=False)


def draw_legend(ax: Axes) -> None:
    """Name the labelled curves and bands in a key above the plot, where it can hide no point."""
    labels = {each: str(each.get_label()) for each in [*ax.lines, *ax.collections]}
    named = [each for each in labels if not labels[each].startswith(("_child", "_no"))]
    legend = ax.legend(
        named,
        ["\n".join(wrapped(line, 66) for line in labels[each].splitlines()) for each in named],
        loc="lower left",
        bbox_to_anchor=(0, 1),
        borderaxespad=0,
        frameon=False,
        fontsize=FONT_SIZE,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    if title := ax.get_title():
        ax.set_title("")
        legend.set_title(title)
        legend.get_title().set(size=FONT_SIZE + 1, weight="bold", parse_math=False)
        legend.set_alignment("left")


def to_png(figure: Picture) -> bytes:
    """The figure as a PNG of 64 colours, a third of the usual size."""
    canvas = FigureCanvasAgg(figure)
    with figure.noting_letters():
        canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    png = io.BytesIO()
    image.quantize(64, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
        png, "PNG", optimize=True
    )
    return png.getvalue()


def wrapped(text: str, width: int) -> str:
    """Broken into lines, but never inside (x − 2011) or a = 2."""
    unbroken = re.sub(r"\(x . |\w = ", lambda match: match[0].replace(" ", "\xa0"), str(text))
    return textwrap.fill(unbroken, width, max_lines=5, placeholder=" …").replace("\xa0", " ")
