"""Plain series as a clustering's input: the grid that they share, and each one's curve on it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from app.clusterings.curves import CurveMaker, left_out, with_curve
from app.clusterings.request import StoredOptions
from app.errors import InvalidRequest
from app.intensities.users import window_of
from app.jobs.records import Input, Intake, Job, Result
from core.arrays import Floats, Ints
from core.errors import DataError
from core.timeline import Absent, DatedAxis, Stamps, Window, prepare
from core.timeline.absence import means_zero


class SeriesRows(NamedTuple):
    unique_id: str
    stamps: Stamps | None
    y: Floats
    notes: list[str]

    def as_input(self) -> Input:
        ds = None if self.stamps is None else self.stamps.state()
        return Input(self.unique_id, {"ds": ds, "y": self.y, "notes": self.notes}, len(self.y))


def take_series(
    batch: Sequence[SeriesRows], options: StoredOptions, window: Window | None
) -> Intake:
    """Dated series lie on a window: the given one, or else that of `options`."""
    inputs = [rows.as_input() for rows in batch]
    stamps = [rows.stamps for rows in batch if rows.stamps is not None and len(rows.stamps)]
    if len({rows.stamps and rows.stamps.dated for rows in batch if len(rows.y)}) > 1:
        raise InvalidRequest.at([(["series"], "give ds as dates in all, numbers in all, or none")])
    if stamps:
        window = (window or _span(stamps, options)) if stamps[0].dated else None
    if window:
        options = options.model_copy(update={"freq": str(window.freq)})
        return Intake(options, inputs, {"ds": window.labels()}, {"window": window.state()})
    if stamps:
        labels = np.unique(np.concatenate([each.values for each in stamps]))
    else:
        lengths = Counter(len(rows.y) for rows in batch)
        labels = np.arange(max(lengths, key=lambda length: (lengths[length], length)))
    unused = [name for name in ("start", "end") if getattr(options, name)]
    notes = [f"{name} was not used, as the series have no dates." for name in unused]
    return Intake(options, inputs, {"ds": labels.tolist(), "notes": notes})


def _span(stamps: list[Stamps], options: StoredOptions) -> Window:
    """Without `freq`, the steps are the series' own, and are labelled as their rows are."""
    freq, start = options.freq, options.start
    if "freq" not in options.model_fields_set:
        freq = _frequency(max(stamps, key=len), options.timezone)
        earliest = min(stamps, key=lambda each: each.sort_keys().min())
        start = start or str(_distinct(earliest)[:1].labels()[0])
    freq = "D" if freq == "B" else freq
    return Window.spanning(stamps, freq, options.timezone, start=start, end=options.end)


def _frequency(stamps: Stamps, timezone: str | None) -> str:
    stamps = _distinct(stamps)
    axis = prepare(stamps, np.ones(len(stamps)), timezone=timezone).axis
    assert isinstance(axis, DatedAxis)
    return str(axis.grid.freq)


def _distinct(stamps: Stamps) -> Stamps:
    """In order of time."""
    return stamps[np.unique(stamps.sort_keys(), return_index=True)[1]]


def of_series(job: Job[StoredOptions]) -> CurveMaker:
    labels = np.array(job.summary["ds"])
    window = window_of(job) if "window" in job.context else None

    def lay(item: Input) -> Result:
        y, notes = item.data["y"], item.data["notes"]
        if np.isnan(y).all():
            raise DataError("The series has no known value. Give at least one y.")
        if item.data["ds"] is None:
            if len(y) != len(labels):
                raise DataError(
                    f"The series has {len(y):,} values and the grid {len(labels):,} steps. "
                    "Give one value for each step, with null for an unknown one."
                )
            return _without_gaps(y, notes)
        stamps = Stamps.from_state(item.data["ds"])
        _refuse_repeats(stamps)
        steps = window.steps(stamps) if window else np.searchsorted(labels, stamps.values)
        curve, remarks = _totals(steps, y, len(labels), job.options.absent)
        return _without_gaps(curve, notes + remarks)

    return lay


def _refuse_repeats(stamps: Stamps) -> None:
    _, firsts, counts = np.unique(stamps.sort_keys(), return_index=True, return_counts=True)
    if counts.max() > 1:
        repeated = stamps[firsts[counts > 1]].labels()[0]
        raise DataError(f"{repeated} appears more than once. Give one row for each ds.")


def _totals(steps: Ints, y: Floats, size: int, absent: Absent) -> tuple[Floats, list[str]]:
    """The sum of the rows in each step, NaN where it is unknown, and notes on what was assumed."""
    inside = (steps >= 0) & (steps < size)
    notes = [] if inside.all() else [f"Rows outside the window were left out: {sum(~inside):,}."]
    totals = np.bincount(steps[inside], y[inside], size).astype(float)
    missing = np.flatnonzero(np.bincount(steps[inside], minlength=size) == 0)
    totals[missing] = np.nan
    known = np.flatnonzero(~np.isnan(totals))
    if len(missing) and len(known):
        zeros = missing[
            means_zero(missing.astype(float), known.astype(float), totals[known], absent)
        ]
        totals[zeros] = 0
        notes += [f"Steps without a row were taken as zero: {len(zeros):,}."] if len(zeros) else []
    return totals, notes


def _without_gaps(curve: Floats, notes: list[str]) -> Result:
    known = np.flatnonzero(~np.isnan(curve))
    if not len(known) or known[-1] - known[0] + 1 < len(curve) / 2:
        return left_out("its known values span less than half of the grid", notes)
    if not curve[known].any():
        return left_out("it is zero throughout, so it has no shape", notes)
    if unknown := len(curve) - len(known):
        notes = [*notes, f"Unknown steps were filled in from their neighbours: {unknown:,}."]
        curve = np.interp(np.arange(len(curve)), known, curve[known])
    if not np.isfinite(curve).all():
        raise DataError("The values are too large to add up. Give them in a larger unit.")
    return with_curve(curve, notes)
