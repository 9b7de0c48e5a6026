"""What the library can send a student to read about. The course says where it teaches each."""

import json
from contextlib import suppress
from pathlib import Path

# The course writes this file at the top of what students get: {topic: lesson and section}.
TOPICS_FILE = "topics.json"

TOPICS = {
    "what a residual is",
    "residuals",
    "slope and intercept",
    "line formulas",
    "table of sums",
    "prediction",
    "rounding",
    "no intercept",
    "polynomials",
    "fitting by logarithms",
    "weights",
    "goodness of fit",
    "intervals",
    "calibration",
    "pearson's r",
    "spearman's rho",
    "rank differences",
    "tied ranks",
}


def cite(topic: str) -> str:
    """Where the student's course teaches `topic`, or "". What is no topic is cited as written."""
    return str(_lessons().get(topic, "" if topic in TOPICS else topic))


def _lessons() -> dict[str, object]:
    # A notebook runs in its own folder. A hint must come even if the file is damaged.
    with suppress(OSError, ValueError, TypeError):
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (path := folder / TOPICS_FILE).is_file():
                return dict(json.loads(path.read_bytes()))
    return {}
