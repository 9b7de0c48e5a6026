"""Makes a static site of a student edition.

The edition carries a copy, for GitHub Pages to build with. So it imports only what students have.
"""

Files = dict[str, bytes]  # contents by relative path, written with "/"

# In the edition: its title, its lessons' and homework's titles by path, and the course's files.
OUTLINE = ".github/outline.json"


class SiteError(Exception):
    """Something for the instructor to mend, said in words that they can act on."""


def page_name(lesson: str) -> str:
    """Where the edition and the site have the lesson's page."""
    return f"offline/{lesson.removeprefix('notebooks/').removesuffix('.ipynb')}.html"
