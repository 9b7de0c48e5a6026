"""The commands of `lsq` that write homework and paper tests."""

from typer import Typer

app = Typer()
