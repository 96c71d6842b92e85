"""Cycles beside the day, the week and the year. A series gets one only on clear evidence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from core.arrays import Bools, Floats, Ints
from core.forecast.blocks import CYCLE, MONTHLY, Block
from core.forecast.moments import Cadence, Moments, harmonics, month_bounds
from core.forecast.survey import Survey
from core.gp import find_cycle
from core.timeline import Axis

_P_VALUE, _LEAST_REPEATS = 1e-5, 3
_DAYS_FROM_START, _DAYS_FROM_END = 28, 3
_RECENT = 4096  # points, for the periodogram
_LEAST_VARIANCE = 0.5  # of a cycle that it finds, as a multiple of the noise
_HARMONICS = 4


@dataclass(frozen=True)
class Cycles:
    monthly: bool = False
    fortnight: int = 0  # its length in steps
    period: float = 0.0  # of any other, in steps

    @classmethod
    def of(cls, axis: Axis, at: Moments, survey: Survey, special: Bools) -> "Cycles":
        cadence = Cadence.of(axis)
        if cadence is Cadence.NUMERIC:
            return cls()
        recent = at.x[-_RECENT:], survey.cleaned[-_RECENT:]
        period = find_cycle(*recent, axis.seasons, _LEAST_VARIANCE * survey.scatter) or 0.0
        if cadence is not Cadence.DAILY or special.all():
            return cls(period=period)
        # A periodogram misses a spike once a month, whose power is spread over many harmonics.
        usual, ripple = at[~special], survey.ripple[~special]
        ripple -= _means(usual.weekday, ripple)
        two_weeks = 2 * round(axis.seasons[0])
        fortnight = two_weeks if _differ(_place(usual, two_weeks), ripple) else 0
        return cls(_differ(_day_of_month(usual), ripple), fortnight, period)

    def blocks(self, at: Moments) -> Iterator[Block]:
        """Variances are multiples of the series' noise."""
        if self.monthly:
            days = _day_of_month(at)[:, None] == np.arange(_DAYS_FROM_START + _DAYS_FROM_END)
            first, end = month_bounds(at.day)
            workdays = np.busday_offset(first, 0, "forward"), np.busday_offset(end, -1, "forward")
            flags = [at.day == workday.view(np.int64) for workday in workdays]
            yield Block(MONTHLY, np.column_stack([days, *flags]), 1.0, sparse=True)
        if self.fortnight:
            yield Block(CYCLE, np.eye(self.fortnight)[_place(at, self.fortnight)], 1.0, sparse=True)
        if self.period:
            waves = harmonics(at.x / self.period, _HARMONICS)
            yield Block(CYCLE, waves[:, :2], 25.0)
            yield Block(CYCLE, waves[:, 2:], 0.3, sparse=True)


def _place(at: Moments, cycle: int) -> Ints:
    return np.rint(at.x).astype(int) % cycle


def _day_of_month(at: Moments) -> Ints:
    """From 0. A month's last days are counted from its end, and take the last numbers."""
    first, end = (bound.view(np.int64) for bound in month_bounds(at.day))
    left = end - at.day
    from_end = _DAYS_FROM_START + _DAYS_FROM_END - left
    return np.where(left <= _DAYS_FROM_END, from_end, at.day - first)


def _means(groups: Ints, values: Floats) -> Floats:
    """Of each value's group."""
    return np.bincount(groups, values)[groups] / np.bincount(groups)[groups]


def _differ(groups: Ints, values: Floats) -> bool:
    """Whether the groups' means differ, by an analysis of variance of `values` that sum to 0."""
    count = int(np.count_nonzero(np.bincount(groups)))
    if count < 2 or len(values) < _LEAST_REPEATS * count:
        return False
    between = float(_means(groups, values) @ values)
    within = max((float(values @ values) - between) / (len(values) - count), 1e-12)
    return bool(fdtrc(count - 1, len(values) - count, between / (count - 1) / within) < _P_VALUE)
