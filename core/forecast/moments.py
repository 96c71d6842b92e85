"""Where on the calendar a series' points fall."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from core.arrays import Bools, Floats, Ints, Times
from core.timeline import Axis

HOUR, DAY = 3_600, 86_400
HOURS_A_WEEK, DAYS_A_YEAR = 168, 365.2425
SATURDAY, SUNDAY = 5, 6
_WEEKDAY_OF_DAY_ZERO = 3  # 1 January 1970 was a Thursday


class Cadence(Enum):
    NUMERIC = auto()
    SUBDAILY = auto()
    DAILY = auto()
    WEEKLY = auto()  # anything between a day and a month
    MONTHLY = auto()  # or longer

    @classmethod
    def of(cls, axis: Axis) -> "Cadence":
        if axis.step_seconds is None:
            return cls.NUMERIC
        days = axis.step_seconds / DAY
        if days <= 1:
            return cls.DAILY if days == 1 else cls.SUBDAILY
        return cls.WEEKLY if days < 30 else cls.MONTHLY


def weekday_of(days: Ints) -> Ints:
    return (days + _WEEKDAY_OF_DAY_ZERO) % 7


def month_bounds(days: Ints) -> tuple[Times, Times]:
    """The first day of each day's month, and of the month after."""
    month = days.astype("datetime64[D]").astype("datetime64[M]")
    return month.astype("datetime64[D]"), (month + 1).astype("datetime64[D]")


@dataclass(frozen=True)
class Moments:
    x: Floats
    day: Ints  # since 1970, on the local clock
    weekday: Ints  # Monday is 0
    time_of_day: Floats  # in [0, 1)
    slot: Ints  # the hour of the week, day of the week or month of the year
    slots: int

    @classmethod
    def of(cls, axis: Axis, x: Floats) -> "Moments":
        cadence = Cadence.of(axis)
        if cadence is Cadence.NUMERIC:
            zeros = np.zeros(len(x), np.int64)
            return cls(x, zeros, zeros, np.zeros(len(x)), zeros, 1)
        wall = axis.wall_times(x)
        day, micros = np.divmod(wall.view(np.int64), DAY * 10**6)
        weekday = weekday_of(day)
        if cadence is Cadence.SUBDAILY:
            slot, slots = 24 * weekday + micros // (HOUR * 10**6), HOURS_A_WEEK
        elif cadence is Cadence.DAILY:
            slot, slots = weekday, 7
        elif cadence is Cadence.MONTHLY:
            slot, slots = wall.astype("datetime64[M]").view(np.int64) % 12, 12
        else:
            slot, slots = np.zeros_like(day), 1
        return cls(x, day, weekday, micros / (DAY * 10**6), slot, slots)

    def __getitem__(self, which: slice | Bools) -> "Moments":
        calendar = self.day[which], self.weekday[which], self.time_of_day[which]
        return Moments(self.x[which], *calendar, self.slot[which], self.slots)


def harmonics(cycles: Floats, count: int) -> Floats:
    """(N, 2 count): the cosine and sine of each of the first multiples of 2π `cycles`."""
    powers = np.empty((count, len(cycles)), complex)
    powers[:1] = np.exp(2j * np.pi * (cycles - np.floor(cycles)))
    for k in range(1, count):
        np.multiply(powers[k - 1], powers[0], out=powers[k])
    return np.ascontiguousarray(powers.T).view(np.float64)


def tapered(cycles: Floats, count: int, power: float) -> Floats:
    """Harmonics whose prior variance falls with this power of their frequency."""
    return harmonics(cycles, count) * np.arange(1.0, count + 1).repeat(2) ** (-power / 2)
