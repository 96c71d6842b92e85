"""Sums over weeks, months or the horizon, from joint paths: added bounds would be too wide."""

from typing import Any

import numpy as np

from app.errors import InvalidRequest
from app.forecasts.fitted import Fitted
from app.forecasts.prediction import bands, probabilities
from app.forecasts.questions import TotalsQuery
from app.forecasts.subject import Points
from core.arrays import Floats, Ints
from core.timeline import Axis, Series
from core.timeline.ticks import DAY, MONDAY, SECOND, WEEK, as_ticks, month_of

_PATHS = 4_000  # a chance is then right to about 0.015
_CELLS = 4_000_000  # paths times steps, drawn at once
_LONGEST_STEP = {"week": WEEK, "month": 31 * DAY}


def totals(fitted: Fitted, query: TotalsQuery) -> list[dict[str, Any]]:
    subject, axis = fitted.subject, fitted.subject.series.axis
    x, labels = subject.future(query.h)
    periods = _periods(axis, x, query.by)
    firsts = np.flatnonzero(np.diff(periods, prepend=periods[0] - 1))
    lasts = np.append(firsts[1:], len(x)) - 1

    observed, points, starts = np.zeros(len(firsts)), subject.ahead(x), firsts.copy()
    cut_off = False
    if query.by != "horizon":
        observed[0], unknown = _so_far(subject.series, periods[0], query.by)
        points = subject.at(unknown).then(points)
        starts[1:] += len(unknown)
        cut_off = _periods(axis, subject.future(len(x) + 1)[0], query.by)[-1] == periods[-1]
    means = observed + np.add.reduceat(fitted.forecaster.predict(*points).mean, starts)
    sums = observed + _sums_of_paths(fitted, points, starts, query.seed)

    levels = subject.job.options.level if query.level is None else query.level
    quantiles = np.quantile(sums, probabilities(levels), axis=0, method="inverted_cdf")
    chances = None if query.threshold is None else np.mean(sums > query.threshold, axis=0)
    return [
        {
            "start": labels[first],
            "end": labels[last],
            "complete": not (cut_off and last == len(x) - 1),
            "observed": observed[i],
            "mean": means[i],
            **bands(quantiles[:, i], levels),
            "chance_above": None if chances is None else chances[i],
        }
        for i, (first, last) in enumerate(zip(firsts.tolist(), lasts.tolist(), strict=True))
    ]


def _so_far(series: Series, period: int, by: str) -> tuple[float, Floats]:
    """Of a week or month that has begun: the sum of what was seen, and the steps that were not."""
    unknown = series.unknown_steps()
    seen = series.y[_periods(series.axis, series.x, by) == period]
    return float(seen.sum()), unknown[_periods(series.axis, unknown, by) == period]


def _periods(axis: Axis, x: Floats, by: str) -> Ints:
    if by == "horizon":
        return np.zeros(len(x), np.int64)
    wall = as_ticks(axis.wall_times(x))
    if (axis.step_seconds or 0) * SECOND > _LONGEST_STEP[by]:
        fault = f"a step of {axis.freq} is longer than a {by}; use horizon"
        raise InvalidRequest.at([(["by"], fault)])
    return month_of(wall) if by == "month" else (wall - MONDAY) // WEEK


def _sums_of_paths(fitted: Fitted, points: Points, starts: Ints, seed: int | None) -> Floats:
    """(paths, periods)"""
    batches = -(-_PATHS * len(points.x) // _CELLS)
    drawn = map(fitted.sampler(points, seed), [_PATHS // batches] * batches)
    return np.concatenate([np.add.reduceat(paths, starts, axis=1) for paths in drawn])
