"""The activities of a lesson: those that its tags declare, and those that its widgets imply."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape

import numpy as np
from nbformat import NotebookNode

from ..data import DataError, Pairs
from ..data.numerals import parse_number
from ..display.typeset import typeset
from ..fitting import fit_line, format_number, pearson
from ..widgets.core.plots import data_plot, mark, plot
from ..widgets.core.widget import Json
from ..widgets.reopening import STATE
from .activities import Activity, Guess, Interval, Line, Vote

MOST_CLOUDS = 4


def activities_of(cell: NotebookNode) -> Iterator[Activity]:
    """Its outputs must have their widgets' states, as for the lesson page."""
    tags = dict(
        tag.lower().replace(" ", "").partition("=")[::2] for tag in cell.metadata.get("tags", [])
    )
    # Neither the author's comments nor a folded answer in the same cell may reach the phones.
    prompt, _, folded = re.sub(r"(?s)<!--.*?-->", "", cell.source).partition("<details")
    answer = typeset(re.sub(r"(?s)^.*?>(.*</summary>)?|</details>", "", folded))
    if cell.cell_type == "code" and tags.keys() & {"vote", "guess"}:
        raise DataError("The tags vote and guess belong on the text cell that asks the question.")
    if "vote" in tags:
        question, *options = map(str.strip, re.split(r"(?m)^(?:[-*+]|\d+[.)]) ", prompt))
        rights = {"": None} | {str(n + 1): n for n in range(len(options))}
        if len(options) < 2 or tags["vote"] not in rights:
            raise DataError(
                "Write the tag as vote, or as vote=2 if the second option is right. Use a number, "
                "not a letter. The cell must end with a list of two or more options."
            )
        right = rights[tags["vote"]]
        if right is not None:
            answer = answer or typeset(f"Answer: {options[right]}")
        yield Vote(typeset(question), options, answer, right)
    if "guess" in tags:
        solution = f"The true value is {escape(tags['guess'])}. {answer}"
        yield Guess(typeset(prompt), ["Guess"], solution, parse_number(tags["guess"] or "guess="))
    for output in cell.get("outputs", []):
        if STATE in output and "no-activity" not in tags:
            # Data that have no best line, or no r, leave nothing to ask.
            with suppress(DataError):
                yield from _implied(output[STATE])


def _implied(state: Json) -> Iterator[Activity]:
    setup = json.loads(state["setup"])
    options, initial = setup["options"], setup["initial"]
    match setup["folder"]:
        case "explorer" if {"guess", "fit"} <= set(options["show"]):
            x, y = np.transpose(initial["points"])
            pairs = Pairs(x, y, None, options["xLabel"], options["yLabel"])
            fit = fit_line(pairs)
            # Phones get the same widget, without Fit Line and without points that move.
            options["show"] = ["guess", "squares"]
            yield Line(
                "Drag the line on your phone. Make S as small as you can.",
                ["Intercept, a", "Slope, b"],
                f"Fit Line finds {fit.equation}, with S = {format_number(fit.sse)}.",
                pairs,
                data_plot(pairs, [], []) | {"widget": state | {"setup": json.dumps(setup)}},
            )
        case "correlation" if "guess" in options["show"]:
            for cloud in map(np.transpose, initial["clouds"][:MOST_CLOUDS]):
                dots = plot(options["axes"], [mark("dots", "points", *cloud)])
                r = round(pearson(*cloud).r, 2)
                solution = f"r = {format_number(r)}"
                yield Guess("Guess r for these points.", ["r"], solution, r, dots, limit=1)
        case "quiz":
            for question in options["questions"]:
                texts = [option["source"] for option in question["options"]]
                right = texts.index(question["wording"][0])
                yield Vote(question["text"], texts, question["options"][right]["reason"], right)
        case "table":
            names = [initial["headers"][0] or "x", initial["headers"][1] or "y"]
            yield Activity(escape(f"Give one pair of your own: {' and '.join(names)}."), names)
        case "intervals":
            question = (
                "Run the experiment once. Your own readings give you an interval for the slope: "
                "± 2 standard errors."
            )
            yield Interval(question, ["From", "To"], truth=initial["readings"])
