"""The Quiz widget."""
