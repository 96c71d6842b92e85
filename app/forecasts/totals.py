"""Sums over weeks, months or the horizon, from joint paths: added bounds would be too wide."""

from typing import Any

import numpy as np

from app.forecasts.fitted import Fitted
from app.forecasts.prediction import bands, probabilities
from app.forecasts.questions import TotalsQuery
from core.arrays import Floats, Ints
from core.timeline import Axis

_PATHS = 4_000  # a chance is then right to about 0.015
_CELLS = 4_000_000  # paths times steps, drawn at once
_EPOCH_WEEKDAY = 3  # 1970 began on a Thursday, and weeks start on Monday


def totals(fitted: Fitted, query: TotalsQuery) -> list[dict[str, Any]]:
    subject, series = fitted.subject, fitted.subject.series
    x, labels = subject.future(query.h)
    periods = _periods(series.axis, x, query.by)
    firsts = np.flatnonzero(np.diff(periods, prepend=periods[0] - 1))
    lasts = np.append(firsts[1:], len(x)) - 1

    # A week or month that has begun includes what has been seen of it.
    observed = np.zeros(len(firsts))
    if query.by != "horizon":
        observed[0] = series.y[_periods(series.axis, series.x, query.by) == periods[0]].sum()
    expected = fitted.forecaster.predict(x, subject.regressors_at(x)).mean
    means = observed + np.add.reduceat(expected, firsts)
    sums = observed + _sums_of_paths(fitted, x, firsts, query.seed)

    levels = subject.job.options.level if query.level is None else query.level
    quantiles = np.quantile(sums, probabilities(levels), axis=0, method="inverted_cdf")
    following = subject.future(len(x) + 1)[0][-1:]
    cut_off = query.by != "horizon" and _periods(series.axis, following, query.by)[0] == periods[-1]
    return [
        {
            "start": labels[first],
            "end": labels[last],
            "complete": not (cut_off and last == len(x) - 1),
            "observed": observed[i],
            "mean": means[i],
            **bands(quantiles[:, i], levels),
            "chance_above": None
            if query.threshold is None
            else np.mean(sums[:, i] > query.threshold),
        }
        for i, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True))
    ]


def _periods(axis: Axis, x: Floats, by: str) -> Ints:
    if by == "horizon":
        return np.zeros(len(x), np.int64)
    times = axis.wall_times(x)
    if by == "month":
        return times.astype("datetime64[M]").astype(np.int64)
    return (times.astype("datetime64[D]").astype(np.int64) + _EPOCH_WEEKDAY) // 7


def _sums_of_paths(fitted: Fitted, x: Floats, firsts: Ints, seed: int | None) -> Floats:
    """(paths, periods)"""
    batches = -(-_PATHS * len(x) // _CELLS)
    drawn = map(fitted.sampler(x, seed), [_PATHS // batches] * batches)
    return np.concatenate([np.add.reduceat(paths, firsts, axis=1) for paths in drawn])
