"""Any model f(x, *params) that a student can write as a function."""

import inspect
from collections.abc import Callable
from string import ascii_lowercase
from typing import Any

import numpy as np

from ..data import DataError, Pairs
from ..data.pairs import Floats, Numbers, as_numbers, is_single, read_only
from .fit import Fit, error_unit, relative_weights
from .iteration import minimise
from .notation import Form

Model = Callable[[Floats, Floats], Floats]


def fit_model(
    f: Callable[..., Any],
    x: Numbers,
    y: Numbers,
    start: Numbers | float,
    *,
    sigma: Numbers | float | None = None,
) -> Fit:
    """Fit ŷ = f(x, a, b, …) by least squares, going downhill from the guesses in `start`.

    It finds the minimum that the guesses lead to, which need not be the lowest of all. With
    several predictors, x is a table of them, and `f` receives that table.
    """
    guesses = as_numbers([start] if is_single(start) else start, "start")  # type: ignore[arg-type]
    names = _parameter_names(f, len(guesses))
    at, pairs = _predictors(x, y, sigma)
    if len(pairs) < len(names):
        raise DataError(
            f"The model has {len(names)} parameters, which {len(pairs)} points cannot determine. "
            "Add more points, or use a model with fewer parameters."
        )
    with np.errstate(all="ignore"):
        model = _checked_model(f, at, guesses, len(pairs))
        weights = relative_weights(pairs.sigma, len(pairs))
        params, spreads = minimise(
            lambda trial: weights * model(trial, at), weights * pairs.y, guesses, names
        )
        fitted = model(params, at)
    residuals = pairs.y - fitted
    unit = error_unit(weights * residuals, pairs.sigma, len(names))
    title = f.__name__ if getattr(f, "__name__", "").isidentifier() else "f"

    def write(values: list[str]) -> str:
        settings = (f"{name} = {value}" for name, value in zip(names, values, strict=True))
        return f"{title}(x) with {', '.join(settings)}"

    return Fit(
        model="model",
        names=names,
        params=tuple(params.tolist()),
        stderr=tuple((unit * spreads).tolist()),
        x=at,
        y=pairs.y,
        sigma=pairs.sigma,
        fitted=fitted,
        residuals=residuals,
        _curve=lambda new: model(params, new),
        _forms=[Form(params.tolist(), write, model)],
    )


def _parameter_names(f: Callable[..., Any], count: int) -> tuple[str, ...]:
    if not callable(f):
        raise DataError(
            "The first argument must be the model, a function such as lambda x, a, b: a + b * x."
        )
    if count == 0:
        raise DataError("start is empty. Give a first guess for each parameter, such as [1, 1].")
    signature = inspect.signature(f)
    try:
        arguments = signature.bind(*range(count + 1)).arguments
    except TypeError:
        raise DataError(
            f"The model takes {signature}, but start holds {count} "
            f"value{'s' * (count > 1)}. Write the model with x first, and give one starting "
            "value for each parameter after x."
        ) from None
    if len(arguments) == count + 1 and not any(isinstance(v, tuple) for v in arguments.values()):
        return tuple(arguments)[1:]
    return tuple(ascii_lowercase[k] if count <= 23 else f"p{k + 1}" for k in range(count))


def _predictors(x: Any, y: Numbers, sigma: Numbers | float | None) -> tuple[Floats, Pairs]:
    """x as the model will receive it, and the checked data."""
    x = x if is_single(x) or hasattr(x, "__len__") else list(x)
    table = np.asarray(x, dtype=object)
    if table.ndim != 2 or 1 in table.shape:
        pairs = Pairs(x, y, sigma)
        return pairs.x, pairs
    ys = as_numbers(y, "y")
    for column in table if table.shape[1] == len(ys) else table.T:
        pairs = Pairs(column, ys, sigma)
    return read_only(table.astype(float)), pairs


def _checked_model(f: Callable[..., Any], x: Floats, start: Floats, count: int) -> Model:
    """`f` as a function of arrays, giving NaN wherever it has no real value."""
    call = f
    try:
        f(x.copy(), *start)
    except (TypeError, ValueError):  # written for one x at a time, with math.exp or an if
        call = np.vectorize(f)
    except ArithmeticError:
        pass

    def model(params: Floats, at: Floats) -> Floats:
        try:
            values = np.asarray(call(at.copy(), *params))
        except (ArithmeticError, ValueError):
            values = np.array(np.nan)
        if values.dtype.kind == "c":
            values = np.where(values.imag == 0, values.real, np.nan)
        if values.ndim == 0 and values.item() is None:
            raise DataError("The model gives back nothing. End the function with a return line.")
        if values.ndim == 0:
            return np.full(len(at) if at.ndim == 1 else count, values, float)
        return values.astype(float)

    try:
        first = model(start, x)
    except TypeError as error:
        if "xor" in str(error) or "^" in str(error):
            raise DataError("The model uses ^ for a power. In Python, x² is x**2.") from None
        raise
    if first.shape != (count,):
        raise DataError(f"The model must give one number for each of the {count} points.")
    for index in np.flatnonzero(~np.isfinite(first))[:1]:
        raise DataError(
            f"With these starting values, the model has no finite value in row {index + 1}. Look "
            "for a division by zero, a huge power or the logarithm or root of a negative number, "
            "and try other starting values."
        )
    return model
