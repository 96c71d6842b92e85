"""Chronos-2 on a window, given the same holidays as tagtide."""

from functools import cache

import holidays
import numpy as np
from chronos import Chronos2Pipeline

from benchmarks.forecast_windows import Window
from core.arrays import Floats


@cache
def _pipeline() -> Chronos2Pipeline:
    return Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


def forecast(window: Window, quantiles: Floats) -> Floats:
    """(quantiles, horizon)."""
    series, horizon = window.series, len(window.actual)
    x = np.arange(series.end + 1 + horizon)
    target = np.full(len(x) - horizon, np.nan, np.float32)
    target[series.x.astype(int)] = series.y
    task = {"target": target}
    if window.country:
        calendar = holidays.country_holidays(window.country)
        days = series.axis.wall_times(x).astype("datetime64[D]").tolist()
        off = np.array([day in calendar for day in days], np.float32)
        task["past_covariates"] = {"off": off[:-horizon]}
        task["future_covariates"] = {"off": off[-horizon:]}
    (found,), _ = _pipeline().predict_quantiles([task], horizon, quantiles.tolist())
    return np.maximum(found[0].numpy().T, 0)
