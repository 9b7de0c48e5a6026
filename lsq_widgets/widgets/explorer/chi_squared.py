"""The fit's χ², placed on the distribution that it would follow in repeats of the experiment."""

import math

import numpy as np

from lsq_widgets.data import Pairs
from lsq_widgets.fitting import Fit, chi_squared_verdict, format_number, p_text
from lsq_widgets.widgets.core.widget import Json
from lsq_widgets.widgets.explorer.part import Part


def _density(at: np.ndarray, dof: int) -> np.ndarray:
    logs = (dof / 2 - 1) * np.log(at / 2) - at / 2 - math.lgamma(dof / 2)
    return np.column_stack([at, np.exp(logs) / 2])


class ChiSquared(Part):
    def answer(self, pairs: Pairs, work: Json, fit: Fit | None) -> Json:
        if fit is None or fit.dof < 1 or fit.chi_squared is None or fit.p_value is None:
            return {}
        dof, value, p = fit.dof, fit.chi_squared, fit.p_value
        usual_end = dof + 5 * math.sqrt(2 * dof)
        end = min(max(usual_end, 1.15 * value), 2.5 * usual_end)
        whole = _density(np.linspace(end / 400, end, 240), dof)
        tail = _density(np.linspace(max(value, end / 400), end, 120), dof)
        degrees = f"{dof} degree{'s' * (dof > 1)} of freedom"
        label = f"χ² = {format_number(value, 3)}"
        plot = {
            "density": whole.tolist(),
            "peak": min(0.5, float(whole[:, 1].max())),
            "tail": tail.tolist() if value < end else [],
            "value": value,
            "label": label,
            "axisLabel": f"χ², with {degrees}",
            "description": f"The χ² distribution with {degrees}, shaded beyond {label}: "
            f"{p_text(p)}.",
        }
        verdict = f"{label} with {degrees}; {p_text(p)} (the shaded area). {chi_squared_verdict(p)}"
        return {"chiSquared": plot, "verdict": verdict}
