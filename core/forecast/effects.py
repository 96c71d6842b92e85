"""The effects that do not change with time: seasons, holidays, events and regressors.

They are the linear part of the Gaussian process. Each block of columns has a normal prior, whose
variance is learned.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Times
from core.errors import DataError
from core.forecast.moments import DAY, DAYS_A_YEAR, SATURDAY, Cadence, Moments, harmonics
from core.forecast.special_days import SpecialDays
from core.forecast.survey import Survey
from core.forecast.tuning import T
from core.timeline import Axis, Stamps

Regressors = Mapping[str, Floats]
TREND, DAILY, WEEKLY, YEARLY, HOLIDAYS = "trend", "daily", "weekly", "yearly", "holidays"


class Block(NamedTuple):
    part: str  # the component that it is shown in
    columns: Floats  # (N, k)
    variance: float  # of each coefficient; if it is learned, a guess relative to the series' noise
    mean: float = 0.0
    learned: bool = True
    main_season: bool = False  # its strength drifts

    @property
    def users_own(self) -> bool:
        return ":" in self.part


@dataclass(frozen=True)
class Effects:
    axis: Axis
    span_days: int
    days: SpecialDays
    day_off: Floats  # (slots,) what it would change, were the day a Sunday
    events: Mapping[str, Times]
    regressor_scales: Mapping[str, tuple[float, float]]  # each one's mean and standard deviation

    @classmethod
    def of(
        cls,
        axis: Axis,
        at: Moments,
        days: SpecialDays,
        survey: Survey,
        events: Mapping[str, Times],
        regressors: Regressors,
    ) -> "Effects":
        if events and not axis.dated:
            raise DataError("events need dates, but ds are plain numbers; give them as regressors")
        scales = {}
        for name in regressors:
            values = _values(regressors, name, len(at.x))
            varies = values.min() < values.max()
            scales[name] = (
                (float(values.mean()), float(values.std())) if varies else (values[0], np.inf)
            )
        return cls(axis, int(at.day[-1] - at.day[0]), days, survey.day_off, events, scales)

    def standardised(self, regressors: Regressors, count: int) -> Floats:
        columns = np.empty((count, len(self.regressor_scales)))
        for column, (name, (centre, spread)) in enumerate(self.regressor_scales.items()):
            columns[:, column] = (_values(regressors, name, count) - centre) / spread
        return columns

    def blocks(self, at: Moments, standardised: Floats) -> Iterator[Block]:
        yield Block(TREND, np.ones((len(at.x), 1)), 100.0, learned=False)
        cadence = Cadence.of(self.axis)
        if cadence is Cadence.SUBDAILY:
            yield from self._hours(at)
        if cadence is Cadence.DAILY:
            yield Block(
                WEEKLY, (np.eye(7) - 1 / 7)[at.weekday], T["e_week"] * 0.2, main_season=True
            )
            yield Block(
                WEEKLY, (at.weekday >= SATURDAY)[:, None] - 2 / 7, T["e_week"] * 5, main_season=True
            )
        if cadence is not Cadence.NUMERIC:
            yield from self._year(at, cadence)
        if cadence in (Cadence.SUBDAILY, Cadence.DAILY):
            yield from self._holidays(at, cadence)
        if cadence is Cadence.WEEKLY:
            yield from self._holiday_weeks(at)
        for name, times in self.events.items():
            yield Block(f"event:{name}", self._occurrences(at, times)[:, None], 25.0)
        for name, column in zip(self.regressor_scales, standardised.T, strict=True):
            yield Block(f"regressor:{name}", column[:, None], 10.0)

    def _hours(self, at: Moments) -> Iterator[Block]:
        resolved = max(1, int(DAY / (self.axis.step_seconds or DAY) / 2))
        day = _tapered(at.time_of_day, min(resolved, 24), T["day_p"])
        yield Block(DAILY, day, 10.0, main_season=True)
        shape = np.column_stack([np.ones(len(day)), day])
        yield Block(
            WEEKLY, shape * ((at.weekday >= SATURDAY) - 2 / 7)[:, None], 1.0, main_season=True
        )
        yield Block(
            WEEKLY,
            _tapered((at.weekday + at.time_of_day) / 7, 14, 0.5),
            T.get("e_wk2", 0.05),
            main_season=True,
        )
        coarse = shape[:, : 1 + 2 * int(T["perday_k"])]
        for days in ((0, 1, 2, 3), (4, 5, 6)):
            own = [coarse * (at.weekday == weekday)[:, None] for weekday in days]
            yield Block(
                WEEKLY, np.hstack(own), T["e_perday"] * (1 if days[0] == 0 else 3), main_season=True
            )

    def _year(self, at: Moments, cadence: Cadence) -> Iterator[Block]:
        resolved = int(DAYS_A_YEAR * DAY / (self.axis.step_seconds or DAY) / 2 + 0.01)
        if self.span_days < T.get("year_min", 380) or resolved < 1:
            return
        if cadence is Cadence.MONTHLY:
            yield Block(
                YEARLY,
                _tapered(at.slot / 12, resolved, T.get("mon_p", 0.5)),
                T.get("e_mon", 0.5),
                main_season=True,
            )
            if resolved == 6:
                month = at.day.astype("datetime64[D]").astype("datetime64[M]")
                first, last = month.astype("datetime64[D]"), (month + 1).astype("datetime64[D]")
                length = (last - first).view(np.int64)
                workdays = np.busday_count(first, last) - 5 / 7 * length
                yield Block(
                    YEARLY, np.column_stack([workdays, length - 30.44]), T.get("e_td", 0.03)
                )
        else:
            count = min(resolved, int(T["year_k"]))
            yield Block(YEARLY, _tapered(at.day / DAYS_A_YEAR, count, T["year_p"]), T["e_year"])

    def _holidays(self, at: Moments, cadence: Cadence) -> Iterator[Block]:
        table, rows = self.days.rows(at.day)
        as_sunday = self.day_off[at.slot]
        off, year_end = table.off[rows], table.year_end[rows]
        yield Block(
            HOLIDAYS, (year_end * as_sunday)[:, None], T.get("end_v", 0.1), T["end_mean"], False
        )
        weight = np.where(at.weekday < SATURDAY, 1.0, T["wk_load"])[:, None]
        yield Block(HOLIDAYS, table.turn[rows] * np.sqrt(weight), T["e_end"])
        yield Block(HOLIDAYS, year_end[:, None], T.get("e_end0", 1.0))
        if not self.days.names:
            return
        yield Block(HOLIDAYS, (off * as_sunday)[:, None], T.get("hol_v", 0.2), T["hol_mean"], False)
        yield Block(HOLIDAYS, off[:, None], T["e_hol"])
        named = table.named[rows]
        if cadence is Cadence.SUBDAILY:
            yield Block(HOLIDAYS, named * as_sunday[:, None], 0.1, learned=False)
        yield Block(HOLIDAYS, named * weight, T["e_hol"])
        yield Block(HOLIDAYS, table.shared[rows], T["e_eve"])
        yield Block(HOLIDAYS, table.around[rows] * weight, T["e_eve"])

    def _holiday_weeks(self, at: Moments) -> Iterator[Block]:
        """A label may be its period's first day or its last, so both readings get columns."""
        length = round((self.axis.step_seconds or DAY) / DAY)
        table, rows = self.days.rows(at.day)
        totals = np.cumsum(np.column_stack([table.off, table.year_end]), axis=0)
        yield Block(HOLIDAYS, totals[rows + length - 1] - totals[rows - 1], 0.3)
        yield Block(HOLIDAYS, totals[rows] - totals[rows - length], 0.1)

    def _occurrences(self, at: Moments, times: Times) -> Floats:
        times = np.asarray(times, "datetime64[us]")
        days = times.astype("datetime64[D]")
        cadence = Cadence.of(self.axis)
        whole_day = (times == days) & (cadence in (Cadence.SUBDAILY, Cadence.DAILY))
        steps = self.axis.locate(Stamps(times[~whole_day]))
        return 1.0 * (np.isin(at.day, days[whole_day].view(np.int64)) | np.isin(at.x, steps))


def _tapered(cycles: Floats, count: int, power: float) -> Floats:
    """Harmonics whose prior amplitude falls with their frequency."""
    return harmonics(cycles, count) * np.arange(1.0, count + 1).repeat(2) ** (-power / 2)


def _values(regressors: Regressors, name: str, count: int) -> Floats:
    values = np.asarray(regressors.get(name, ()), float)
    if values.shape != (count,) or not np.isfinite(values).all():
        raise DataError(
            f"regressor {name!r} needs a value at each of the {count:,} times; give all"
        )
    return values
