import pytest

from tests.course.scratch import write_course


@pytest.fixture
def tiny_course(tmp_path, monkeypatch):
    """A tiny course, as the working folder."""
    course = write_course(tmp_path / "course")
    monkeypatch.chdir(course)
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter-data"))
    return course
