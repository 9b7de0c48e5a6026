"""The IntervalBench widget."""
