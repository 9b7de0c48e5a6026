"""IntervalBench's still picture: the same experiments under each rule, side by side.

It gives no tally, since the lesson asks the reader to predict that.
"""

from lsq_widgets.display import palette
from lsq_widgets.display.picture import label_axes
from lsq_widgets.widgets.core.still_picture import finished, panels
from lsq_widgets.widgets.core.widget import Json


def intervals_picture(scores: list[Json], options: Json) -> bytes:
    figure, axes = panels(len(scores))
    for ax, score in zip(axes, scores, strict=True):
        for each in score["intervals"]:
            colour, width, marker = (
                (palette.POINTS, 1.4, ".") if each["hit"] else (palette.LINE, 3, "D")
            )
            ax.vlines(each["number"], each["low"], each["high"], color=colour, linewidth=width)
            ax.plot(each["number"], each["slope"], marker, color=colour)
        ax.axhline(options["truth"], color="black", linestyle="--")
        ax.set(ylim=options["slopeAxis"]["range"])
        label_axes(
            ax,
            x_label="Experiment (◆ misses the true slope)",
            y_label=options["slopeAxis"]["label"],
            title=score["name"],
        )
    return finished(figure)
