"""What each column means, from the options first, then its name, then what it holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from app.files.cells import (
    COUNT_NAMES,
    KEY_NAMES,
    NUMERIC_TIME_NAMES,
    TIME_NAMES,
    USER_NAMES,
    VALUE_NAMES,
    Content,
    are_tag_lists,
    bare_name,
)
from app.files.dates import looks_compact
from app.files.header import Column, Header, listed
from app.files.options import FileOptions, Layout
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
        named = {"key": self.keys, "value": self.values, "regressor": self.regressors}
        report = {
            f"{role}_columns": [c.name for c in found] for role, found in named.items() if found
        }
        return {"layout": self.layout, **report} | (
            {"user_column": self.user.name} if self.user else {}
        )


def time_columns(header: Header, options: FileOptions) -> list[Column]:
    """The column of dates, and after it that of their times of day, if those are apart."""
    columns = header.columns
    if options.time_column:
        time = header.column(options.time_column, "time_column")
    else:
        time = _likely_time(columns)
    hours = [column for column in columns if column.content is Content.TIME_OF_DAY]
    apart = len(hours) == 1 and hours[0] is not time and not any(":" in c for c in time.sample)
    return [time, *hours] if apart else [time]


def _likely_time(columns: list[Column]) -> Column:
    dates = [c for c in columns if c.content is Content.DATE or looks_compact(c)]
    filled = [c for c in columns if c.content is not Content.EMPTY]
    if len(dates) > 1 and not _named(dates, TIME_NAMES):
        raise DataError(f"several columns hold dates; set time_column: {listed(dates)}")
    found = _named(dates, TIME_NAMES) or next(iter(dates), None)
    if found := found or _named(filled, (*TIME_NAMES, *NUMERIC_TIME_NAMES)):
        return found
    raise DataError(
        f"no column holds dates; set time_column and date_format, or separator: {listed(columns)}"
    )


class Casting:
    """Gives roles to the columns other than the time's."""

    def __init__(self, header: Header, times: list[Column], options: FileOptions) -> None:
        def given(option: str) -> list[Column]:
            return [header.column(name, option) for name in getattr(options, option)]

        self._layout = options.layout
        self._keys, self._values = given("key_columns"), given("value_columns")
        self._regressors = given("regressor_columns")
        self._user = (
            header.column(options.user_column, "user_column") if options.user_column else None
        )
        taken = {*times, *self._keys, *self._values, *self._regressors, self._user}
        self._free = [column for column in header.columns if column not in taken]
        self._user = self._user or _named(self._free, USER_NAMES)
        self._named_key = _named(self._free, KEY_NAMES) or next(
            (column for column in self._free if are_tag_lists(column.sample)), None
        )
        self._numbers = [
            column
            for column in self._free
            if column.content is Content.NUMBER
            and not column.is_id
            and column not in (self._user, self._named_key)
        ]

    def is_log(self, scattered: bool) -> bool:
        """`scattered`: the times fall at any second, as events do and periods do not."""
        if self._layout or self._values or self._regressors:
            return self._layout == "log"
        if _named(self._numbers, COUNT_NAMES):
            return False
        tagged = self._named_key is not None and are_tag_lists(self._named_key.sample)
        return scattered or tagged or not self._numbers

    def has_users(self, scattered: bool) -> bool:
        return self._user is not None and self.is_log(scattered)

    def for_log(self) -> Roles:
        if len(self._values) > 1 or self._regressors:
            raise DataError("a log takes one of value_columns and no regressor_columns")
        labels = [c for c in self._labels() if c is not self._user and c.content is Content.TEXT]
        key = self._named_key or (labels[0] if len(labels) == 1 else None)
        return Roles("log", self._keys or list(filter(None, [key])), self._values)

    def for_table(self, times_repeat: Callable[[], bool]) -> Roles:
        keys = self._keys or list(filter(None, [self._named_key]))
        if not keys and (labels := self._labels()) and times_repeat():
            keys = [column for column in labels if len(set(column.filled)) > 1] or labels[:1]
        # A wide table's series may start below the rows that were looked at.
        late = [c for c in self._free if c.content is Content.EMPTY and c.heading and not keys]
        named = _named(self._numbers, VALUE_NAMES if keys else VALUE_NAMES[:1])
        found = [named] if named else sorted([*self._numbers, *late], key=lambda c: c.place)
        if not (values := self._values or found):
            raise DataError(f"no column holds values; set value_columns: {listed(self._free)}")
        return Roles("table", keys, values, self._regressors)

    def for_events(self, scattered: bool) -> Roles:
        if not self.is_log(scattered) and _named(self._numbers, COUNT_NAMES):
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

    def _may_be_user(self, column: Column) -> bool:
        return column not in self._numbers or not column.heading

    def _labels(self) -> list[Column]:
        """Columns whose few values may sort the rows into series."""
        return [
            column
            for column in self._free
            if column.content in (Content.TEXT, Content.NUMBER)
            and column not in self._numbers
            and len(set(column.filled)) < len(column.filled)
        ]


def _named(columns: list[Column], names: Sequence[str]) -> Column | None:
    by_name = {bare_name(column.heading): column for column in reversed(columns)}
    return next((by_name[name] for name in names if name in by_name), None)
