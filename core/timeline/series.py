"""From rows as the user sent them to points that a model can fit."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats, Ints
from core.errors import DataError
from core.timeline.absence import Absent, means_zero
from core.timeline.axis import Axis, DatedAxis, NumericAxis
from core.timeline.frequency import Frequency
from core.timeline.grid import check_size
from core.timeline.placement import place
from core.timeline.stamps import Stamp, Stamps, parse_end, parse_stamps
from core.wording import counted

_DATE_LIKE = "ds were taken as plain numbers; if they are dates, write them as text: 2024-01-31."


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats  # (N,) sorted
    y: Floats  # (N,) finite
    rows: Ints  # (N,) each point's index in the input; -1 for a zero that was filled in
    end: float  # x of the last period observed
    axis: Axis
    notes: list[str]
    offsets: Ints | None = None  # (N,) from UTC; they tell apart the points of a repeated hour

    def labels(self) -> list[str] | list[float]:
        return self.axis.labels(self.x, self.offsets)

    def future(self, h: int) -> tuple[Floats, list[str] | list[float]]:
        """The x, never decreasing, and the labels of the h periods after `end`."""
        last = None
        if isinstance(self.axis, DatedAxis) and self.offsets is not None:
            observed = self.axis.instants(self.x, self.offsets).max()
            last = int(max(observed, self.axis.instants(np.array([self.end]))[0]))
        return self.axis.following(self.end, h, last)

    def unknown_steps(self) -> Floats:
        """The steps up to `end` that have no value. Plain numbers have no steps."""
        if not isinstance(self.axis, DatedAxis):
            return np.zeros(0)
        return _steps_without(self.axis, self.x, self.end)

    def keep(self, which: Ints | slice) -> "Series":
        offsets = None if self.offsets is None else self.offsets[which]
        return replace(
            self, x=self.x[which], y=self.y[which], rows=self.rows[which], offsets=offsets
        )


def prepare(
    stamps: Stamps,
    y: Floats,
    *,
    freq: Frequency | str | None = None,
    timezone: str | None = None,
    absent: Absent = "auto",
    end: Stamp | None = None,
    batch_end: Stamp | None = None,
) -> Series:
    """Sort the rows, lay them on their grid and settle what the missing ones mean.

    NaN in `y` is unknown. `end` is the last period observed; without it, a series whose missing
    rows are zeros runs on to `batch_end`.
    """
    y = np.asarray(y, np.float64)
    if len(stamps) != len(y):
        raise DataError(f"ds has {len(stamps)} values and y has {len(y)}; give one y for each ds")
    if np.isinf(y).any():
        raise DataError(f"y at index {np.isinf(y).argmax()} is infinite; use null for unknown")
    if np.isnan(y).all():
        raise DataError("the series has no known value; give at least one y")
    if stamps.dated:
        freq = Frequency.parse(freq) if isinstance(freq, str) else freq
        axis, x, rows, offsets, notes = place(stamps, freq, timezone, squeeze=absent != "zero")
        series = Series(x, y[rows], rows, float(x[-1]), axis, notes, offsets)
    else:
        series = _numeric(stamps.values, y)
    if end is not None:
        series = _ending_at(series, end)
    known = _without_unknown(series)
    if not isinstance(series.axis, DatedAxis):
        return known
    reach = series.end if end is not None else _reach(series.axis, series.end, batch_end)
    return _with_zeros(known, series.axis, series.x, reach, absent)


def _numeric(x: Floats, y: Floats) -> Series:
    rows = np.lexsort((y, x))
    gaps = np.diff(np.unique(x))
    axis = NumericAxis(float(np.median(gaps)) if gaps.size else 1.0)
    notes = [_DATE_LIKE] if _spell_dates(x) else []
    return Series(x[rows], y[rows], rows, float(x.max()), axis, notes)


def _spell_dates(x: Floats) -> bool:
    """Whether all are like 20240131, or all like 202401."""
    if 1e7 < x[0] < 1e8:
        if not np.isin(x % 100, np.arange(1, 32)).all():
            return False
        x = x // 100
    return bool(((x > 1900_00) & (x < 2100_00) & np.isin(x % 100, np.arange(1, 13))).all())


def _ending_at(series: Series, end: Stamp) -> Series:
    axis = series.axis
    stamps = parse_end(end, isinstance(axis, DatedAxis) and axis.within_days)
    if stamps.dated != axis.dated:
        raise DataError(f"end is {end!r}; write it the way the series' ds are written")
    if isinstance(axis, DatedAxis):
        last = float(np.floor(axis.locate(stamps)[0]))
        check_size(int(last) + 1, axis.grid.freq)
    else:
        last = float(stamps.values[0])
    count = int(np.searchsorted(series.x, last, side="right"))
    if np.isnan(series.y[:count]).all():
        raise DataError(f"the series has no known value up to end, {end}; give a later end")
    if later := len(series.x) - count:
        series.notes.append(f"Left out {counted(later, 'row')} after end, {end}.")
    return replace(series.keep(slice(count)), end=last)


def _without_unknown(series: Series) -> Series:
    unknown = np.isnan(series.y)
    if not unknown.any():
        return series
    series.notes.append(f"The value is unknown in {counted(int(unknown.sum()), 'row')}.")
    return series.keep(np.flatnonzero(~unknown))


def _reach(axis: DatedAxis, end: float, batch_end: Stamp | None) -> float:
    if not isinstance(batch_end, str):
        return end
    return max(end, float(np.floor(axis.locate(parse_stamps([batch_end]))[0])))


def _steps_without(axis: DatedAxis, x: Floats, end: float) -> Floats:
    absent = np.ones(int(end) + 1, bool)
    absent[x.astype(np.int64)] = False
    steps = np.flatnonzero(absent).astype(np.float64)
    return steps[axis.exists(steps)] if steps.size else steps


def _with_zeros(
    series: Series, axis: DatedAxis, listed: Floats, reach: float, absent: Absent
) -> Series:
    """Fill in the steps up to `reach` that no row lists, where they mean zero."""
    if reach > series.end and not means_zero(np.array([reach]), series.x, series.y, absent)[0]:
        reach = series.end
    check_size(int(reach) + 1, axis.grid.freq)
    missing = _steps_without(axis, listed, reach)
    if not missing.size:
        return series
    zero = means_zero(missing, series.x, series.y, absent)
    if reach > series.end:
        zero |= missing > series.end
    for steps, meaning, other in (
        (missing[zero], "zero", "unknown"),
        (missing[~zero], "unknown", "zero"),
    ):
        if steps.size:
            remedy = f"; set absent to '{other}' if that is wrong" if absent == "auto" else ""
            series.notes.append(
                f"Took {counted(len(steps), 'missing period')} as {meaning}, "
                f"the first on {axis.labels(steps[:1])[0]}{remedy}."
            )
    zeros = missing[zero]
    at = np.searchsorted(series.x, zeros)
    offsets = axis.offsets(zeros)
    if series.offsets is not None and offsets is not None:
        offsets = np.insert(series.offsets, at, offsets)
    return replace(
        series,
        x=np.insert(series.x, at, zeros),
        y=np.insert(series.y, at, 0.0),
        rows=np.insert(series.rows, at, -1),
        end=reach,
        offsets=offsets,
    )
