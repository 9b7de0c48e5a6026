import pytest

from tests.grading.classes import Classroom


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)
