"""The days and hours of the week that a series keeps. The others are squeezed out of its axis."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Ints
from core.timeline.grid import Grid
from core.timeline.ticks import DAY, MINUTE, MONDAY

_DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_WORKING_DAYS = np.arange(7) < 5
_MIN_FILL = 0.8  # a series with more holes than this leaves is sparse, not closed
_MAX_CHANCE = 0.05  # that some slot was missed every time by accident
_STRAY_SHARE, _WEEKS_TO_TELL = 0.03, 10


@dataclass(frozen=True, eq=False)
class Schedule:
    kept: Bools  # (7, periods in a day), from Monday
    monday: int  # the first period of some Monday

    @classmethod
    def working_days(cls) -> "Schedule":
        return cls(_WORKING_DAYS[:, None], MONDAY // DAY)

    @property
    def is_working_days(self) -> bool:
        return np.array_equal(self.kept, _WORKING_DAYS[:, None])

    def keeps(self, periods: Ints) -> Bools:
        return self.kept.ravel()[(periods - self.monday) % self.kept.size]

    def squeeze(self, periods: Ints) -> Ints:
        """Number the kept periods consecutively. A closed one gets the number of the one before."""
        weeks, slots = np.divmod(periods - self.monday, self.kept.size)
        counts = np.cumsum(self.kept)
        return weeks * counts[-1] + counts[slots] - 1

    def expand(self, steps: Ints) -> Ints:
        slots = np.flatnonzero(self.kept)
        weeks, ranks = np.divmod(steps, len(slots))
        return self.monday + weeks * self.kept.size + slots[ranks]

    def note(self) -> str:
        open_days = self.kept.any(axis=1)
        closed = [f"{_DAY_NAMES[day]}s" for day in np.flatnonzero(~open_days)]
        if not self.kept[open_days].all():
            closed.append("some times of day")
        return f"The series has no rows for {' or '.join(closed)}, so forecasts skip them."


def find_schedule(grid: Grid, periods: Ints) -> Schedule | None:
    """None unless the sorted `periods` miss some slots of the week too regularly for chance."""
    step = grid.freq.ticks
    if step < MINUTE or DAY % step or periods[-1] - periods[0] < len(periods):
        return None
    monday, shape = MONDAY // step, (7, DAY // step)
    size = shape[0] * shape[1]
    periods = periods[~_on_stray_days((periods - monday) // shape[1])]
    seen = np.bincount((periods - monday) % size, minlength=size).reshape(shape)
    slots = np.arange(size).reshape(shape) + monday
    due = (periods[-1] - slots) // size - (periods[0] - 1 - slots) // size

    # Whole weekdays, then times of day, then single slots such as Saturday afternoon.
    kept = np.ones(shape, bool)
    missed = 1 - seen.sum() / (due[seen > 0].sum() + 1)
    for pooled in (1, 0, ()):
        rows, chances = (np.sum(count * kept, pooled, keepdims=True) for count in (seen, due))
        unlikely = max(missed, 0.0) ** chances * rows.size < _MAX_CHANCE
        kept &= ~((rows == 0) & (chances >= 2) & (unlikely | (missed * (len(periods) + 1) < 1.5)))
    if not seen[5:].any() and due[5:].all() and (seen >= due)[:5][kept[:5]].all():
        kept[5:] = False  # one weekend is evidence enough
    if kept.all() or seen.sum() < _MIN_FILL * due[kept].sum():
        return None
    return Schedule(kept, monday)


def _on_stray_days(days: Ints) -> Bools:
    """A special Saturday or two do not open every Saturday; the last two in a row do."""
    seen, weeks = np.unique(days), (days[-1] - days[0]) // 7
    ever, lately = (
        np.bincount(each % 7, minlength=7) for each in (seen, seen[seen > days[-1] - 14])
    )
    rare = (ever <= 1 + _STRAY_SHARE * weeks) & (lately < 2)
    return rare[days % 7] & (weeks >= _WEEKS_TO_TELL and ever.max() >= _MIN_FILL * weeks)
