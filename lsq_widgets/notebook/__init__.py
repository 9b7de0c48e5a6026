"""Read a notebook without running it. Hand in and the grader share this, and so agree."""
