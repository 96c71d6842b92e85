"""Filling Numba's cache ahead of the first request, by fitting a little made-up data."""

import numpy as np

from app.kinds import KIND_NAMES, kind_of
from core import forecast, gp
from core.timeline import parse_stamps, prepare


def compile_everything() -> None:
    for name in KIND_NAMES:
        kind_of(name).warm_up()
    rng = np.random.default_rng(0)
    days = parse_stamps((np.datetime64("2024-01-01") + np.arange(70)).astype(str).tolist())
    for level in (1, 100):  # small counts have a likelihood of their own
        series = prepare(days, rng.poisson(level * (1 + np.arange(70) % 7)).astype(np.float64))
        for model in gp.MODELS:
            forecaster = forecast.fit(series, forecast.Settings(model=model))
            future, _ = series.future(7)
            forecaster.predict(future).quantiles(np.array([0.5]))
            forecaster.sample(future, 2, rng)
            forecaster.components(series.x)
            forecaster.surprises()
