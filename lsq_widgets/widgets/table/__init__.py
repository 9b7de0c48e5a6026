"""The DataTable widget."""
