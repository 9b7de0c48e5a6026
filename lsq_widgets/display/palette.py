"""The colours that figures and widgets share. Each reads on white and on a dark theme."""

POINTS = "#1f77d0"
LINE = "#d62f2f"
RESIDUAL = "#808080"
GUESS = "#c98500"
OTHERS = ("#00917c", "#a05cc8", "#9a6a3a", "#d0569a")
