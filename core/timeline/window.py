"""A span of time cut into steps, on which events are counted."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from core.arrays import Floats, Ints, PlainData
from core.errors import DataError
from core.timeline.clock import Clock
from core.timeline.frequency import Frequency
from core.timeline.grid import Grid, check_size
from core.timeline.stamps import Stamps, parse_stamps
from core.timeline.ticks import DAY, HOUR, SECOND, as_times, date_text, time_text


@dataclass(frozen=True)
class Window:
    """`[start, end)`, in UTC ticks. Steps run from `start`; the last may be cut short."""

    start: int
    end: int
    freq: Frequency
    clock: Clock

    @classmethod
    def spanning(
        cls,
        events: list[Stamps],
        freq: Frequency | str = "D",
        timezone: str | None = None,
        *,
        start: str | None = None,
        end: str | None = None,
    ) -> Self:
        """Whole steps around all the events, except where `start` or `end` is given.

        Without `timezone`, the clock is that of `start`'s offset, or else UTC.
        """
        freq = Frequency.parse(freq) if isinstance(freq, str) else freq
        if freq.unit == "B":
            raise DataError("events are counted on every day of the week; use freq D, not B")
        given = [None if text is None else parse_stamps([text]) for text in (start, end)]
        clock = Clock.named(timezone)
        if timezone is None and given[0] is not None and given[0].offsets is not None:
            clock = Clock(offsets=(int(given[0].offsets[0]),))
        first, stop = (None if s is None else int(s.instants(clock)[0]) for s in given)
        if first is None or stop is None:
            earliest, latest = extremes(events, clock)
            first = _step_start(earliest, freq, clock) if first is None else first
            if stop is None:
                stop = cls(first, max(first, latest) + 1, freq, clock)._whole_steps_end()
        window = cls(first, stop, freq, clock)
        if stop <= first:
            opens, closes = window.bounds()
            raise DataError(f"the window from {opens} to {closes} is empty; put end after start")
        check_size((stop - first) // freq.ticks, freq)
        return window

    @classmethod
    def from_state(cls, state: PlainData) -> Self:
        clock = Clock(state["timezone"], offsets=(state["offset"],))
        return cls(state["start"], state["end"], Frequency.parse(state["freq"]), clock)

    def state(self) -> PlainData:
        return {
            "version": 1,
            "start": self.start,
            "end": self.end,
            "freq": str(self.freq),
            "timezone": self.clock.zone,
            "offset": self.clock.offsets[0],
        }

    @cached_property
    def edges(self) -> Ints:
        """(size + 1,) UTC ticks."""
        edges = self._edges_beyond(self.end)
        return np.append(edges[edges < self.end], self.end)

    @property
    def size(self) -> int:
        return len(self.edges) - 1

    @property
    def widths(self) -> Floats:
        """Seconds in each step: months differ, as do days when the clock changes."""
        return np.diff(self.edges) / SECOND

    @property
    def step_seconds(self) -> float:
        return self.freq.ticks / SECOND

    def bounds(self) -> list[str]:
        """`start` and `end`, as text in UTC."""
        return time_text(np.array([self.start, self.end]), np.zeros(2, np.int64))

    def stamps(self) -> Stamps:
        """Each step's start, as a date where steps are whole days or longer."""
        offsets = self.clock.offsets_at(self.edges[:-1])
        wall = self.edges[:-1] + offsets
        # Where the clock skips midnight, that day starts at one o'clock.
        if self.freq.ticks >= DAY and self._wall_start % DAY == 0 and (wall % DAY <= HOUR).all():
            return Stamps(as_times(wall - wall % DAY))
        return Stamps(as_times(wall), offsets)

    def labels(self) -> list[str]:
        starts = self.stamps()
        if starts.offsets is None:
            return date_text(starts.ticks)
        return time_text(starts.ticks, starts.offsets)

    def steps(self, stamps: Stamps) -> Ints:
        """The step that holds each event: -1 before the window, and `size` after it."""
        return np.searchsorted(self.edges, stamps.instants(self.clock), side="right") - 1

    def positions(self, stamps: Stamps) -> Floats:
        """In fractional steps: below 0 before the window, and `size` or more after it."""
        instants = stamps.instants(self.clock)
        steps = np.searchsorted(self.edges[1:-1], instants, side="right")
        starts = self.edges[steps]
        positions = steps + (instants - starts) / (self.edges[steps + 1] - starts)
        # Rounding must not carry an event's last microsecond into the next step.
        inside = instants < self.end
        return np.minimum(positions, np.nextafter(steps + 1.0, 0), out=positions, where=inside)

    def count(self, stamps: Stamps) -> Ints:
        """(size,) events in each step."""
        return np.bincount(self.steps(stamps) + 1, minlength=self.size + 2)[1:-1]

    def cut_after(self, events: list[Stamps]) -> Self:
        """Ending with the last event's hour or date, so that an unfinished step is no collapse."""
        _, last = extremes(events, self.clock)
        if last < self.start:
            return self
        end = last - last % HOUR + HOUR
        if all(stamps.are_days for stamps in events if len(stamps)):
            wall = self.clock.wall(np.array([last]))
            end = int(self.clock.instants(wall - wall % DAY + DAY)[0])
        return replace(self, end=min(end, self.end))

    def extended(self, h: int) -> Self:
        """The same start, with h more steps."""
        return self._with_size(self.size + h)

    def starting_at(self, start: str) -> Self:
        """As many steps, from another start."""
        first = int(parse_stamps([start]).instants(self.clock)[0])
        return replace(self, start=first)._with_size(self.size)

    @property
    def _wall_start(self) -> int:
        """One o'clock on a day whose midnight was skipped counts as that midnight."""
        just_before, wall = self.clock.wall(np.array([self.start - 1, self.start])).tolist()
        return just_before + 1 if just_before < wall and (just_before + 1) % DAY == 0 else wall

    def _with_size(self, size: int) -> Self:
        edges = self._edges_beyond(self.start + size * self.freq.ticks)
        return replace(self, end=int(edges[size]))

    def _whole_steps_end(self) -> int:
        edges = self._edges_beyond(self.end)
        return int(edges[np.searchsorted(edges, self.end)])

    def _edges_beyond(self, instant: int) -> Ints:
        """Steps of an hour or less are equally long; longer ones follow the wall clock."""
        count = (instant - self.start) // self.freq.ticks
        check_size(count, self.freq)
        steps = np.arange(count + 4)
        if self.freq.ticks <= HOUR:
            return self.start + steps * self.freq.ticks
        grid = Grid.through(self._wall_start, self.freq)
        wall = grid.times(grid.periods(np.array([self._wall_start])) + steps[1:])
        return np.unique(np.append(self.start, self.clock.instants(wall)))


def extremes(events: list[Stamps], clock: Clock) -> tuple[int, int]:
    """The first and the last instant of them all."""
    instants = [stamps.instants(clock) for stamps in events if len(stamps)]
    if not instants:
        raise DataError("there are no events to take the window from; give start and end")
    return int(min(map(np.minimum.reduce, instants))), int(max(map(np.maximum.reduce, instants)))


def _step_start(instant: int, freq: Frequency, clock: Clock) -> int:
    """The start of the calendar's hour, day, week or month that holds `instant`."""
    grid = Grid.calendar(freq if freq.ticks < DAY else replace(freq, multiple=1))
    wall = clock.wall(np.array([instant]))
    return int(clock.instants(grid.times(grid.periods(wall)))[0])
