"""Numbered periods on a wall clock, and finding the ones that a series was observed on."""

from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Ints
from core.errors import DataError
from core.timeline.frequency import MONTHS, WEEKDAYS, Frequency
from core.timeline.ticks import DAY, HOUR, MINUTE, MONDAY, SECOND, WEEK, month_of, month_start

MAX_STEPS = 1_000_000
LAST_DAY = 30 * DAY  # into a month: clipped to each month's length, it is always the last day

_USUAL_STEPS = np.array(
    [n * unit for unit in (SECOND, MINUTE) for n in (1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30)]
    + [n * HOUR for n in (1, 2, 3, 4, 6, 8, 12, 24)]
)
_DAYS_APART = {"W": (7, 7), "MS": (28, 31), "QS": (89, 92), "YS": (365, 366)}
_FEWEST_USUAL_GAPS, _USUAL_SHARE = 5, 0.8


def check_size(steps: int, freq: Frequency) -> None:
    if steps > MAX_STEPS:
        raise DataError(
            f"the dates span {steps:,} steps of {freq}, and the limit is {MAX_STEPS:,}; "
            "use a coarser freq or a shorter span, and check the first and last dates"
        )


@dataclass(frozen=True)
class Grid:
    """Period i is labelled `phase + i` steps after 1970; `phase` is in ticks, or else in months."""

    freq: Frequency
    phase: int
    into_month: int = 0

    @classmethod
    def through(cls, wall: int, freq: Frequency) -> "Grid":
        if not freq.months:
            return cls(freq, wall % freq.ticks)
        month = month_of(np.array([wall]))
        return cls(freq, int(month[0]) % freq.months, wall - int(month_start(month)[0]))

    @classmethod
    def calendar(cls, freq: Frequency) -> "Grid":
        """Periods that start at midnight, on Monday, in January, or at the frequency's anchor."""
        if freq.months:
            month = MONTHS.index(freq.anchor) + freq.at_end if freq.anchor else 0
            return cls(freq, month % freq.months)
        return cls(
            freq, MONDAY + WEEKDAYS.index(freq.anchor or "MON") * DAY if freq.unit == "W" else 0
        )

    def periods(self, wall: Ints) -> Ints:
        """The period that holds each time."""
        if not self.freq.months:
            return (wall - self.phase) // self.freq.ticks
        months = month_of(wall) - self.phase
        if self.into_month == LAST_DAY and self.freq.at_end:
            months += self.freq.months - 1
        return months // self.freq.months

    def times(self, periods: Ints) -> Ints:
        """The wall time that labels each period."""
        if not self.freq.months:
            return self.phase + periods * self.freq.ticks
        months = self.phase + periods * self.freq.months
        last_day = month_start(months + 1) - DAY + self.into_month % DAY
        return np.minimum(month_start(months) + self.into_month, last_day)


def fit_grid(wall: Ints, freq: Frequency | None) -> tuple[Grid, Ints]:
    """The grid of these sorted times, labelled as they are, and the period of each."""
    gaps = np.diff(wall)
    gaps = gaps[gaps > 0]
    if freq is None and (wall % DAY).any():
        freq = _frequency_within_days(gaps)
    if freq is not None and (freq.ticks < DAY or (not freq.months and freq.ticks % DAY)):
        return _snap(wall, Grid.through(int(wall[-1]), freq))
    days = _snap(wall, Grid(Frequency("D"), 0))[1] * DAY
    freq = freq or _frequency_of_days(days)
    if freq.months:
        grid = _month_grid(days, freq)
        return grid, grid.periods(days)
    return _day_grid(days, freq)


def _snap(wall: Ints, exact: Grid) -> tuple[Grid, Ints]:
    """Times off the grid go to the period that holds them, or the nearest if that is steadier."""
    freq = exact.freq
    if not ((wall - exact.phase) % freq.ticks).any():
        return exact, exact.periods(wall)
    grid = Grid(freq, 0)
    holding, nearest = grid.periods(wall), grid.periods(wall + freq.ticks // 2)
    regular = [np.count_nonzero(np.diff(periods) == 1) for periods in (holding, nearest)]
    return grid, nearest if regular[1] > regular[0] else holding


def _frequency_within_days(gaps: Ints) -> Frequency | None:
    """None if these are days or longer, whatever time of day each was taken at."""
    if gaps.size == 0:
        return Frequency("h")
    ordered = np.sort(gaps)
    if ordered[len(gaps) // 10] >= 20 * HOUR:
        return None
    common = int(np.gcd.reduce(gaps))
    if common % SECOND == 0 and ordered[len(gaps) // 10] == common:
        return Frequency.of_ticks(common)
    if common % HOUR == 0 and ordered[0] == common and ordered[len(gaps) // 10] != np.median(gaps):
        return Frequency.of_ticks(common)  # sparse hours
    # Missing rows lengthen some gaps, and jitter spreads the others around the step.
    typical = np.median(gaps[gaps < 1.6 * ordered[len(gaps) // 4]])
    nearest = np.abs(np.log(_USUAL_STEPS / typical)).argmin()
    return Frequency.of_ticks(int(_USUAL_STEPS[nearest]))


def _frequency_of_days(days: Ints) -> Frequency:
    gaps = np.diff(days) // DAY
    gaps = gaps[gaps > 0]
    if gaps.size == 0 or gaps.min() == 1:
        return _despite_strays(gaps)
    common = int(np.gcd.reduce(gaps))
    months = month_of(days)
    # The first or last working day of each month, say, or its second Tuesday.
    near_day = len(gaps) > 2 and common <= 7 and np.ptp(days - month_start(months)) <= 6 * DAY
    if gaps.min() >= 25 and (_on_same_day(days) or near_day) and months[-1] > months[0]:
        month_gaps = months[1:] - months[:-1]
        return Frequency.of_months(_step(month_gaps[month_gaps > 0], (3, 12)) or 1, at_end=False)
    if step := _step(gaps, (7,)):
        return Frequency.of_ticks(step * DAY)
    weekly = common % 7 == 0 or (len(gaps) > 3 and gaps.min() > 3 and np.mean(gaps == 7) > 0.6)
    return Frequency("W") if weekly and len(gaps) > 1 else _despite_strays(gaps)


def _despite_strays(gaps: Ints) -> Frequency:
    """A few odd rows, such as a last one dated today, do not turn months or weeks into days."""
    for unit, (shortest, longest) in _DAYS_APART.items():
        usual = np.count_nonzero((shortest <= gaps) & (gaps <= longest))
        if usual >= max(_FEWEST_USUAL_GAPS, _USUAL_SHARE * len(gaps)):
            return Frequency(unit)
    return Frequency("D")


def _step(gaps: Ints, usual: tuple[int, ...]) -> int | None:
    """A few scattered rows share a divisor by chance, so an odd one must be their typical gap."""
    common = int(np.gcd.reduce(gaps))
    return common if common in usual or (len(gaps) > 1 and np.median(gaps) == common) else None


def _month_grid(days: Ints, freq: Frequency) -> Grid:
    months = month_of(days)
    into_month = days - month_start(months)
    to_end = month_start(months + 1) - days
    near_end = to_end.max() <= 4 * DAY and not _on_same_day(days)
    at_end = bool(near_end or np.mean(to_end == DAY) >= _USUAL_SHARE)
    phase = int(np.bincount(months % freq.months).argmax())
    freq = Frequency.of_months(freq.months, at_end)
    if freq.unit[0] != "M" and (phase + at_end) % (freq.months // freq.multiple):
        freq = replace(freq, anchor=MONTHS[phase % 12])
    return Grid(freq, phase, LAST_DAY if at_end else _commonest_days(into_month))


def _on_same_day(days: Ints) -> bool:
    """Of each month, or on its last where the month is too short."""
    months = month_of(days)
    into_month = days - month_start(months)
    return bool(((into_month == into_month.max()) | (days + DAY == month_start(months + 1))).all())


def _day_grid(days: Ints, freq: Frequency) -> tuple[Grid, Ints]:
    if freq.ticks == DAY:
        return Grid(freq, 0), days // DAY
    phase = _commonest_days(days % freq.ticks)
    if freq.unit == "W":
        freq = replace(freq, anchor=WEEKDAYS[(phase - MONDAY) % WEEK // DAY])
    grid = Grid(freq, phase)
    return grid, grid.periods(days + freq.ticks // 2)


def _commonest_days(ticks: Ints) -> int:
    return int(np.bincount(ticks // DAY).argmax()) * DAY
