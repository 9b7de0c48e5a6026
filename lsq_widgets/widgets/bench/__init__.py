"""The ResistorBench widget."""
