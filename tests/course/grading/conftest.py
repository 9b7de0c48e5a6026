import pytest

from lsq_widgets.course.grading import grade
from lsq_widgets.course.grading.sandbox import available_protections
from tests.course.grading.classes import Classroom


@pytest.fixture(scope="module", autouse=True)
def best_protection():
    """The made-up notebooks are harmless, so the tests also run where there is no sandbox."""
    with pytest.MonkeyPatch.context() as patch:
        if not available_protections():
            patch.setattr(grade, "choose_protection", lambda wanted: "none")
        yield


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)
