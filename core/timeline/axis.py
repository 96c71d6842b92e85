"""What a series' x means: numbers as they were given, or steps on the local wall clock."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints, Times
from core.errors import DataError
from core.timeline.clock import Clock
from core.timeline.grid import Grid
from core.timeline.schedule import Schedule
from core.timeline.stamps import Stamps
from core.timeline.ticks import DAY, HOUR, SECOND, WEEK, YEAR, as_times, date_text, time_text

_DIGITS = 9  # of a numeric step


@dataclass(frozen=True)
class NumericAxis:
    spacing: float

    dated = False
    freq = None
    step_seconds = None
    seasons = ()
    default_horizon = 10

    def wall_times(self, x: Floats) -> Times:
        raise DataError("this needs dates, but the series' ds are plain numbers")

    def locate(self, stamps: Stamps) -> Floats:
        if stamps.dated and len(stamps):
            raise DataError("the series' ds are plain numbers, so give numbers, not dates")
        return stamps.values.astype(np.float64)

    def labels(self, x: Floats, offsets: Ints | None = None) -> list[float]:
        return np.asarray(x, np.float64).tolist()

    def following(self, end: float, h: int, last: int | None) -> tuple[Floats, list[float]]:
        decimals = _DIGITS - int(np.log10(self.spacing))  # 6.1, not 6.1000000000000005
        x = end + self.spacing * np.arange(1.0, h + 1)
        labels = [round(value, decimals) for value in x.tolist()]
        return np.array(labels), labels


@dataclass(frozen=True, eq=False)
class DatedAxis:
    grid: Grid
    schedule: Schedule | None
    clock: Clock | None  # None if neither the times nor the request gave a zone
    origin: int  # the step where x is 0

    dated = True

    @property
    def freq(self) -> str:
        return str(self.grid.freq)

    @property
    def step_seconds(self) -> float:
        return self.grid.freq.ticks / SECOND

    @property
    def default_horizon(self) -> int:
        return self.grid.freq.default_horizon

    @property
    def within_days(self) -> bool:
        return not self.grid.freq.months and self.grid.freq.ticks % DAY != 0

    @property
    def seasons(self) -> tuple[float, ...]:
        """The day, the week and the year in steps, where each is at least two steps long."""
        day, week, year = (span / self.grid.freq.ticks for span in (DAY, WEEK, YEAR))
        if self.schedule is not None:
            open_days = self.schedule.kept[self.schedule.kept.any(axis=1)]
            day = float(open_days[0].sum()) if (open_days == open_days[0]).all() else 0.0
            week = float(open_days.sum())
            year = week * YEAR / WEEK
        return tuple(season for season in (day, week, year) if season >= 2)

    def wall_times(self, x: Floats) -> Times:
        """The local time of the step nearest to each x."""
        return as_times(self._wall(x))

    def locate(self, stamps: Stamps) -> Floats:
        """The step that holds each time; one that the series skips lies halfway between two."""
        periods = self.grid.periods(self.wall_of(stamps))
        x = self.x_of(periods)
        return x if self.schedule is None else x + 0.5 * ~self.schedule.keeps(periods)

    def labels(self, x: Floats, offsets: Ints | None = None) -> list[str]:
        wall = self._wall(x)
        if not self.within_days:
            return date_text(wall)
        return time_text(wall, self.offsets(x) if offsets is None else offsets)

    def following(self, end: float, h: int, last: int | None) -> tuple[Floats, list[str]]:
        """The h steps after `end`. The `last` instant observed places it in a repeated hour."""
        if self.clock is None or last is None or HOUR % self.grid.freq.ticks:
            x = end + np.arange(1.0, h + 1)
            return x, self.labels(x)
        # Take every showing of each wall time, from an hour back, in the order they happen.
        margin = 2 * HOUR // self.grid.freq.ticks
        x = end + np.arange(-margin, h + margin + h // 1000 + 1.0)  # spares for skipped times
        wall = self._wall(x)
        before, after = self.clock.wall_offsets(wall)
        shown = np.concatenate([np.flatnonzero(before >= after), np.flatnonzero(before > after)])
        offsets = np.concatenate([before[before >= after], after[before > after]])
        instants = wall[shown] - offsets
        order = np.argsort(instants)
        order = order[instants[order] > last][:h]
        shown = shown[order]
        # x waits through a repeated hour rather than run backwards.
        return np.maximum.accumulate(x[shown].clip(end)), time_text(wall[shown], offsets[order])

    def wall_of(self, stamps: Stamps) -> Ints:
        """Midnights are days as written, whatever their offset."""
        days = not self.within_days and stamps.are_days
        return stamps.ticks if days else stamps.wall(self.clock)

    def x_of(self, periods: Ints) -> Floats:
        steps = periods if self.schedule is None else self.schedule.squeeze(periods)
        return (steps - self.origin).astype(np.float64)

    def offsets(self, x: Floats) -> Ints | None:
        """The UTC offset at each step's first showing, where labels carry one."""
        if self.clock is None or not self.within_days:
            return None
        return self.clock.wall_offsets(self._wall(x))[0]

    def instants(self, x: Floats, offsets: Ints | None = None) -> Ints:
        offsets = self.offsets(x) if offsets is None else offsets
        return self._wall(x) - (0 if offsets is None else offsets)

    def exists(self, x: Floats) -> Bools:
        """False for the steps that a clock change skips."""
        if self.clock is None or self.grid.freq.ticks > HOUR:
            return np.ones(len(x), bool)
        before, after = self.clock.wall_offsets(self._wall(x))
        return before >= after

    def _wall(self, x: Floats) -> Ints:
        steps = np.rint(x).astype(np.int64) + self.origin
        return self.grid.times(steps if self.schedule is None else self.schedule.expand(steps))


Axis = NumericAxis | DatedAxis
