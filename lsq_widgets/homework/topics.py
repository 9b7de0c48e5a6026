"""What the library can send a student to read about. The course says where it teaches each."""

import json
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

# The course writes this file at the top of what students get: {topic: lesson and section}.
TOPICS_FILE = "topics.json"


class Topic(StrEnum):
    RESIDUALS = "residuals"
    SLOPE_AND_INTERCEPT = "slope and intercept"
    LINE_FORMULAS = "line formulas"
    TABLE_OF_SUMS = "table of sums"
    PREDICTION = "prediction"
    ROUNDING = "rounding"
    NO_INTERCEPT = "no intercept"
    POLYNOMIALS = "polynomials"
    LOGARITHMS = "fitting by logarithms"
    WEIGHTS = "weights"
    GOODNESS_OF_FIT = "goodness of fit"
    INTERVALS = "intervals"
    CALIBRATION = "calibration"
    PEARSON = "pearson's r"
    SPEARMAN = "spearman's rho"
    TIED_RANKS = "tied ranks"


def cite(topic: str) -> str:
    """Where the student's course teaches `topic`, or "". What is no topic is cited as written."""
    return str(_lessons().get(topic, "" if topic in list(Topic) else topic))


def _lessons() -> dict[str, object]:
    # A notebook runs in its own folder. A hint must come even if the file is damaged.
    with suppress(OSError, ValueError, TypeError):
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (path := folder / TOPICS_FILE).is_file():
                return dict(json.loads(path.read_bytes()))
    return {}
