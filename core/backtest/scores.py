"""How far forecasts fell from what happened. Lower is better, except for coverage."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from core.arrays import Floats


class Distribution(Protocol):
    @property
    def mean(self) -> Floats: ...
    def quantiles(self, probabilities: Floats) -> Floats: ...
    def log_density(self, y: Floats) -> Floats: ...


class Losses(NamedTuple):
    """Means over some points. The scaled ones are NaN where the past never changed."""

    mse: float
    mase: float  # of the median
    nlpd: float
    quantile_loss: float  # twice the pinball loss, scaled as MASE is
    coverage: Floats  # (levels,) the share of points inside each interval


def losses(y: Floats, forecast: Distribution, probabilities: Floats, scale: float) -> Losses:
    """`probabilities` are the median's, then the intervals' lower bounds', then their upper's."""
    errors = y - forecast.quantiles(probabilities)  # (probabilities, points)
    pinball = np.maximum(probabilities[:, None] * errors, (probabilities[:, None] - 1) * errors)
    above_lower, below_upper = np.split(errors[1:], 2)
    scale = scale or np.nan
    return Losses(
        mse=float(np.mean((y - forecast.mean) ** 2)),
        mase=float(np.abs(errors[0]).mean() / scale),
        nlpd=float(-forecast.log_density(y).mean()),
        quantile_loss=float(2 * pinball.mean() / scale),
        coverage=((above_lower >= 0) & (below_upper <= 0)).mean(axis=1),
    )


def average(several: Sequence[Losses]) -> Losses:
    """The mean of each score, over those that have it."""
    scores = np.array([each[:-1] for each in several], np.float64)
    means = np.ma.masked_where(np.isnan(scores), scores).mean(axis=0).filled(np.nan)
    mse, mase, nlpd, quantile_loss = means.tolist()
    coverage = np.mean([each.coverage for each in several], axis=0)
    return Losses(mse, mase, nlpd, quantile_loss, coverage)
