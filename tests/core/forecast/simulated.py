"""Simulated series, and short ways to fit and forecast them."""

import numpy as np

from core.forecast import Settings, fit
from core.timeline import Stamps, parse_stamps, prepare

START = np.datetime64("2021-01-04")  # a Monday
WEEK = np.array([1.1, 1.2, 1.2, 1.15, 1.05, 0.6, 0.7])
MODELS = ["auto", "spgp-func-hs"]


def dated(y, times=None, freq="D"):
    times = START + np.arange(len(y)) if times is None else times
    stamps = Stamps(times.astype("datetime64[us]"))
    return prepare(stamps, np.asarray(y, float), freq=freq, absent="unknown")


def hourly(y):
    return dated(y, START + np.arange(len(y)).astype("timedelta64[h]"), "h")


def numeric(x, y):
    return prepare(parse_stamps(list(map(float, x))), y)


def weekly_rate(days, level=200.0):
    return level * np.resize(WEEK, days)


def counts(rate, seed=0, noise=0.05):
    rng = np.random.default_rng(seed)
    return rng.poisson(rate * np.exp(noise * rng.standard_normal(len(rate)))).astype(float)


def forecast(y, h=14, **settings):
    series = dated(y)
    return fit(series, Settings(**settings)).predict(series.future(h)[0])


def band(predictive):
    """The low end, middle and high end of the 95% interval."""
    return predictive.quantiles([0.025, 0.5, 0.975])
