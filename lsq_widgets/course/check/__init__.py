"""`lsq check`: meet the course as a student and the grader will, and report every fault."""

from lsq_widgets.course.check.course import Report, check_course

__all__ = ["Report", "check_course"]
