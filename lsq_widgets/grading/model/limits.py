"""What one download, one notebook and one cell may use."""

from dataclasses import dataclass

MB = 1024 * 1024


@dataclass(frozen=True)
class Limits:
    """Each field is the option of `lsq grade` with the same name."""

    cell_timeout: float = 30.0
    memory_mb: int = 2048
    output_mb: float = 1.0
    disk_mb: int = 200
    processes: int = 32
    notebook_mb: float = 25.0
    zip_mb: float = 2048.0
    zip_entries: int = 20_000

    def describe(self, field: str) -> str:
        """Name a limit and its option, as in "the limit of 30 s a cell (--cell-timeout)"."""
        unit = {
            "cell_timeout": "s a cell",
            "memory_mb": "MB of memory",
            "output_mb": "MB of output a cell",
            "disk_mb": "MB of files",
            "processes": "processes and threads",
            "notebook_mb": "MB a notebook",
            "zip_mb": "MB a zip",
            "zip_entries": "entries a zip",
        }[field]
        return f"the limit of {getattr(self, field):,g} {unit} (--{field.replace('_', '-')})"
