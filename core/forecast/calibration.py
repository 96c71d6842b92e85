"""The shape of a series' forecast errors, from the forecasts that the filter made along the way."""

import numpy as np
from scipy.special import ndtr

from core.arrays import Floats
from core.forecast.estimate import Linearised
from core.forecast.problem import Problem
from core.forecast.shape import HEAVY_TAILED, KNOTS, NORMAL, Shape
from core.forecast.tracking import PERSISTENCE
from core.forecast.warped import Warped

_LEADS = np.array([0.1, 0.35, 0.6, 0.85])  # as shares of the usual horizon
_RECENT, _WARM_UP = 400, 5  # points
_MIDDLE, _DECILES = 3, [1, 5]  # among the knots
_NARROWEST = 0.2
_RARE = 0.02  # outliers are part of a series' habit only if they are commoner than this


def calibrate(problem: Problem, linear: Linearised) -> Shape:
    """Heavy tails, moved in width and in shape towards the recent errors."""
    tuning, usual = problem.tuning, HEAVY_TAILED.error(KNOTS)
    errors, weights = _recent_errors(problem, linear)
    if not len(errors):
        return Shape.through(tuning.width * usual)
    order = np.argsort(errors)
    errors, weights, evidence = errors[order], weights[order], weights.sum()
    seen = np.interp(ndtr(KNOTS) * evidence, np.cumsum(weights) - weights / 2, errors)
    width = max(np.ptp(seen[_DECILES]) / np.ptp(usual[_DECILES]), _NARROWEST)
    trust = evidence / (evidence + tuning.shape_evidence)
    shape = trust * (seen - seen[_MIDDLE]) / width + (1 - trust) * usual
    trust = evidence / (evidence + tuning.width_evidence)
    return Shape.through(shape * width**trust * tuning.width ** (1 - trust))


def _recent_errors(problem: Problem, linear: Linearised) -> tuple[Floats, Floats]:
    """The standardised errors of forecasts made some leads before each point, and weights."""
    (effects, loadings, white, dispersion), track, system = linear
    leads, n = np.ceil(problem.effects.axis.default_horizon * _LEADS).astype(int), len(effects)
    rows = np.arange(max(n - _RECENT, leads[-1] + _WARM_UP), n)
    if (outliers := track.outliers[rows]).sum() <= 1 + _RARE * len(rows):
        rows = rows[~outliers]
    origins, loadings = rows - leads[:, None], loadings[rows]
    decay = np.exp(-leads[:, None] * system.rates)
    means = effects[rows] + np.einsum(
        "td,ltd->lt", loadings, track.states[origins] * decay[:, None]
    )

    # The last state's covariance stands for that of each origin.
    fading = decay[:, :, None] * decay[:, None, :]
    settled = track.last_covariance / track.volatility[-1] ** 0.5
    covariances = fading * settled + (1 - fading) * system.stationary
    variances = np.einsum("td,ltd->lt", loadings, loadings @ covariances) + white[rows]
    variances *= track.volatility[origins + 1] ** (PERSISTENCE ** leads[:, None])

    y = problem.observed[rows]
    if problem.transform.counted:
        errors = Warped.of(means, variances, dispersion[rows], problem.transform, NORMAL).errors(y)
    else:
        errors = (y - means) / np.sqrt(variances)
    weights = np.exp((rows - n) / problem.tuning.error_memory) / len(leads)
    return errors.ravel().clip(-10, 10), np.tile(weights, len(leads))
