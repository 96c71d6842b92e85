"""From a series and a request to a fit: learn each candidate model, and choose by AIC."""

import numpy as np

from core.arrays import Floats
from core.errors import DataError
from core.gp.learning import Estimate, Search
from core.gp.options import (
    EXACT,
    MAX_CELLS,
    MAX_EXACT_POINTS,
    MODELS,
    Options,
    check_options,
)
from core.gp.parameters import Layout
from core.gp.pilot import Pilot, run_pilot
from core.gp.placement import MAX_DEFAULT_COUNT
from core.gp.priors import model_parameters
from core.gp.result import Fit
from core.gp.solver import Observations
from core.gp.warm import resume

# Evaluations for each model. A curve's pseudo-inputs have further to travel than a series'.
_SERIES_BUDGET, _CURVE_BUDGET = 30, 100


def fit(x: Floats, y: Floats, model: str, options: Options) -> Fit:
    """Fit `model` to finite y at sorted x, which may be uneven and may repeat."""
    check_options(model, options)
    x, y = np.ascontiguousarray(x, np.float64), np.ascontiguousarray(y, np.float64)
    _check_series(x, y, options)
    models = [name for name in MODELS[model] if name != EXACT or len(x) <= MAX_EXACT_POINTS]
    if not models:
        raise DataError(
            f"model {EXACT} takes at most {MAX_EXACT_POINTS:,} points and this series has "
            f"{len(x):,}; use spgp-func-hs or auto"
        )
    if resumed := resume(x, y, models, options):
        return resumed

    pilot = run_pilot(x, y, options)
    data = pilot.design.observations(x, y)
    estimates = [_learn_from(pilot, data, name, options) for name in models]
    best = min(estimates, key=lambda estimate: estimate.aic)
    return Fit(pilot.design, data, best, [estimate.summary() for estimate in estimates])


def _check_series(x: Floats, y: Floats, options: Options) -> None:
    if not len(x) or x.shape != y.shape:
        raise DataError("a series needs at least one point, and a y for each x")
    if not (np.isfinite(x).all() and np.isfinite(y).all() and (x[:-1] <= x[1:]).all()):
        raise DataError("x and y must be finite, and x sorted")
    if len(x) * (options.pseudo_inputs or MAX_DEFAULT_COUNT) > MAX_CELLS:
        raise DataError(
            f"{len(x):,} points allow at most {MAX_CELLS // len(x)} pseudo-inputs; "
            "set pseudo_inputs to that, or send fewer points"
        )


def _learn_from(pilot: Pilot, data: Observations, model: str, options: Options) -> Estimate:
    layout = Layout(model_parameters(pilot.design, model, pilot.z, options.noise or {}))
    start = layout.centre.copy()
    start[: len(pilot.values)] = pilot.values
    count = 0 if model == EXACT else len(pilot.z)
    budget = _SERIES_BUDGET if pilot.design.forecasting else _CURVE_BUDGET
    return Search(pilot.design, data, model, layout, count, budget).run(start)
