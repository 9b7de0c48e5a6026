"""The CorrelationExplorer widget."""
