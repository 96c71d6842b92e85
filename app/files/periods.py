"""The periods over which a log is counted: those that it covers to their end."""

from dataclasses import dataclass, replace

import numpy as np

from app.files.options import FileOptions
from app.files.selection import instant
from core.errors import DataError
from core.timeline import Frequency, Stamps, Window
from core.timeline.clock import Clock
from core.timeline.stamps import parse_end
from core.timeline.ticks import DAY, SECOND, as_times
from core.timeline.window import extremes

# A period is finished if, going by the others, no more than this share of it was still to come.
_UNSEEN_SHARE = 0.02
_SAMPLED_EVENTS = 50_000


@dataclass(frozen=True)
class Counting:
    freq: Frequency
    timezone: str | None
    start: str | None
    end: str | None  # the last period to count, finished or not


@dataclass(frozen=True)
class Periods:
    window: Window
    stamps: Stamps  # each period's label
    notes: list[str]


def counted_periods(events: list[Stamps], counting: Counting, options: FileOptions) -> Periods:
    clock = Clock.named(counting.timezone)
    # Business days are counted as days; the series then leaves out its weekends.
    freq = Frequency("D") if counting.freq.unit == "B" else counting.freq
    first, last = extremes(events, clock)
    first = instant(counting.start, clock) if counting.start else first
    first = max(first, instant(options.since, clock)) if options.since else first
    if counting.end:
        last = int(parse_end(counting.end, within_days=freq.ticks < DAY).instants(clock)[0])
    until = instant(options.until, clock) if options.until else None
    is_cut = until is not None and until <= last
    last = last if until is None else min(last, until - 1)
    span = Stamps.utc(as_times(np.array([first, max(first, last)])))
    window = Window.spanning([span], freq, clock.zone)
    if last < window.start:
        raise DataError("no event lies within the dates asked for; check end, since and until")

    notes = []
    stride = 1 + sum(map(len, events)) // _SAMPLED_EVENTS
    sample = Stamps.join([stamps[::stride] for stamps in events])
    if is_cut:
        unfinished = window.end != until
    else:
        unfinished = not counting.end and _is_unfinished(window, sample, last)
    if unfinished:
        if window.size == 1:
            raise DataError(f"the log covers less than one period of {freq}; set a finer freq")
        notes.append(
            f"The period from {window.labels()[-1]} was left out, as the log stops before its end; "
            "set end to count it."
        )
        window = replace(window, end=int(window.edges[-2]))
    zoned = clock.zone is not None or sample.offsets is not None
    return Periods(window, _labels(window, zoned), notes)


def _is_unfinished(window: Window, sample: Stamps, last: int) -> bool:
    reached = window.positions(Stamps.utc(as_times(np.array([last]))))[0] % 1
    if sample.are_days:  # the last date is covered to its end
        reached += DAY / SECOND / window.widths[-1]
    positions = window.positions(sample)
    earlier = positions[(positions >= 0) & (positions < window.size - 1)]
    # One imagined event, anywhere in a period, stands in where there are few to go by.
    unseen = (np.count_nonzero(earlier % 1 > reached) + max(0, 1 - reached)) / (len(earlier) + 1)
    return bool(unseen > _UNSEEN_SHARE)


def _labels(window: Window, zoned: bool) -> Stamps:
    if window.freq.at_end:
        return Stamps(window.extended(1).stamps().values[1:] - np.timedelta64(1, "D"))
    return window.stamps() if zoned else Stamps(window.stamps().values)
