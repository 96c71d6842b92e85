"""What each column means, from the options first, then its name, then what it holds."""

from dataclasses import dataclass, field
from typing import Any

from app.files.cells import (
    CALENDAR_NAMES,
    COUNT_NAMES,
    KEY_NAMES,
    USER_NAMES,
    VALUE_NAMES,
    Content,
    are_tag_lists,
)
from app.files.header import Column, listed, named
from app.files.keys import find_keys
from app.files.options import Layout
from app.files.selection import lists_tags
from app.files.timed import Spacing, TimedBody
from core.errors import DataError


@dataclass(frozen=True)
class Roles:
    layout: Layout
    keys: list[Column] = field(default_factory=list)
    values: list[Column] = field(default_factory=list)
    regressors: list[Column] = field(default_factory=list)
    user: Column | None = None

    @property
    def columns(self) -> list[Column]:
        return [*self.keys, *self.values, *self.regressors, *filter(None, [self.user])]

    def report(self) -> dict[str, Any]:
        return {
            "layout": self.layout,
            "key_columns": [column.name for column in self.keys],
            "value_columns": [column.name for column in self.values],
            "regressor_columns": [column.name for column in self.regressors],
            "user_column": self.user and self.user.name,
        }


class Casting:
    """Gives roles to the columns other than the time's."""

    def __init__(self, body: TimedBody) -> None:
        self._body, header, options = body, body.header, body.options

        def given(option: str) -> list[Column]:
            return [header.column(name, option) for name in getattr(options, option)]

        self._layout = options.layout
        self._keys, self._values = given("key_columns"), given("value_columns")
        self._regressors = given("regressor_columns")
        self._user = (
            header.column(options.user_column, "user_column") if options.user_column else None
        )
        taken = {*body.times, *self._keys, *self._values, *self._regressors, self._user}
        self._free = [column for column in header.columns if column not in taken]
        self._user = self._user or named(self._free, USER_NAMES)
        self._named_key = named(self._free, KEY_NAMES) or next(
            (column for column in self._free if are_tag_lists(column.sample)), None
        )
        self._numbers = [
            column
            for column in self._free
            if column.content is Content.NUMBER
            and not column.is_id
            and column not in (self._user, self._named_key)
        ]
        if len(self._numbers) > 1 and self._is_index(self._numbers[0]):
            del self._numbers[0]
        self._counts = named([c for c in self._free if c.content is not Content.TEXT], COUNT_NAMES)

    @property
    def is_log(self) -> bool:
        if self._layout or self._values or self._regressors:
            return self._layout == "log"
        if self._counts is not None:  # a customer's order has a total, too
            return self._user is not None and self._body.spacing is Spacing.SCATTERED
        if self._named_key is not None and lists_tags([self._named_key]):
            return True
        if self._numbers:
            return self._body.spacing is Spacing.SCATTERED
        return self._user is not None or self._body.spacing is not Spacing.PERIODIC

    @property
    def has_users(self) -> bool:
        return self._user is not None and self.is_log

    @property
    def has_numbers(self) -> bool:
        return bool(self._numbers)

    def for_log(self) -> Roles:
        if len(self._values) > 1 or self._regressors:
            raise DataError("a log takes one of value_columns and no regressor_columns")
        if not self._layout and (readings := self._counts or self._only_measurement()):
            name = readings.name
            raise DataError(
                f"the times are uneven, so the rows may be events or readings of {name!r}; set "
                f"layout=log to count them (with value_columns={name} to add that up), or "
                "layout=table to take the values as they are"
            )
        labels = [c for c in self._free if c is not self._user and _is_label(c)]
        key = self._named_key or (labels[0] if len(labels) == 1 else None)
        return Roles("log", self._keys or list(filter(None, [key])), self._values)

    def for_table(self) -> Roles:
        keys = self._keys or self._table_keys()
        if not (values := self._values or self._table_values(keys)):
            raise DataError(_lack_of_values(self._free))
        return Roles("table", keys, values, self._regressors)

    def for_events(self) -> Roles:
        if not self.is_log and self._counts is not None:
            raise DataError(
                "the rows hold counts, but each must be one event; send a log with one row for "
                "each event, or set layout=log to ignore the counts"
            )
        others = [
            c for c in self._free if c is not self._named_key and c.content is not Content.EMPTY
        ]
        only = others or list(filter(None, [self._named_key]))
        user = self._user or (only[0] if len(only) == 1 and self._may_be_user(only[0]) else None)
        if user is None and only:
            raise DataError(f"no column says whose event a row is; set user_column: {listed(only)}")
        return Roles("log", self._keys or list(filter(None, [self._named_key])), user=user)

    def _table_keys(self) -> list[Column]:
        known = [key for key in [self._named_key] if key and not self._is_series(key)]
        others = [c for c in self._free if c not in known and c is not self._counts]
        # With more series than rows looked at, no name has come twice yet.
        texts = [c for c in others if c.content is Content.TEXT]
        codes = [
            column
            for column in others
            if column.content is Content.NUMBER
            and (self._values or column not in self._numbers[-1:])
            and column.bare_name not in CALENDAR_NAMES
            and all(map(str.isdecimal, column.filled))
        ]
        if self._body.spacing is Spacing.PERIODIC:  # a wide table is not read twice for this
            codes = [column for column in codes if len(set(column.filled)) == 1]
        return find_keys(self._body, known, (list(filter(_is_label, texts)) or texts[:1]) + codes)

    def _table_values(self, keys: list[Column]) -> list[Column]:
        if chosen := named(self._numbers, VALUE_NAMES if keys else VALUE_NAMES[:1]):
            return [chosen]
        measures = [c for c in self._numbers if c.bare_name not in CALENDAR_NAMES and c not in keys]
        misnamed = [
            c for c in (self._named_key, self._user) if c and c not in keys and self._is_series(c)
        ]
        # A wide table's series may start below the rows that were looked at.
        late = [c for c in self._free if c.content is Content.EMPTY and c.heading and not keys]
        return sorted({*measures, *misnamed, *late}, key=lambda column: column.place)

    def _is_series(self, column: Column) -> bool:
        """A wide table of tags may well have one named `key` or `user`."""
        varies = column.content is Content.NUMBER and len(set(column.filled)) > 1
        return varies and self._body.spacing is Spacing.PERIODIC

    def _may_be_user(self, column: Column) -> bool:
        return column not in self._numbers or not column.heading

    def _is_index(self, column: Column) -> bool:
        """A data frame's, which has gaps once rows were filtered out."""
        has_header = self._body.header.row is not None
        is_whole = all(map(str.isdecimal, column.filled))
        return has_header and not (column.heading or column.place) and is_whole

    def _only_measurement(self) -> Column | None:
        """The first, if there is nothing but numbers, and no word that the rows were created."""
        filled = [column for column in self._free if column.content is not Content.EMPTY]
        is_log = self._keys or "creat" in self._body.times[0].bare_name
        return filled[0] if filled and filled == self._numbers and not is_log else None


def _is_label(column: Column) -> bool:
    """Text whose few values may sort the rows into series."""
    return column.content is Content.TEXT and len(set(column.filled)) < len(column.filled)


def _lack_of_values(columns: list[Column]) -> str:
    for column in columns:
        if column.content is Content.TEXT and (cell := column.filled[0])[0].isdigit():
            return f"column {column.name!r}: {cell!r:.60} is not a number; export it without units"
    return f"no column holds values; set value_columns: {listed(columns)}"
