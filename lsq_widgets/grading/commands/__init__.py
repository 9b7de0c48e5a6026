"""A short function for each grading command, which calls the other rooms in order."""
