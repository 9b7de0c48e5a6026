"""The Practice widget."""
