"""IntervalBench's still picture: the same experiments under each rule, side by side."""

from lsq_widgets.display import palette
from lsq_widgets.display.picture import label_axes, new_figure
from lsq_widgets.widgets.base import Json
from lsq_widgets.widgets.stills import finished


def intervals_picture(scores: list[Json], options: Json) -> bytes:
    figure, axes = new_figure(len(scores), width=9.6, height=4.4)
    for ax, score in zip(axes, scores, strict=True):
        for each in score["intervals"]:
            colour, width, marker = (
                (palette.POINTS, 1.4, ".") if each["hit"] else (palette.LINE, 3, "D")
            )
            ax.vlines(each["number"], each["low"], each["high"], color=colour, linewidth=width)
            ax.plot(each["number"], each["slope"], marker, color=colour)
        ax.axhline(options["truth"], color="black", linestyle="--")
        ax.set(ylim=options["slopeAxis"]["range"], xticks=[])
        label_axes(
            ax,
            x_label=f"The last {len(score['intervals'])} experiments (◆ is a miss)",
            y_label=options["slopeAxis"]["label"],
        )
        ax.set_title(f"{score['name']}\n{score['tally']}", fontsize=13)
    return finished(figure)
