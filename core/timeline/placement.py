"""Finding a dated series' axis, and each row's step on it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from core.arrays import Floats, Ints
from core.errors import DataError
from core.timeline.axis import DatedAxis
from core.timeline.clock import Clock
from core.timeline.frequency import Frequency
from core.timeline.grid import check_size, fit_grid
from core.timeline.schedule import Schedule, find_schedule
from core.timeline.stamps import Stamps
from core.timeline.ticks import DAY


class Placement(NamedTuple):
    axis: DatedAxis
    x: Floats  # sorted, from 0
    rows: Ints
    offsets: Ints | None
    notes: list[str]


def place(stamps: Stamps, freq: Frequency | None, timezone: str | None, squeeze: bool) -> Placement:
    """With `squeeze`, the days and hours that the series never keeps get no step."""
    clock = _clock(stamps, timezone)
    as_written = stamps.offsets is None or (stamps.are_days and (not freq or freq.ticks >= DAY))
    wall = stamps.ticks if as_written else stamps.wall(clock)
    rows = np.argsort(wall, kind="stable")
    if stamps.offsets is not None:
        rows = np.lexsort((stamps.sort_keys(), wall))
    wall = wall[rows]
    grid, periods = fit_grid(wall, freq)
    check_size(int(periods[-1] - periods[0]) + 1, grid.freq)
    axis = DatedAxis(grid, None, clock, 0)
    offsets = _offsets(axis, stamps[rows], wall) if axis.within_days else None
    _refuse_repeats(axis, stamps, rows, periods, offsets)

    notes = []
    if freq is None and len(rows) == 1:
        notes.append(f"One row shows no frequency, so {grid.freq} was assumed; set freq otherwise.")
    if moved := np.count_nonzero(
        grid.times(periods) != (wall if axis.within_days else wall - wall % DAY)
    ):
        notes.append(f"Rows that lie off the {grid.freq} grid were moved onto it: {moved:,}.")
    if grid.freq.unit == "B":
        schedule: Schedule | None = Schedule.working_days()
        left_out = "Weekend rows were left out, as freq is B"
    elif schedule := find_schedule(grid, periods) if squeeze else None:
        notes.append(schedule.note())
        left_out = "Stray rows on those days were left out"
        if schedule.is_working_days:
            grid = replace(grid, freq=Frequency("B"))
    if schedule and not (kept := schedule.keeps(periods)).all():
        if not kept.any():
            raise DataError("freq is B, but every row is on a weekend; use D")
        notes.append(f"{left_out}: {np.sum(~kept):,}.")
        periods, rows = periods[kept], rows[kept]
        offsets = None if offsets is None else offsets[kept]
    steps = periods if schedule is None else schedule.squeeze(periods)
    axis = DatedAxis(grid, schedule, clock, int(steps[0]))
    return Placement(axis, (steps - steps[0]).astype(np.float64), rows, offsets, notes)


def _clock(stamps: Stamps, timezone: str | None) -> Clock | None:
    if timezone is not None:
        return Clock.named(timezone)
    return None if stamps.offsets is None else Clock.observed(stamps.sort_keys(), stamps.offsets)


def _offsets(axis: DatedAxis, stamps: Stamps, wall: Ints) -> Ints | None:
    """A local time that is listed twice where the clock shows it twice gets both offsets."""
    if axis.clock is None:
        return None
    if stamps.offsets is not None:
        return wall - stamps.sort_keys()
    before, after = axis.clock.wall_offsets(wall)
    again = np.append(False, np.diff(wall) == 0)
    return np.where(again & (before > after), after, before)


def _refuse_repeats(
    axis: DatedAxis, stamps: Stamps, rows: Ints, periods: Ints, offsets: Ints | None
) -> None:
    repeated = periods[1:] == periods[:-1]
    if offsets is not None:
        repeated &= offsets[1:] == offsets[:-1]
    if not repeated.any():
        return
    at = int(repeated.argmax())
    first, second = stamps[rows[at : at + 2]].labels()
    if first != second:
        finer = "write ds as plain numbers" if axis.freq == "s" else "set a finer freq"
        raise DataError(
            f"{first} and {second} fall in the same period of {axis.freq}; "
            f"give one row for each period, or {finer}"
        )
    hint = ", or set timezone if the clock went back" if axis.within_days and not axis.clock else ""
    raise DataError(f"{first} appears twice; keep one row or add them up{hint}")
