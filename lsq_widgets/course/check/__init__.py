"""`lsq check`: meet the course as a student and the grader will, and report every fault."""
