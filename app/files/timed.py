"""The rows with their times, read in the one way that fits the whole column."""

from enum import Enum, auto
from functools import cached_property
from itertools import compress
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from app.files.body import Body
from app.files.dates import time_formats
from app.files.engine import literal
from app.files.time_formats import TimeFormat
from core.arrays import Ints
from core.errors import DataError
from core.timeline import Stamps
from core.timeline.clock import Clock
from core.timeline.ticks import MINUTE, YEAR, as_times

_YEARS_1000_TO_9999 = f"BETWEEN {int(-970 * YEAR)} AND {int(8029 * YEAR)}"
_FEWEST_FOR_PATTERN = 3


class Spacing(Enum):
    SCATTERED = auto()  # at any moment and at uneven gaps, as events are
    PERIODIC = auto()  # one row for each of evenly spaced periods
    UNCLEAR = auto()


class TimedBody(Body):
    @cached_property
    def format(self) -> TimeFormat:
        formats = time_formats(self.header, self.times, self._first_times, self.options)
        formats = self._surviving(self._best_at_first(formats))
        if len(formats) > 1 and formats[0].order == "ymd":
            formats = self._without_wild_years(formats)
        if len(formats) > 1:
            self._refuse_disagreement(formats)
        return formats[0]

    @property
    def rows(self) -> str:
        """SQL: the cells, the time `t` (null where the row has none) and its `utc_offset`."""
        usable = f"t {_YEARS_1000_TO_9999}" if self.format.dated else "true"
        return f"""(
            SELECT * REPLACE (if({usable} AND (beyond ISNULL OR trim(beyond) = ''), t, NULL) AS t)
            FROM (
                SELECT *, {self.format.value} AS t, ({self.format.offset or 0})::BIGINT utc_offset
                FROM {self.texts}
            )
        )"""

    @cached_property
    def spacing(self) -> Spacing:
        """Of the first rows."""
        query = f"SELECT {self.format.value} AS t FROM {self._first_texts} WHERE t NOTNULL"
        (times,) = self.engine.arrays(query)
        distinct = np.unique(times)
        if len(distinct) < _FEWEST_FOR_PATTERN or not self.format.dated:
            return Spacing.UNCLEAR
        short, long = np.percentile(np.diff(distinct), [25, 75])
        if long < 1.2 * short:
            return Spacing.PERIODIC if len(distinct) == len(times) else Spacing.UNCLEAR
        return Spacing.SCATTERED if np.mean(distinct % (5 * MINUTE) > 0) > 0.5 else Spacing.UNCLEAR

    def stamps(self, times: NDArray[Any], offsets: Ints) -> Stamps:
        """From the `t` and `utc_offset` of some rows."""
        if not self.format.dated:
            return Stamps(times)
        if self.format.offset is not None:
            return Stamps(as_times(times), offsets)
        if self.options.file_timezone is None:
            return Stamps(as_times(times))
        return Stamps(as_times(times), times - Clock(self.options.file_timezone).instants(times))

    @cached_property
    def _first_times(self) -> list[str]:
        return [self.time_of(row) for row in self.sheet.head if row >= self.header.first]

    @property
    def _first_texts(self) -> str:
        cells = literal("\n".join(self._first_times))
        return f"(SELECT unnest(string_split({cells}, chr(10))) AS text)"

    def _best_at_first(self, formats: list[TimeFormat]) -> list[TimeFormat]:
        counts = ", ".join(f"count({option.value})" for option in formats)
        try:
            read = self.engine.row(f"SELECT {counts} FROM {self._first_texts}")
        except (duckdb.InvalidInputException, duckdb.NotImplementedException):
            raise DataError(f"date_format {formats[0].name!r} is not a strptime pattern") from None
        return list(compress(formats, (count == max(read) for count in read)))

    def _surviving(self, formats: list[TimeFormat]) -> list[TimeFormat]:
        """Read on until a cell, such as a day above 12, fits some formats and not the others."""
        while len(formats) > 1:
            fits = ", ".join(f"{option.value} NOTNULL" for option in formats)
            telling = self.engine.rows(f"""
                SELECT [{fits}] AS fits FROM {self.texts}
                WHERE list_bool_or(fits) AND NOT list_bool_and(fits) LIMIT 1
            """)
            if not telling:
                break
            formats = list(compress(formats, telling[0][0]))
        return formats

    def _without_wild_years(self, formats: list[TimeFormat]) -> list[TimeFormat]:
        """In 28/01/24 and 29/01/24 the year is not first, or each row would have its own."""
        years = ", ".join(f"count(DISTINCT year(make_timestamp({f.value})))" for f in formats)
        year_first, *others = self.engine.row(f"SELECT {years} FROM {self.texts}")
        return formats[1:] if year_first > min(others) else formats

    def _refuse_disagreement(self, formats: list[TimeFormat]) -> None:
        differ = " OR ".join(f"{formats[0].value} != {other.value}" for other in formats[1:])
        for (text,) in self.engine.rows(f"SELECT text FROM {self.texts} WHERE {differ} LIMIT 1"):
            remedies = " or ".join(f"date_order={option.order}" for option in formats)
            raise DataError(
                f"{self.place_of(self.times[0], text)}: no date shows which part of {text!r} is "
                f"the day; set {remedies}"
            )
