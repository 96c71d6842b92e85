"""The effects that do not change with time: seasons, holidays, events and regressors.

They are the linear part of the Gaussian process.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Times
from core.errors import DataError
from core.forecast import holiday_effects
from core.forecast.blocks import EVENT, REGRESSOR, TREND, Block
from core.forecast.cycles import Cycles
from core.forecast.line import Line
from core.forecast.moments import DAY, Cadence, Moments
from core.forecast.seasons import season_blocks
from core.forecast.special_days import SpecialDays
from core.forecast.tuning import Tuning
from core.timeline import Axis, Stamps

Regressors = Mapping[str, Floats]
_CONSTANT_VARIANCE = 100.0
_EVENT_VARIANCE, _REGRESSOR_VARIANCE = 25.0, 10.0  # multiples of the series' noise


@dataclass(frozen=True)
class Effects:
    axis: Axis
    cadence: Cadence
    tuning: Tuning
    span_days: int
    line: Line | None
    cycles: Cycles
    days: SpecialDays
    as_sunday: Floats  # (slots,) what it would change, were the slot's day a Sunday
    events: Mapping[str, Times]
    regressor_scales: Mapping[str, tuple[float, float]]

    def standardised(self, regressors: Regressors, count: int) -> Floats:
        columns = np.empty((count, len(self.regressor_scales)))
        for column, (name, (centre, spread)) in enumerate(self.regressor_scales.items()):
            columns[:, column] = (_values(regressors, name, count) - centre) / spread
        return columns

    def blocks(self, at: Moments, standardised: Floats) -> Iterator[Block]:
        yield Block(TREND, np.ones((len(at.x), 1)), _CONSTANT_VARIANCE, learned=False)
        if self.line:
            yield self.line.block(at.x)
        if step := self.axis.step_seconds:
            yield from season_blocks(at, self.cadence, step, self.span_days, self.tuning)
            yield from self.cycles.blocks(at)
            if step <= DAY:
                days = self.days, self.as_sunday[at.slot]
                yield from holiday_effects.day_blocks(at, *days, self.tuning, step < DAY)
            elif self.cadence is Cadence.WEEKLY:
                yield from holiday_effects.period_blocks(at, self.days, round(step / DAY))
        for name, times in self.events.items():
            yield Block(EVENT + name, occurrences(self.axis, at, times)[:, None], _EVENT_VARIANCE)
        for name, column in zip(self.regressor_scales, standardised.T, strict=True):
            yield Block(REGRESSOR + name, column[:, None], _REGRESSOR_VARIANCE)


def occurrences(axis: Axis, at: Moments, times: Times) -> Bools:
    """Which points fall on an event's times."""
    if axis.step_seconds is None:
        raise DataError("events need dates, but ds are plain numbers; give them as regressors")
    times = np.asarray(times, "datetime64[us]")
    days = times.astype("datetime64[D]")
    whole_day = (times == days) & (axis.step_seconds <= DAY)
    steps = axis.locate(Stamps(times[~whole_day]))
    return np.isin(at.day, days[whole_day].view(np.int64)) | np.isin(at.x, steps)


def regressor_scales(regressors: Regressors, count: int) -> dict[str, tuple[float, float]]:
    """Each one's mean and standard deviation; infinite if it is constant, so it has no effect."""
    columns = {name: _values(regressors, name, count) for name in regressors}
    return {
        name: (float(values.mean()), float(values.std()) if np.ptp(values) else np.inf)
        for name, values in columns.items()
    }


def _values(regressors: Regressors, name: str, count: int) -> Floats:
    values = np.asarray(regressors.get(name, ()), float)
    if values.shape != (count,) or not np.isfinite(values).all():
        raise DataError(f"regressor {name!r} needs a value at each of the {count:,} times")
    return values
