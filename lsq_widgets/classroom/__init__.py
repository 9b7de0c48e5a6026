"""`lsq teach`: the projector view, and the answers of the class."""
