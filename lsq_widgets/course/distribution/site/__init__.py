"""`lsq site`: the student edition as a static site, whose Python runs in the browser."""
