"""The periods over which a log is counted: those that it covers to their end."""

from dataclasses import dataclass, replace

import numpy as np

from app.files.options import FileOptions
from app.files.selection import instant
from core.errors import DataError
from core.timeline import Frequency, Stamps, Window
from core.timeline.clock import Clock
from core.timeline.ticks import DAY, as_times

# A period is finished if, going by the others, no more than this share of it was still to come.
_UNSEEN_SHARE = 0.02
_SAMPLED_EVENTS = 50_000


@dataclass(frozen=True)
class Periods:
    window: Window
    stamps: Stamps  # each period's label
    notes: list[str]


def counted_periods(
    events: list[Stamps],
    freq: Frequency,
    timezone: str | None,
    start: str | None,
    end: str | None,
    options: FileOptions,
) -> Periods:
    """`end` is the last period to count. Otherwise `until` or the log's last event ends them."""
    clock = Clock.named(timezone) if timezone else Clock()
    freq = Frequency("D") if freq.unit == "B" else freq  # weekends are dropped with the series'
    every = Stamps.join(events)
    instants = every.instants(clock)
    first, last = int(instants.min()), int(instants.max())
    first = instant(start, clock) if start else first
    first = max(first, instant(options.since, clock)) if options.since else first
    until = instant(options.until, clock) if options.until else last + 1
    if end:
        last = instant(end, clock) + (
            DAY - 1 if len(end) == len("2014-02-03") and freq.ticks < DAY else 0
        )
    cut = until <= last and options.until is not None
    last = until - 1 if cut else last
    if last < first:
        raise DataError(
            "no event lies within the dates asked for; check start, end, since and until"
        )
    window = Window.spanning([Stamps.utc(as_times(np.array([first, last])))], freq, timezone)

    notes = []
    sample = every[:: 1 + len(every) // _SAMPLED_EVENTS]
    if window.end > until if cut else not end and _is_unfinished(window, sample, last):
        if window.size == 1:
            raise DataError(f"the log covers less than one period of {freq}; set a finer freq")
        notes.append(
            f"The period from {window.labels()[-1]} was left out, as the log stops before its end; "
            "set end to count it."
        )
        window = replace(window, end=int(window.edges[-2]))
    return Periods(
        window, _labels(window, zoned=bool(timezone) or every.offsets is not None), notes
    )


def _is_unfinished(window: Window, sample: Stamps, last: int) -> bool:
    reached = window.positions(Stamps.utc(as_times(np.array([last]))))[0] % 1
    if sample.are_days:  # the last date is covered to its end
        reached += DAY / 1e6 / window.widths[-1]
    positions = window.positions(sample)
    earlier = positions[(positions >= 0) & (positions < window.size - 1)]
    # One imagined event, anywhere in a period, stands in where there are few to go by.
    unseen = (np.count_nonzero(earlier % 1 > reached) + max(0, 1 - reached)) / (len(earlier) + 1)
    return bool(unseen > _UNSEEN_SHARE)


def _labels(window: Window, zoned: bool) -> Stamps:
    if window.freq.at_end:
        return Stamps(window.extended(1).stamps().values[1:] - np.timedelta64(1, "D"))
    return window.stamps() if zoned else Stamps(window.stamps().values)
