"""The command of `lsq` that presents a lesson."""

from typer import Typer

app = Typer()
