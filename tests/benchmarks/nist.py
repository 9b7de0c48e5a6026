"""Correct digits on NIST's data sets, beside NumPy and SciPy at their defaults, as Markdown.

LSQ_REFERENCE=FOLDER python -m tests.benchmarks.nist
"""

import sys
import warnings

import numpy as np
from scipy.optimize import curve_fit

from lsq_widgets import DataError
from tests.fitting.nist import ABSENT, STDERR_DIGITS, correct_digits, runs


def rival_digits(run):
    if run.start:
        try:
            params, _ = curve_fit(run.model, run.x, run.y, run.start)
        except RuntimeError:
            return 0.0
    elif run.spec["intercept"]:
        params = np.polyfit(run.x, run.y, run.spec["degree"])[::-1]
    else:
        params, *_ = np.linalg.lstsq(run.x[:, None], run.y)
    return correct_digits(params, run.spec["params"])


def our_digits(run):
    """Of the parameters, and of their standard errors unless those measure only rounding."""
    try:
        fit = run.fit()
    except DataError:
        return 0.0, 0.0
    stderr = None if run.residuals_are_rounding else correct_digits(fit.stderr, run.spec["stderr"])
    return correct_digits(fit.params, run.spec["params"]), stderr


def report(chosen, rival):
    """Print one table, and return whether every target in it was met."""
    print(f"| Data set | `lsq_widgets` | `{rival}` | Our standard errors |\n|---|--:|--:|--:|")
    ours_met = theirs_met = 0
    errors_met = True
    for run in chosen:
        (ours, stderr), theirs = our_digits(run), rival_digits(run)
        shown = "mere rounding" if stderr is None else f"{stderr:.1f}"
        print(f"| {run.name} | {ours:.1f} | {theirs:.1f} | {shown} |")
        ours_met += ours >= run.digits_needed
        theirs_met += theirs >= run.digits_needed
        errors_met &= stderr is None or stderr >= STDERR_DIGITS
    count, needed = len(chosen), chosen[0].digits_needed
    print(f"| **{needed} digits or more** | {ours_met} of {count} | {theirs_met} of {count} | |\n")
    return ours_met == count and errors_met


def main():
    every = runs()
    if not every:
        sys.exit(ABSENT)
    warnings.simplefilter("ignore")
    print("Correct digits in the worst parameter; 0.0 is also a fit that failed.\n")
    groups = {
        "numpy.polyfit": [run for run in every if not run.start],
        "scipy.optimize.curve_fit": [run for run in every if run.start],
    }
    met = [report(chosen, rival) for rival, chosen in groups.items() if chosen]
    sys.exit(0 if all(met) else "A target was missed.")


if __name__ == "__main__":
    main()
