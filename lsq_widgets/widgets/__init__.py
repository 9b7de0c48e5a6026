"""What students touch: each widget is a Python class with a folder in `js/`."""
