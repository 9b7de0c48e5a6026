"""The HandIn widget."""
