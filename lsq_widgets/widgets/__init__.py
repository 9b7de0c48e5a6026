"""What students touch: each widget is a Python class with an ES module in `js/`."""
