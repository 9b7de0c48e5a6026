"""`lsq init` and `lsq update`: give a course this release's files."""
