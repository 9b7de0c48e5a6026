"""`lsq mark`: the pages on which markers read answers and give marks."""
