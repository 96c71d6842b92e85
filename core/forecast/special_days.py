"""Public holidays, the days around them and the turn of the year, as a table with a row a day."""

from dataclasses import dataclass, fields
from datetime import date
from functools import cache, cached_property, lru_cache

import holidays
import numpy as np
from dateutil.easter import easter as easter_sunday

from core.arrays import Bools, Floats, Ints, PlainData
from core.errors import DataError
from core.forecast.moments import DAYS_A_YEAR, SATURDAY, weekday_of

# How much each day from 21 December to 4 January is like a day off, where Christmas is kept.
_YEAR_END = np.array([0.15, 0.25, 0.45, 0.9, 1.0, 0.9, 0.6, 0.6, 0.6, 0.6, 0.8, 1.0, 0.5, 0.2, 0.1])
_YEAR_END_SPANS = ((0, 3), (3, 4), (4, 5), (5, 6), (6, 10), (10, 11), (11, 12), (12, 15))
_DAYS_BEFORE_NEW_YEAR, _CHRISTMAS_SPAN = 11, 2
_EASTER = (1.0, 0.6, 0.8, 1.0)  # from Friday to Monday
_KNOWN_YEARS = range(1583, 4100)  # for which Easter can be reckoned

Holidays = tuple[tuple[int, str], ...]  # a year's, each with its day and name


def check_country(country: str | None, subdivision: str | None) -> None:
    if country is None:
        if subdivision is not None:
            raise DataError("subdivision needs a country; give its ISO code, such as US")
        return
    try:
        known = holidays.country_holidays(country).subdivisions
    except (NotImplementedError, TypeError):
        raise DataError(
            f"no holidays are known for country {country!r}; give an ISO code, such as US or GB"
        ) from None
    try:
        holidays.country_holidays(country, subdiv=subdivision)
    except NotImplementedError:
        remedy = f"use one of {', '.join(known)}" if known else "leave it out"
        raise DataError(f"{country} has no subdivision {subdivision!r}; {remedy}") from None


@dataclass(frozen=True)
class DayTable:
    first_day: int
    off: Bools  # (days,) on a holiday
    named: Bools  # (days, names)
    shared: Bools  # (days, 4) any holiday's eve, morrow, bridge day and long weekend
    around: Bools  # (days, 2 names) each holiday's eve, and its morrow
    year_end: Floats  # (days,)
    turn: Bools  # (days, spans) the parts of the year's end
    easter: Floats  # (days,)


@dataclass(frozen=True)
class SpecialDays:
    country: str | None
    subdivision: str | None
    # The years around the data are stored with the fit, which must outlive corrections to the
    # calendar. Other years are looked up.
    first_year: int
    seen: tuple[Holidays, ...]

    @classmethod
    def seen_in(cls, country: str | None, subdivision: str | None, days: Ints) -> "SpecialDays":
        years = _years_around(days)
        seen = tuple(_holidays(country, subdivision, year) for year in years if country)
        return cls(country, subdivision, years.start, seen)

    @classmethod
    def from_plain(cls, state: PlainData) -> "SpecialDays":
        seen = tuple(tuple((day, name) for day, name in year) for year in state["seen"])
        return cls(state["country"], state["subdivision"], state["first_year"], seen)

    def plain(self) -> PlainData:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def names(self) -> list[str]:
        return sorted({name for year in self.seen for _, name in year})

    def rows(self, days: Ints) -> tuple[DayTable, Ints]:
        """A table that holds these days, and the row of each."""
        table = self._table(_years_around(days))
        return table, days - table.first_day

    def off(self, days: Ints) -> Bools:
        table, rows = self.rows(days)
        return table.off[rows]

    def _in(self, year: int) -> Holidays:
        if 0 <= year - self.first_year < len(self.seen):
            return self.seen[year - self.first_year]
        return _holidays(self.country, self.subdivision, year)

    @lru_cache(maxsize=16)  # noqa: B019 (a batch's series share these few small objects)
    def _table(self, years: range) -> DayTable:
        first, last = _new_year(years.start), _new_year(years.stop)
        off, named = np.zeros(last - first, bool), np.zeros((last - first, len(self.names)), bool)
        for year in years:
            for day, name in self._in(year):
                off[day - first] = True
                if name in self.names:
                    named[day - first, self.names.index(name)] = True
        year_end, turn, easter = _feasts(years)
        ordinary = (~off & (year_end == 0))[:, None]
        if self.country and not off[turn[:, _CHRISTMAS_SPAN]].any():
            year_end[:] = 0

        weekend = weekday_of(np.arange(first, last)) >= SATURDAY
        eve, morrow, free = np.roll(off, -1), np.roll(off, 1), weekend | off
        bridge = np.roll(free, 1) & np.roll(free, -1)
        long_weekend = weekend & (eve | morrow | np.roll(off, -2) | np.roll(off, 2))
        shared = np.column_stack(
            [eve & ~weekend, morrow & ~weekend, bridge & ~weekend, long_weekend]
        )
        around = np.hstack([np.roll(named, -1, axis=0), np.roll(named, 1, axis=0)])
        shared, around = shared & ordinary, around & ordinary
        return DayTable(first, off, named, shared, around, year_end * ~off, turn, easter * ~off)


def _feasts(years: range) -> tuple[Floats, Bools, Floats]:
    """The table's `year_end`, `turn` and `easter`, which no country's calendar is needed for."""
    first, count = _new_year(years.start), _new_year(years.stop) - _new_year(years.start)
    year_end, easter = np.zeros(count), np.zeros(count)
    turn = np.zeros((count, len(_YEAR_END_SPANS)), bool)
    for year in years[1:]:
        start = _new_year(year) - _DAYS_BEFORE_NEW_YEAR - first
        year_end[start : start + len(_YEAR_END)] = _YEAR_END
        for column, (begin, end) in enumerate(_YEAR_END_SPANS):
            turn[start + begin : start + end, column] = True
        if year in _KNOWN_YEARS:
            friday = _day(easter_sunday(year)) - 2 - first
            easter[friday : friday + len(_EASTER)] = _EASTER
    return year_end, turn, easter


def _years_around(days: Ints) -> range:
    """The years of these days and more on each side, so that every day has its neighbours."""
    first, last = (1970 + int(day // DAYS_A_YEAR) for day in (days.min(), days.max()))
    return range(first - 1, last + 2)


def _day(when: date) -> int:
    return (when - date(1970, 1, 1)).days


def _new_year(year: int) -> int:
    return int(np.datetime64(year - 1970, "Y").astype("datetime64[D]").astype(int))


@cache
def _holidays(country: str | None, subdivision: str | None, year: int) -> Holidays:
    """A day observed in lieu takes its holiday's name."""
    if country is None or year not in _KNOWN_YEARS:
        return ()
    check_country(country, subdivision)
    calendar = holidays.country_holidays(country, subdivision, year, language="en_US")
    return tuple(
        (_day(when), name.partition(" (")[0])
        for when in sorted(calendar)
        for name in calendar.get_list(when)
        if when.year == year
    )
