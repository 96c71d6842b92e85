"""Times of the week or year at which a busy series is zero as a rule, such as a shop's nights.

No smooth curve on the log scale reaches zero, so these times are kept out of the fit.
"""

from dataclasses import dataclass, field

import numpy as np

from core.arrays import Bools, Floats
from core.forecast.zeros import BUSY, as_counts, zero_runs
from core.timeline import Series

_VOTERS = 5  # the visits to a place in the cycle that decide on it, so opening hours may change
_HABIT, _STANDARD_ERRORS = 0.7, 3.5  # the least correlation, and its distance from none
_PLACE = 2.0**32  # more than any x, so that a code sorts by place and then by time


@dataclass(frozen=True)
class Closures:
    cycle: int = 1  # in steps
    codes: Floats = field(default_factory=lambda: np.zeros(0))  # of the visits, sorted
    closed: Bools = field(default_factory=lambda: np.zeros(0, bool))

    @classmethod
    def of(cls, series: Series, special: Bools) -> "Closures":
        """`special` marks the points that have another reason to be zero."""
        y, cycle = series.y, _cycle(series)
        if y.min() != 0 or not cycle or not y.any() or np.median(as_counts(y)[y > 0]) < BUSY:
            return cls()
        votes, (starts, ends) = ~special, zero_runs(y)
        # Zeros all round the cycle are an outage, or the series' start or end.
        votes[y == 0] &= np.repeat(ends - starts < cycle, ends - starts)
        codes = _codes(series.x[votes], cycle)
        order = np.argsort(codes)
        codes, zero = codes[order], y[votes][order] == 0
        places = codes // _PLACE
        return cls(cycle, codes, _majority(places, zero)) if _is_habit(places, zero) else cls()

    @property
    def rate(self) -> float:
        """In units of the series. However long a time has been closed, an event stays possible."""
        return 0.25 / (1 + np.count_nonzero(self.closed))

    def at(self, x: Floats) -> Bools:
        """As the latest visit to the same place was, or else the first."""
        if not self.closed.any():
            return np.zeros(len(x), bool)
        codes = _codes(x, self.cycle)
        places = codes // _PLACE
        first = np.searchsorted(self.codes, places * _PLACE)
        visit = np.maximum(np.searchsorted(self.codes, codes, side="right") - 1, first)
        visit = np.minimum(visit, len(self.codes) - 1)
        return self.closed[visit] & (self.codes[visit] // _PLACE == places)


def _cycle(series: Series) -> int:
    """The longest season of whole steps that the series has seen twice."""
    span = series.x[-1] - series.x[0] + 1
    whole = [round(each) for each in series.axis.seasons if abs(each - round(each)) < 1e-6]
    return max((season for season in whole if 2 * season <= span), default=0)


def _codes(x: Floats, cycle: int) -> Floats:
    return np.rint(x) % cycle * _PLACE + x.clip(0, _PLACE - 1)


def _is_habit(places: Floats, zero: Bools) -> bool:
    """Whether a zero foretells a zero at the next visit, and more surely than chance allows."""
    again = places[1:] == places[:-1]
    before, after = zero[:-1][again], zero[1:][again]
    if np.count_nonzero(before & after) < 2 or before.all() or after.all():
        return False
    correlation = np.corrcoef(before, after)[0, 1]
    return bool(correlation >= max(_HABIT, _STANDARD_ERRORS / np.sqrt(len(before))))


def _majority(places: Floats, zero: Bools) -> Bools:
    """Whether most of the nearest visits to the same place, and at least two, were zero."""
    first, end = (np.searchsorted(places, places, side) for side in ("left", "right"))
    start = np.maximum(np.minimum(np.arange(len(zero)) - _VOTERS // 2, end - _VOTERS), first)
    stop = np.minimum(start + _VOTERS, end)
    totals = np.concatenate([[0], np.cumsum(zero)])
    return totals[stop] - totals[start] > np.maximum((stop - start) / 2, 1)
