"""The fit's χ², placed on the distribution that it would follow in repeats of the experiment."""

import math

import numpy as np

from ...fitting import Fit, chi_squared_verdict, format_number, p_text
from ...fitting.notation import counted
from ..core.plots import axis, mark, plot
from ..core.widget import Json


def _density(at: np.ndarray, dof: int) -> np.ndarray:
    logs = (dof / 2 - 1) * np.log(at / 2) - at / 2 - math.lgamma(dof / 2)
    return np.exp(logs) / 2


def describe_chi_squared(fit: Fit) -> Json:
    if fit.dof < 1 or fit.chi_squared is None or fit.p_value is None:
        return {}
    dof, value, p = fit.dof, fit.chi_squared, fit.p_value
    usual_end = dof + 5 * math.sqrt(2 * dof)
    end = min(max(usual_end, 1.15 * value), 2.5 * usual_end)
    x = np.linspace(end / 400, end, 240)
    density, shown = _density(x, dof), np.clip(value, x[0], 0.995 * end)
    tail = np.linspace(shown, end, 120)
    top = 1.25 * min(0.5, density.max())
    degrees = f"{counted(dof, 'degree')} of freedom"
    label = f"χ² = {format_number(value, 3)}"
    distribution = plot(
        [axis(f"χ², {degrees}", 0, end), axis("Probability density", 0, top)],
        [
            mark("patch", "fit", [shown, *tail, end], [0, *_density(tail, dof), 0]),
            mark("curve", "trend", x, density),
            mark("curve", "fit", shown, [0, top]),
        ],
        "χ² in repeats, if the model and the bars are right",
        f"The χ² distribution with {degrees}, shaded beyond {label}: {p_text(p)}.",
        [((shown, 0.87 * top), f"{label} →" if value > end else label)],
    )
    verdict = f"{label} with {degrees}; {p_text(p)} (the shaded area). {chi_squared_verdict(p)}"
    return {"chiSquared": distribution, "verdict": verdict}
