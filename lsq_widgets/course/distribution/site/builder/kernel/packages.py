"""The packages that are downloaded only when a student's own action needs them."""

# By module: its package in Pyodide, and its name and size for a student.
ON_DEMAND = {
    "matplotlib": ("matplotlib", "Matplotlib (10 MB)"),
    "python_calamine": ("python-calamine", "the spreadsheet reader (1 MB)"),
    "scipy": ("scipy", "SciPy (14 MB)"),
}
