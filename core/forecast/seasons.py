"""The columns of the fixed seasonal patterns. Variances are multiples of the series' noise."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from core.forecast.blocks import DAILY, WEEKLY, YEARLY, Block
from core.forecast.moments import (
    DAY,
    DAYS_A_YEAR,
    SATURDAY,
    Cadence,
    Moments,
    month_bounds,
    tapered,
)
from core.forecast.tuning import Tuning

_DAY_HARMONICS, _OWN_DAY_HARMONICS, _WEEK_HARMONICS = 24, 6, 14
_YEAR_HARMONICS, _SLOW_YEAR_HARMONICS = 18, 4
_LEAST_DAYS, _LEAST_DAYS_OF_MONTHS = 500, 380  # in less, the year cannot be told from the trend
_FRIDAY = 4


def season_blocks(
    at: Moments, cadence: Cadence, step_seconds: float, span_days: int, tuning: Tuning
) -> Iterator[Block]:
    if cadence is Cadence.SUBDAILY:
        yield from _hours(at, max(1, int(DAY / step_seconds / 2)), tuning.season_variance)
    if cadence is Cadence.DAILY:
        weekdays = (np.eye(7) - 1 / 7)[at.weekday]
        yield Block(WEEKLY, weekdays, 0.2 * tuning.season_variance, main_season=True)
        yield Block(WEEKLY, _weekend(at), 5 * tuning.season_variance, main_season=True)
    resolved = int(DAYS_A_YEAR * DAY / step_seconds / 2 + 0.01)
    least_days = _LEAST_DAYS_OF_MONTHS if cadence is Cadence.MONTHLY else _LEAST_DAYS
    if span_days < least_days or not resolved:
        return
    if cadence is Cadence.MONTHLY:
        yield from _months(at, resolved, tuning.season_variance)
    else:
        year = tapered(at.day / DAYS_A_YEAR, min(resolved, _YEAR_HARMONICS), 1.0)
        yield Block(YEARLY, year[:, : 2 * _SLOW_YEAR_HARMONICS], tuning.slow_year_variance)
        yield Block(YEARLY, year[:, 2 * _SLOW_YEAR_HARMONICS :], tuning.fast_year_variance)


def _hours(at: Moments, resolved: int, variance: float) -> Iterator[Block]:
    """The day's profile, and how the weekend's and then each weekday's own depart from it."""
    day = tapered(at.time_of_day, min(resolved, _DAY_HARMONICS), 1.0)
    yield Block(DAILY, day, 10 * variance, main_season=True)
    profile = np.column_stack([np.ones(len(day)), day])
    yield Block(WEEKLY, profile * _weekend(at), variance, main_season=True)
    week = tapered((at.weekday + at.time_of_day) / 7, _WEEK_HARMONICS, 0.5)
    yield Block(WEEKLY, week, 0.04 * variance, main_season=True)
    coarse = profile[:, : 1 + 2 * _OWN_DAY_HARMONICS]
    for weekdays, share in ((range(_FRIDAY), 0.05), (range(_FRIDAY, 7), 0.15)):
        own = np.hstack([coarse * (at.weekday == weekday)[:, None] for weekday in weekdays])
        yield Block(WEEKLY, own, share * variance, main_season=True)


def _months(at: Moments, resolved: int, variance: float) -> Iterator[Block]:
    yield Block(YEARLY, tapered(at.slot / 12, resolved, 0.7), variance, main_season=True)
    if resolved == 6:  # single months differ in their days, and in their share of workdays
        first, last = month_bounds(at.day)
        days = (last - first).view(np.int64)
        surplus = np.busday_count(first, last) - 5 / 7 * days, days - DAYS_A_YEAR / 12
        yield Block(YEARLY, np.column_stack(surplus), 0.04 * variance)


def _weekend(at: Moments) -> Floats:
    return np.where(at.weekday >= SATURDAY, 5 / 7, -2 / 7)[:, None]
