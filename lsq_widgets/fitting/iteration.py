"""Nonlinear least squares: SciPy goes downhill, and we check that it really reached a minimum."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..data import DataError, Floats
from .spread import length

Curve = Callable[[Floats], Floats]

_MOST_STEPS = 3000
_POLISHING_STEPS = 30
_MOST_SADDLES = 5
_NOT_CONVERGED = (
    "The fit did not converge: the search found no minimum of S. Plot the model with your "
    "starting values, and change them until the curve passes near the points. If none do, "
    "the model may not suit these data."
)


class Minimum(NamedTuple):
    params: Floats
    steps: Floats  # in each column, a change of the parameters that moves the curve by one unit
    nudges: Floats  # the change in each parameter that shows its derivative best

    def shares(self, curve: Curve) -> Floats:
        """What each of `steps` does to `curve`, which may be the model at other x."""
        changes = [
            (curve(self.params + nudge) - curve(self.params - nudge)) / (2 * nudge.sum())
            for nudge in np.diag(self.nudges)
        ]
        return np.column_stack(changes) @ self.steps


@dataclass(frozen=True)
class Search:
    """For the parameters that bring `curve`, which rounds to `epsilon`, closest to `target`."""

    curve: Curve
    target: Floats
    names: Sequence[str]
    epsilon: float

    def minimum(self, start: Floats) -> Minimum:
        for _ in range(_MOST_SADDLES):
            level = self._level_point(start)
            lower = self._lower_nearby(level.params, level.steps)
            if lower is None:
                return level
            start = lower
        raise DataError(_NOT_CONVERGED)

    def _level_point(self, start: Floats) -> Minimum:
        """Where S has no slope."""
        reasons = []
        for stop, came_to_rest in self._descents(start):
            try:
                if level := self._polished(stop):
                    return level
            except DataError as failure:  # the data cannot determine a parameter
                if came_to_rest:
                    reasons.append(str(failure))
        raise DataError(reasons[0] if reasons else _NOT_CONVERGED)

    def _lower_nearby(self, params: Floats, steps: Floats) -> Floats | None:
        """A way down from a saddle, such as a peak guessed exactly midway between two real ones."""
        misfit = length(self.target - self.curve(params))
        clearly_lower = misfit * (1 - 1e-9) - 1e3 * self.epsilon * length(self.target)
        for step in [*steps.T, *np.diag([length(row) for row in steps])]:
            for trial in (params + step * misfit / 100, params - step * misfit / 100):
                if length(self.target - self.curve(trial)) < clearly_lower:
                    return trial
        return None

    def _descents(self, start: Floats) -> Iterator[tuple[Floats, bool]]:
        """Where the search stops and whether by itself, under three ways to weigh parameters."""
        from scipy.optimize import least_squares

        if not self._jacobian(start)[0].any():  # on a plateau, SciPy would use every step
            yield start, True
            return
        unit = length(self.target) or 1.0
        sizes = np.where(start == 0, 1, np.abs(start))
        for scale, x_scale in ((sizes, 1.0), (np.ones(len(start)), 1.0), (sizes, "jac")):
            try:
                result = least_squares(
                    lambda p, scale=scale: (self.curve(p * scale) - self.target) / unit,
                    start / scale,
                    lambda p, scale=scale: self._jacobian(p * scale)[0] * scale / unit,
                    x_scale=x_scale,
                    ftol=1e-15,
                    xtol=1e-15,
                    gtol=None,
                    max_nfev=_MOST_STEPS,
                )
            except (ValueError, np.linalg.LinAlgError):  # the search ran into infinite values
                continue
            yield result.x * scale, result.success

    def _polished(self, params: Floats) -> Minimum | None:
        """Take Gauss–Newton steps while they shrink. None if something is still left to gain.

        S is flat at its minimum, so a search that compares values of S finds half the figures.
        """
        best, jacobian = None, self._jacobian(params)[0]
        for _ in range(_POLISHING_STEPS):
            residuals = self.target - self.curve(params)
            # In a + bx on timestamps, the rounding is that of the two huge terms that cancel.
            terms = np.abs(jacobian) @ np.abs(params)
            cancelled = length(terms) if length(terms) > 1000 * length(self.target) else 0
            jacobian, errors, nudges = self._jacobian(params, 1e-14, cancelled)
            rounding = 20 * self.epsilon * length(np.abs(self.target) + terms)
            if best and not length(residuals) <= best[1] * (1 + 1e-9) + best[2]:
                break
            basis, inverse = self._factorised(jacobian, errors)
            gain = length(basis.T @ residuals)
            if best and gain >= best[0]:
                break
            best = gain, length(residuals), rounding, Minimum(params, inverse, nudges)
            params = params + inverse @ (basis.T @ residuals)
        assert best
        gain, misfit, rounding, level = best
        return level if gain <= max(1e-6, math.sqrt(self.epsilon)) * misfit + rounding else None

    def _factorised(self, jacobian: Floats, errors: Floats) -> tuple[Floats, Floats]:
        """An orthonormal basis for the changes that the model can make, and the steps to each."""
        sizes = np.array([length(column) for column in jacobian.T])
        limit = max(1e-4, 30 * math.sqrt(self.epsilon))
        idle = [name for name, error in zip(self.names, errors, strict=True) if not error < limit]
        if idle:
            raise DataError(
                f"The data cannot determine {' and '.join(idle)}: where the search stopped, a "
                f"small change in {'it' if len(idle) == 1 else 'them'} does nothing to the curve. "
                "Check that the model uses every parameter, and try starting values whose curve "
                "passes near the points."
            )
        basis, strengths, directions = np.linalg.svd(jacobian / sizes, full_matrices=False)
        weakest = np.abs(directions[-1])
        if strengths[-1] < 100 * (weakest @ errors + self.epsilon):
            tied = [name for name, part in zip(self.names, weakest, strict=True) if part > 0.01]
            raise DataError(
                f"The data cannot determine {' and '.join(tied)} separately: a change in one can "
                "be undone by a change in another. Try a model with fewer parameters, points over "
                "a wider range of x, x measured from the first reading, or other starting values."
            )
        return basis, directions.T / strengths / sizes[:, None]

    def _jacobian(
        self, params: Floats, tolerance: float = 1e-9, cancelled: float = 0
    ) -> tuple[Floats, Floats, Floats]:
        """∂curve/∂parameter in each column, its relative error, and the nudge that found it."""
        middle = self.curve(params)
        found = [
            self._derivative(params, k, middle, tolerance, cancelled) for k in range(len(params))
        ]
        columns, errors, nudges = zip(*found, strict=True)
        return np.column_stack(columns), np.array(errors), np.array(nudges)

    def _derivative(
        self, params: Floats, k: int, middle: Floats, tolerance: float, cancelled: float
    ) -> tuple[Floats, float, float]:
        """A central difference, with its step tuned to balance rounding against curvature.

        No fixed step suits a parameter near zero, a tiny rate and a peak's place in Unix time.
        """
        best = np.zeros(len(middle)), math.inf, math.nan
        step, too_small, too_large = 6e-6 * (abs(params[k]) or 1), 0.0, math.inf
        for _ in range(20):
            above, below = params.copy(), params.copy()
            above[k] += step
            below[k] -= above[k] - params[k]
            upper, lower = self.curve(above), self.curve(below)
            change, bend = length(upper - lower), length(upper + lower - 2 * middle)
            noise = self.epsilon * max(length(upper), length(lower), length(middle), cancelled)
            if not math.isfinite(change + bend) or bend > max(change, 100 * noise):
                factor = 1e-3
            elif change <= 10 * noise:
                factor = 1e4
            else:
                rounding, curvature = noise / change, (bend / change) ** 2
                if rounding + curvature < best[1]:
                    nudge = above[k] - params[k]
                    best = (upper - lower) / (above[k] - below[k]), rounding + curvature, nudge
                factor = min((rounding / (curvature or 1e-300)) ** (1 / 3), 1e3)
                if best[1] < tolerance or 0.3 < factor < 3:
                    break
            too_small, too_large = (step, too_large) if factor > 1 else (too_small, step)
            if too_large < 3 * too_small:
                break
            step *= factor
            if not too_small < step < too_large:
                step = math.sqrt(too_small) * math.sqrt(too_large)
        return best
