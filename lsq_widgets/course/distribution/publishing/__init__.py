"""`lsq publish`: the student edition, a folder that is safe to make public."""
