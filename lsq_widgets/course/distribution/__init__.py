"""The ways in which a course reaches students: start, publish, the site and printable pages."""
