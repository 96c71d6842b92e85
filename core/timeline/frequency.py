"""How often a series is observed, in the spellings that pandas uses."""

import re
from dataclasses import dataclass

from core.errors import DataError
from core.timeline.ticks import DAY, HOUR, MINUTE, SECOND, WEEK, YEAR

WEEKDAYS = ("MON", "TUE", "WED", "THU", "FRI", "SAT", "SUN")
MONTHS = ("JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC")

_TICKS = {"s": SECOND, "min": MINUTE, "h": HOUR, "D": DAY, "B": DAY, "W": WEEK}
_MONTHS = {"MS": 1, "ME": 1, "QS": 3, "QE": 3, "YS": 12, "YE": 12}
_UNITS = {unit.upper(): unit for unit in _TICKS | _MONTHS} | {
    "T": "min",
    "M": "ME",
    "Q": "QE",
    "Y": "YE",
    "A": "YE",
    "AS": "YS",
}
# pandas' business months, quarters and years: their rows fall in the same periods.
_UNITS |= {f"B{name}": unit for name, unit in _UNITS.items() if unit in _MONTHS}
_ANCHORS = {"W": WEEKDAYS, "Q": MONTHS, "Y": MONTHS}
_SPELLING = re.compile(r"([1-9][0-9]{0,3})?([A-Za-z]+)(?:-([A-Za-z]{3}))?")
_NOT_MONTHS = ("ms", "m")  # milliseconds to pandas, and minutes to many people


@dataclass(frozen=True)
class Frequency:
    unit: str
    multiple: int = 1
    anchor: str | None = None  # the weekday of a week; the month of a quarter or year

    @classmethod
    def parse(cls, text: str) -> "Frequency":
        match = _SPELLING.fullmatch(text)
        if match and match[2] not in _NOT_MONTHS and (unit := _UNITS.get(match[2].upper())):
            multiple, anchor = int(match[1] or 1), match[3] and match[3].upper()
            if anchor in (None, *_ANCHORS.get(unit[0], ())) and (unit != "B" or multiple == 1):
                return cls(unit, multiple, anchor)
        raise DataError(
            f"{text!r:.40} is not a frequency; use s, min, h, D, B, W, MS, ME, QS, QE, YS or YE, "
            "as in 'D', '15min' or 'W-MON'"
        )

    @classmethod
    def of_ticks(cls, ticks: int) -> "Frequency":
        unit = next(unit for unit in ("W", "D", "h", "min", "s") if ticks % _TICKS[unit] == 0)
        return cls(unit, ticks // _TICKS[unit])

    @classmethod
    def of_months(cls, months: int, at_end: bool) -> "Frequency":
        unit = next(unit for unit in ("YS", "QS", "MS") if months % _MONTHS[unit] == 0)
        return cls(unit[0] + "E" if at_end else unit, months // _MONTHS[unit])

    def __str__(self) -> str:
        multiple = str(self.multiple) if self.multiple > 1 else ""
        return multiple + self.unit + (f"-{self.anchor}" if self.anchor else "")

    @property
    def months(self) -> int:
        """Months in a step; 0 where steps have a fixed length."""
        return _MONTHS.get(self.unit, 0) * self.multiple

    @property
    def at_end(self) -> bool:
        return self.unit.endswith("E")

    @property
    def ticks(self) -> int:
        """The length of a step; for months, the average."""
        return int(self.months * YEAR / 12) or _TICKS[self.unit] * self.multiple

    @property
    def default_horizon(self) -> int:
        """Two days of hours, four weeks of days, a quarter of weeks, a year of months."""
        if self.months:
            return max(3, (12 if self.months < 3 else 24) // self.months)
        if self.unit == "B":
            return 20
        spans = ((WEEK, 13 * WEEK), (DAY, 4 * WEEK), (HOUR, 2 * DAY), (5 * MINUTE, DAY))
        span = next((span for step, span in spans if self.ticks >= step), 60 * self.ticks)
        return max(4, span // self.ticks)
