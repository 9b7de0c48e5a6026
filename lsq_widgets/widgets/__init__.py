"""What students touch: each widget has a folder, with its JavaScript and CSS in `js/`."""
