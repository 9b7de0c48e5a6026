"""Worked solutions, figures and typesetting. Each module is imported only when it is needed."""
