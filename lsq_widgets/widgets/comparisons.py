"""FitExplorer's ways of judging a fit: against a guess, other criteria, unseen points, and χ²."""

import math

import numpy as np

from lsq_widgets.data import DataError, Pairs
from lsq_widgets.fitting import Fit, fit_line, fit_polynomial, format_number
from lsq_widgets.widgets.base import Json
from lsq_widgets.widgets.curves import LARGEST_DEGREE, chosen_fit, curve


def guess_residuals(pairs: Pairs, anchor: float, guess: list[float]) -> np.ndarray:
    height, slope = guess
    residuals = pairs.y - (height + slope * (pairs.x - anchor))
    # A line that is dragged exactly onto a point must not show 4×10⁻¹⁶.
    return np.where(np.abs(residuals) < 4 * np.spacing(np.abs(pairs.y).max()), 0.0, residuals)


def total_figures(residuals: np.ndarray, every_total: bool) -> list[str]:
    sizes = np.abs(residuals)
    signed = residuals.sum() if abs(residuals.sum()) >= 1e-12 * sizes.sum() else 0
    totals = {"Σe": signed, "Σ|e|": sizes.sum(), "Σe²": sizes @ sizes, "max |e|": sizes.max()}
    named = totals if every_total else {"S": totals["Σe²"]}
    return [f"{name} = {format_number(float(value))}" for name, value in named.items()]


def how_close(guess_sse: float, best_sse: float) -> str:
    if guess_sse <= best_sse * 1.0005:
        return "Your line is as good as the least squares line. No line has a smaller S."
    if best_sse <= 1e-20 * guess_sse:
        return "The least squares line passes through every point, and yours does not yet."
    ratio = guess_sse / best_sse
    if ratio >= 2:
        return f"Your S is {format_number(ratio, 3)} times the smallest possible."
    praise = "Very close!" if ratio < 1.05 else "Can you get closer?"
    return f"Your S is {format_number(100 * (ratio - 1), 2)}% above the smallest possible. {praise}"


def compare_criteria(pairs: Pairs, p: float, grid: np.ndarray) -> Json:
    power = format_number(p)
    criteria: list[tuple[str, str, str | float, float]] = [
        ("fit", "squares", "squares", 2),
        ("absolute", "absolute values", "absolute", 1),
        ("minimax", "minimax", "minimax", math.inf),
        ("power", f"power p = {power}", p, p),
    ]
    fits = [fit_line(pairs.x, pairs.y, criterion=criterion) for _, _, criterion, _ in criteria]
    sizes = np.abs([fit.residuals for fit in fits])
    totals = np.column_stack(
        [sizes.max(axis=1) if q == math.inf else (sizes**q).sum(axis=1) for *_, q in criteria]
    )
    least = totals <= totals.min(axis=0) * (1 + 1e-9)
    lines = []
    for row, (style, name, *_) in enumerate(criteria):
        cells = [
            {"text": format_number(float(total)), "least": bool(wins)}
            for total, wins in zip(totals[row], least[row], strict=True)
        ]
        lines.append({**curve(fits[row], style, name, grid), "totals": cells})
    note = "" if fits[1].unique else "On these points other lines tie for the smallest Σ|e|."
    return {"totals": ["Σe²", "Σ|e|", "max |e|", "Σ|e|ᵖ"], "lines": lines, "note": note}


def hold_back(pairs: Pairs) -> tuple[Pairs, np.ndarray]:
    """The points to fit, and the rows kept from the fit: every third by x, never an end one."""
    held = np.argsort(pairs.x, kind="stable")[1:-1:3]
    if not len(held):
        raise DataError("Holding points back needs at least three points.")
    kept = np.delete(np.arange(len(pairs.x)), held)
    sigma = None if pairs.sigma is None else pairs.sigma[kept]
    return Pairs(pairs.x[kept], pairs.y[kept], sigma), held


def misses_by_degree(pairs: Pairs, work: Json) -> Json:
    kept, held = hold_back(pairs)

    def misses(fit: Fit) -> tuple[float, float]:
        unseen = pairs.y[held] - fit.predict(pairs.x[held])
        return math.sqrt(fit.sse / len(kept.x)), math.sqrt(np.mean(unseen**2))

    degrees = range(1, min(LARGEST_DEGREE, len(np.unique(kept.x)) - 1) + 1)
    by_degree = {d: misses(fit_polynomial(kept.x, kept.y, d, sigma=kept.sigma)) for d in degrees}
    on_fitted, on_unseen = (format_number(miss, 3) for miss in misses(chosen_fit(kept, work)))
    best = min(by_degree, key=lambda degree: by_degree[degree][1], default=1)
    return {
        "indices": held.tolist(),
        "degree": work["degree"] if work["family"] == "polynomial" else 0,
        "fitted": [[degree, miss] for degree, (miss, _) in by_degree.items()],
        "unseen": [[degree, miss] for degree, (_, miss) in by_degree.items()],
        "description": "Typical miss against degree. On the fitted points it never rises. "
        f"On the points held back it is smallest at degree {best}.",
        "verdict": f"Typical miss: {on_fitted} on the fitted points, "
        f"{on_unseen} on the {len(held)} held back.",
    }


def chi_squared_on_its_distribution(fit: Fit) -> Json | None:
    dof, value, p_value = fit.dof, fit.chi_squared, fit.p_value
    if dof < 1 or value is None or p_value is None:
        return None

    def density(at: np.ndarray) -> np.ndarray:
        logs = (dof / 2 - 1) * np.log(at / 2) - at / 2 - math.lgamma(dof / 2)
        return np.column_stack([at, np.exp(logs) / 2])

    usual_end = dof + 5 * math.sqrt(2 * dof)
    end = min(max(usual_end, 1.15 * value), 2.5 * usual_end)
    whole = density(np.linspace(end / 400, end, 240))
    tail = density(np.linspace(max(value, end / 400), end, 120)).tolist() if value < end else []
    if p_value < 0.05:
        reading = "Suspiciously large: the model is wrong, or the error bars are too small."
    elif p_value > 0.95:
        reading = "Suspiciously small: the error bars are probably too large."
    else:
        reading = "The scatter is about what the error bars lead us to expect."
    degrees = f"{dof} degree{'s' * (dof > 1)} of freedom"
    shown_p = f"= {format_number(p_value, 2)}" if 1e-6 <= p_value < 0.995 else ""
    shown_p = shown_p or ("> 0.99" if p_value > 0.5 else "< 0.000001")
    label = f"χ² = {format_number(value, 3)}"
    return {
        "density": whole.tolist(),
        "peak": min(0.5, float(whole[:, 1].max())),
        "tail": tail,
        "value": value,
        "label": label,
        "axisLabel": f"χ², with {degrees}",
        "description": f"The χ² distribution with {degrees}, shaded beyond {label}: p {shown_p}.",
        "verdict": f"{label} with {degrees}; p {shown_p} (the shaded area). {reading}",
    }
