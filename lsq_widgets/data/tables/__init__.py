"""Reading a table from text, a file or a paste."""
