"""Simulated clouds of points, each with a chosen r, for guessing."""

from functools import cache

import numpy as np

POINTS = 20
SIDE = 100
# Each cloud's r, and the standard deviation of its y. That of x is always 15, so the fourth cloud
# is the tightest of the first four, and yet far less steep than the first.
_RECIPES = [
    *[(0.7, 18), (-0.9, 14), (0.0, 14), (0.98, 4), (-0.5, 15), (0.3, 16), (0.9, 15), (-0.75, 6)],
    *[(0.5, 18), (-0.2, 12), (-0.99, 16), (0.6, 7), (0.8, 13), (-0.65, 17), (0.15, 8), (-0.4, 14)],
]


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std()


@cache
def clouds() -> list[list[list[float]]]:
    """The same for everyone, so that a class can compare guesses."""
    # NumPy never changes RandomState's stream.
    chance = np.random.RandomState(26)
    made: list[list[list[float]]] = []
    while len(made) < len(_RECIPES):
        r, spread = _RECIPES[len(made)]
        x, noise = map(_standardised, chance.normal(size=(2, POINTS)))
        noise = _standardised(noise - x * np.mean(x * noise))
        y = r * x + np.sqrt(1 - r**2) * noise
        # A cloud with a stray point of its own would be a poor first example.
        if np.abs([x, y]).max() < 2.2:
            made.append(np.round(SIDE / 2 + np.column_stack([15 * x, spread * y]), 1).tolist())
    return made
