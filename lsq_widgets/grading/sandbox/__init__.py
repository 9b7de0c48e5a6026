"""Cells in, outputs and values out, confined. It knows nothing of marks."""
