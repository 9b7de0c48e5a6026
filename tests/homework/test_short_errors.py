"""What a beginner's slips look like in a real kernel."""

import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

SET_UP = """
from lsq_widgets import fit_line
from lsq_widgets.homework import check, explain_errors
explain_errors()
explain_errors()
fit = fit_line([1, 2, 3], [2, 4, 5])
"""
ADVICE = {
    "ROLL_NUMBER = 24DS007": "between straight quotes",
    "ROLL_NUMBER = DS007": "between straight quotes",
    "ROLL_NUMBER = 007": "between straight quotes",
    "check.roll_number(ROLL_NUMBER)": "between straight quotes",
    "check.choice(choice2)": "There is no choice2 to check yet",
    "choice3 = b  # one letter": "needs quotes",
    "choice3 = “C”": "must be straight",
    "residual = −2": "- to subtract",
    "cost = ₹2.5": "currency signs",
    "total = 30²": "two stars",
    "total = 0.5^2": "two stars",
    "total = 6 * 150 - 30^2": "^ does not raise to a power",
    "total = 1,050": "no commas",
    "total = ...5": "Delete the three dots",
    "total = 5...": "Delete the three dots",
    "total = 5 marks": "a unit after a number",
    "total = 1\n  more = 2": "spaces at the start",
    "total = 2 * ...": "still ...",
    "total = 2.2 + 0.8(7)": "Write * to multiply",
    "total = [1, 2] / 2": "not on a whole list",
    "total = 1 / 0": "divided by zero",
    "total = totl + 1": "Check its spelling",
    "fit_line([1], [2], through_origin=true)": "capital letter",
    "fit.stderr[2]": "counts from 0",
    "fit.rsquared": "the name after the dot",
}
# Each check follows its answer cell. The comments make the cells differ.
CHECK = "check.line([1, 2], [2, 4], a=a, b=b)  # after "
STALE = [
    *("a = 0\nb = 2", CHECK + "a good cell"),
    *("a = 0\nb = 3 / 0", CHECK + "an error", CHECK + "another try"),
    *("a = 0\nb = 2 + 0", CHECK + "mending it"),
    *("a = 0\nb = 3 cm", CHECK + "a cell that Python cannot read"),
    "check.choice('A')  # of another answer",
]


@pytest.fixture(scope="module")
def outputs():
    sources = [SET_UP, *ADVICE, "total = 30**2  # not 30^2", *STALE]
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    # On a busy machine one printed line can arrive in two pieces.
    NotebookClient(
        notebook, kernel_name="python3", allow_errors=True, coalesce_streams=True
    ).execute()
    return {cell.source: cell.outputs for cell in notebook.cells}


@pytest.mark.parametrize(("source", "advice"), ADVICE.items())
def test_a_slip_gets_one_short_message_that_says_what_to_do(outputs, source, advice):
    (output,) = outputs[source]
    lines = output.get("traceback") or output.text.splitlines()
    assert " ".join(lines).count(advice) == 1
    assert len(lines) <= 6 and max(map(len, lines)) <= 80


def test_sound_code_gets_no_remark(outputs):
    assert outputs[SET_UP] == outputs["total = 30**2  # not 30^2"] == []


@pytest.mark.parametrize("source", [source for source in STALE if source.startswith("check")])
def test_a_check_does_not_judge_the_old_value_of_a_cell_that_failed(outputs, source):
    (output,) = outputs[source]
    has_failed = not source.endswith(("a good cell", "mending it", "another answer"))
    assert output.get("evalue", "").startswith("Fix your answer first") == has_failed
    assert (output.output_type == "error") == has_failed
