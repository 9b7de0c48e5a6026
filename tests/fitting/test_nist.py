import pytest

from tests.fitting.nist import ABSENT, STDERR_DIGITS, correct_digits, runs

RUNS = [pytest.param(run, id=run.name) for run in runs()]


@pytest.mark.parametrize("run", RUNS or [pytest.param(None, marks=pytest.mark.skip(reason=ABSENT))])
def test_certified_values(run):
    fit = run.fit()
    assert correct_digits(fit.params, run.spec["params"]) >= run.digits_needed
    if not run.residuals_are_rounding:
        assert correct_digits(fit.stderr, run.spec["stderr"]) >= STDERR_DIGITS
        assert correct_digits([fit.sse], [run.spec["rss"]]) >= run.digits_needed
