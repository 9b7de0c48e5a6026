"""Any model f(x, *params) that a student can write as a function."""

import inspect
from collections.abc import Callable
from string import ascii_lowercase
from typing import Any

import numpy as np

from ..data import DataError, Floats, Numbers, Pairs, as_numbers, is_single
from .family import Family, Parameter
from .fit import Fit
from .iteration import Search
from .notation import Form, counted
from .predictors import Predictors, is_table, read_predictors
from .roots import crossing
from .spread import Spread, relative_weights, without_warnings

Model = Callable[[Floats, Floats], Floats]


@without_warnings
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
    x = x if is_single(x) or hasattr(x, "__len__") else list(x)  # a generator is read only once
    if is_table(x):
        at, pairs, layout = read_predictors(x, y, sigma)
    else:
        pairs = Pairs(x, y, sigma)
        at, layout = pairs.x, None
    if len(pairs) < len(names):
        raise DataError(
            f"The model has {len(names)} parameters, which {len(pairs)} points cannot determine. "
            "Add more points, or use a model with fewer parameters."
        )
    model, epsilon = _checked_model(_taking_rows(f, x, layout), at, guesses)
    weights = relative_weights(pairs.sigma, len(pairs))
    search = Search(lambda p: weights * model(p, at), weights * pairs.y, names, epsilon)
    found = search.minimum(guesses)
    params = found.params
    fitted = model(params, at)
    residuals = pairs.y - fitted

    def read_back(y: float) -> tuple[float, float]:
        root = crossing(lambda new: model(params, new) - y, at, y)
        # A step that is small beside the spacing of the data, yet not lost in rounding.
        spacing = np.sort(np.abs(np.unique(at) - root))[1]
        blur = epsilon * max(abs(y) / np.ptp(fitted), abs(root) / np.ptp(at), 1)
        ends = root + np.array([-1, 1]) * spacing * blur ** (1 / 3)
        return root, float(np.diff(model(params, ends))[0] / np.diff(ends)[0])

    title = f.__name__ if getattr(f, "__name__", "").isidentifier() else "f"

    def write(values: list[str]) -> str:
        settings = (f"{name} = {value}" for name, value in zip(names, values, strict=True))
        return f"{title}(x) with {', '.join(settings)}"

    return Fit(
        family=Family(
            "model",
            "model",
            f"{title}(x; {', '.join(names)})",
            [Parameter(name, y_power=0) for name in names],
        ),
        params=tuple(params.tolist()),
        x=at,
        y=pairs.y,
        sigma=pairs.sigma,
        fitted=fitted,
        residuals=residuals,
        _predictors=layout,
        _spread=Spread(
            found.steps,
            lambda new: found.shares(lambda trial: model(trial, new)),
            residuals,
            pairs.sigma,
        ),
        _read_back=read_back,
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
            f"The model takes {signature}, but start holds {counted(count, 'value')}. Write "
            "the model with x first, and give one starting value for each parameter after x."
        ) from None
    if len(arguments) == count + 1 and not any(isinstance(v, tuple) for v in arguments.values()):
        return tuple(arguments)[1:]
    return tuple(ascii_lowercase[k] if count <= 23 else f"p{k + 1}" for k in range(count))


def _taking_rows(f: Callable[..., Any], x: Any, layout: Predictors | None) -> Callable[..., Any]:
    """`f`, which was written for a table laid out as `x` is, for a row for each point."""
    if layout and layout.listed_by_column:
        return lambda rows, *params: f(rows.T, *params)
    if not (layout and layout.headings):
        return f

    def call(rows: Floats, *params: float) -> Any:
        try:
            return f(rows, *params)
        except (IndexError, AttributeError):  # it asks for its columns by name
            return f(type(x)(dict(zip(layout.headings, rows.T, strict=True))), *params)

    return call


def _checked_model(f: Callable[..., Any], x: Floats, start: Floats) -> tuple[Model, float]:
    """`f` as a function of arrays, giving NaN wherever it has no real value; and its precision."""
    call, count, epsilon = f, len(x), float(np.finfo(float).eps)

    def one_at_a_time(at: Floats, *params: float) -> list[Any]:
        return [f(each, *params) for each in at]

    try:
        f(x.copy(), *start)
    except (TypeError, ValueError):  # written with math.exp or an if
        call = one_at_a_time
    except ArithmeticError:
        pass

    def model(params: Floats, at: Floats) -> Floats:
        nonlocal epsilon
        try:
            values = np.ma.filled(call(at.copy(), *params), np.nan)
        except (ArithmeticError, ValueError):
            values = np.array(np.nan)
        if values.dtype.kind in "fc":
            epsilon = max(epsilon, float(np.finfo(values.dtype).eps))
        if values.dtype.kind == "c":
            values = np.where(values.imag == 0, values.real, np.nan)
        if values.ndim:
            return values.astype(float)
        if values.item() is None:
            raise DataError("The model gives back nothing. End the function with a return line.")
        return np.full(len(at), values, float)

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
    return model, epsilon
