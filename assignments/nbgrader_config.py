"""nbgrader's settings for this course. Run nbgrader in the folder that holds this file."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "least-squares"

# Answer cells name their blanks (a = ...), so an untouched one runs without an error.
c.ClearSolutions.code_stub = {"python": "# Replace each ... above, then run this cell."}

# A rubric is a mark scheme in a read-only cell: release strips it, and autograding puts it back
# under the student's answer, where Formgrader shows it.
c.ClearMarkScheme.enforce_metadata = False

# By default, nbgrader's own feedback would show students the hidden tests and the rubrics.
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
