"""`lsq mark`: the pages on which markers read answers and give marks."""

from .server import serve

__all__ = ["serve"]
