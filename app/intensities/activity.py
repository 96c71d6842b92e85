"""One user's events inside the window."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.intensities.request import WindowOptions
from app.intensities.users import stamps_of
from app.jobs.records import Input
from core.arrays import Floats
from core.intensity import Sittings
from core.timeline import Window
from core.timeline.ticks import MINUTE
from core.wording import counted


@dataclass(frozen=True)
class Activity:
    positions: Floats  # (events,) in steps, sorted
    sittings: Sittings | None  # if they were asked for; in minutes
    notes: list[str]

    @classmethod
    def of(cls, item: Input, window: Window, options: WindowOptions) -> Self:
        stamps = stamps_of(item)
        instants = stamps.instants(window.clock)
        order = np.argsort(instants)
        first, stop = np.searchsorted(instants, [window.start, window.end], sorter=order).tolist()
        inside = order[first:stop]
        stamps, instants = stamps[inside], instants[inside]

        notes = []
        if before_or_after := item.size - len(inside):
            notes.append(
                f"Left out {counted(before_or_after, 'event')} outside the window: "
                f"{first:,} before it and {item.size - stop:,} after."
            )
        if repeats := int(np.count_nonzero(instants[1:] == instants[:-1])):
            events = counted(repeats, "event")
            notes.append(f"Counted {events} with the same timestamp as an earlier one.")
        sittings = None
        if options.sittings:
            sittings = Sittings.of((instants - window.start) / MINUTE, options.sitting_gap)
            if len(stamps) and stamps.are_days:
                notes.append("The timestamps have no time of day, so sittings are whole days.")
        return cls(window.positions(stamps), sittings, notes)

    @property
    def arrivals(self) -> Floats:
        """When the user turned up: at each sitting's first event, or else at every event."""
        return self.positions if self.sittings is None else self.positions[self.sittings.firsts]
