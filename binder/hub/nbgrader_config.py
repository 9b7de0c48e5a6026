"""nbgrader's exchange, for everyone on the Hub. `install` copies this into its environment."""

import sys
from pathlib import Path

c = get_config()  # noqa: F821

c.Exchange.root = str(Path(sys.prefix).parent / "exchange")
c.CourseDirectory.course_id = "least-squares"
# Homework is fetched to a folder beside notebooks/, so that its links to the lectures work.
c.Exchange.assignment_dir = str(Path.home() / "least-squares")
