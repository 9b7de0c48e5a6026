"""Nonlinear least squares: SciPy goes downhill, and we check that it really reached a minimum."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..data import DataError
from ..data.pairs import Floats
from .fit import length

Curve = Callable[[Floats], Floats]

_EPSILON = float(np.finfo(float).eps)
_MOST_STEPS = 3000
_POLISHING_STEPS = 30
_MOST_SADDLES = 5


class _Undetermined(DataError):
    pass


def minimise(
    curve: Curve, target: Floats, start: Floats, names: Sequence[str]
) -> tuple[Floats, Floats]:
    """The parameters that bring `curve` closest to `target`, and their errors for unit noise."""
    for _ in range(_MOST_SADDLES):
        params, steps = _level_point(curve, target, start, names)
        lower = _lower_nearby(curve, target, params, steps)
        if lower is None:
            return params, np.array([length(row) for row in steps])
        start = lower
    raise _not_converged()


def _level_point(
    curve: Curve, target: Floats, start: Floats, names: Sequence[str]
) -> tuple[Floats, Floats]:
    """Where S has no slope, and steps from there that each move the curve by one unit."""
    reasons = []
    for stop, came_to_rest in _descents(curve, target, start):
        try:
            return _polished(curve, target, stop, names)
        except DataError as failure:
            if came_to_rest and isinstance(failure, _Undetermined):
                reasons.append(failure)
    raise DataError(str(reasons[0] if reasons else _not_converged()))


def _lower_nearby(curve: Curve, target: Floats, params: Floats, steps: Floats) -> Floats | None:
    """A way down from a saddle, such as a peak guessed exactly midway between two real ones."""
    misfit = length(target - curve(params))
    clearly_lower = misfit * (1 - 1e-9) - 1e3 * _EPSILON * length(target)
    for step in [*steps.T, *np.diag([length(row) for row in steps])]:
        for trial in (params + step * misfit / 100, params - step * misfit / 100):
            if length(target - curve(trial)) < clearly_lower:
                return trial
    return None


def _descents(curve: Curve, target: Floats, start: Floats) -> Iterator[tuple[Floats, bool]]:
    """Where the search stops and whether by itself, under three ways to weigh the parameters."""
    from scipy.optimize import least_squares

    if not _jacobian(curve, start, 1e-9)[0].any():  # on a plateau, SciPy would use every step
        yield start, True
        return
    unit = length(target) or 1.0
    sizes = np.where(start == 0, 1, np.abs(start))
    for scale, x_scale in ((sizes, 1.0), (np.ones(len(start)), 1.0), (sizes, "jac")):
        try:
            result = least_squares(
                lambda p, scale=scale: (curve(p * scale) - target) / unit,
                start / scale,
                lambda p, scale=scale: _jacobian(curve, p * scale, 1e-9)[0] * scale / unit,
                x_scale=x_scale,
                ftol=1e-15,
                xtol=1e-15,
                gtol=None,
                max_nfev=_MOST_STEPS,
            )
        except (ValueError, np.linalg.LinAlgError):  # the search ran into infinite values
            continue
        yield result.x * scale, result.success


def _polished(
    curve: Curve, target: Floats, params: Floats, names: Sequence[str]
) -> tuple[Floats, Floats]:
    """Take Gauss–Newton steps while they shrink, then insist that nothing is left to gain.

    S is flat at its minimum, so a search that compares values of S finds only half the figures.
    """
    best = None
    for _ in range(_POLISHING_STEPS):
        residuals = target - curve(params)
        jacobian, error = _jacobian(curve, params, 1e-14)
        rounding = 20 * _EPSILON * length(np.abs(target) + np.abs(jacobian) @ np.abs(params))
        if best and not length(residuals) <= best[1] * (1 + 1e-9) + best[2]:
            break
        basis, inverse = _factorised(jacobian, error, names)
        gain = length(basis.T @ residuals)
        if best and gain >= best[0]:
            break
        best = gain, length(residuals), rounding, params, inverse
        params = params + inverse @ (basis.T @ residuals)
    assert best
    gain, misfit, rounding, params, inverse = best
    if not gain <= 1e-6 * misfit + rounding:
        raise _not_converged()
    return params, inverse


def _factorised(jacobian: Floats, errors: Floats, names: Sequence[str]) -> tuple[Floats, Floats]:
    """An orthonormal basis for the changes that the model can make, and the steps to each."""
    sizes = np.array([length(column) for column in jacobian.T])
    idle = [name for name, error in zip(names, errors, strict=True) if not error < 1e-4]
    if idle:
        raise _Undetermined(
            f"The data cannot determine {' and '.join(idle)}: where the search stopped, a small "
            f"change in {'it' if len(idle) == 1 else 'them'} does nothing to the curve. Check "
            "that the model uses every parameter, and try starting values whose curve passes "
            "near the points."
        )
    basis, strengths, directions = np.linalg.svd(jacobian / sizes, full_matrices=False)
    if strengths[-1] < 100 * (np.abs(directions[-1]) @ errors + _EPSILON):
        tied = [name for name, part in zip(names, directions[-1], strict=True) if abs(part) > 0.01]
        raise _Undetermined(
            f"The data cannot determine {' and '.join(tied)} separately: a change in one can be "
            "undone by a change in another. Try a model with fewer parameters, points over a "
            "wider range of x, or other starting values."
        )
    return basis, directions.T / strengths / sizes[:, None]


def _not_converged() -> DataError:
    return DataError(
        "The fit did not converge: the search found no minimum of S. Plot the model with your "
        "starting values, and change them until the curve passes near the points. If none do, "
        "the model may not suit these data."
    )


def _jacobian(curve: Curve, params: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """∂curve/∂parameter in each column, and the relative error of each column."""
    middle = curve(params)
    found = [_derivative(curve, params, k, middle, tolerance) for k in range(len(params))]
    columns, errors = zip(*found, strict=True)
    return np.column_stack(columns), np.array(errors)


def _derivative(
    curve: Curve, params: Floats, k: int, middle: Floats, tolerance: float
) -> tuple[Floats, float]:
    """A central difference, with its step tuned to balance rounding against curvature.

    No fixed step suits a parameter near zero, a tiny rate and the position of a peak in Unix time.
    """
    best, least_error = np.zeros(len(middle)), math.inf
    step, too_small, too_large = 6e-6 * (abs(params[k]) or 1), 0.0, math.inf
    for _ in range(20):
        above, below = params.copy(), params.copy()
        above[k] += step
        below[k] -= above[k] - params[k]
        upper, lower = curve(above), curve(below)
        change, bend = length(upper - lower), length(upper + lower - 2 * middle)
        noise = _EPSILON * max(length(upper), length(lower), length(middle))
        if not math.isfinite(change + bend) or bend > max(change, 100 * noise):
            factor = 1e-3
        elif change <= 10 * noise:
            factor = 1e4
        else:
            rounding, curvature = noise / change, (bend / change) ** 2
            if rounding + curvature < least_error:
                best, least_error = (upper - lower) / (above[k] - below[k]), rounding + curvature
            factor = min((rounding / (curvature or 1e-300)) ** (1 / 3), 1e3)
            if least_error < tolerance or 0.3 < factor < 3:
                break
        too_small, too_large = (step, too_large) if factor > 1 else (too_small, step)
        if too_large < 3 * too_small:
            break
        step *= factor
        if not too_small < step < too_large:
            step = math.sqrt(too_small) * math.sqrt(too_large)
    return best, least_error
