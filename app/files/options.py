"""The query options that say how to read a file. None is needed where the file is clear."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt

from app.dates import Moment, ZoneName
from app.schemas import Schema, Text, split_commas

Layout = Literal["table", "log", "rows"]
Posts = Literal["questions", "answers", "all"]


def _check_encoding(name: str) -> str:
    try:
        "".encode(name)
    except (LookupError, UnicodeError):
        raise ValueError(
            "unknown encoding; use a name such as utf-8, cp1252 or shift_jis"
        ) from None
    return name


Names = Annotated[list[Text], Field(max_length=10_000), BeforeValidator(split_commas)]


class FileOptions(Schema):
    layout: Layout | None = None
    """`table` if rows hold values, long or wide; `log` if each is an event; `rows` if a series."""
    time_column: Text | None = None
    """The column of dates or times. Like every column, it is given by name or number from 1."""
    key_columns: Names = []
    """The columns that say which series a row belongs to."""
    value_columns: Names = []
    """The columns of values. In a log, one column to add up instead of counting rows."""
    user_column: Text | None = None
    """The column that says whose event a row is."""
    regressor_columns: Names = []
    """Columns of a table that help to explain its values, and are known in advance."""

    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    """The order of day, month and year, where the dates do not show it."""
    date_format: Text | None = None
    """A pattern such as `%y-%b`; `unix`, `unix_ms`, `unix_us`, `unix_ns`, `excel`, `number`."""
    file_timezone: ZoneName | None = None
    """The zone of times that carry no offset, if it is not the job's `timezone`."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, where the numbers do not show it."""
    separator: Literal[",", ";", "|", "tab"] | None = None
    """What separates the cells of a text file."""
    encoding: Annotated[Text, AfterValidator(_check_encoding)] | None = None
    """The encoding of a text file, such as `cp1252`."""
    sheet: Text | None = None
    """The sheet of a workbook, or the file in a zip archive; by default the one with dates."""

    tags: Names = []
    """Keep only these series, or the events that carry one of these tags."""
    top: PositiveInt | None = None
    """Keep only this many series or users: those with the largest totals."""
    posts: Posts | None = None
    """Which posts of a `Posts.xml` count: by default questions for series, and all for users."""
    since: Moment | None = None
    """Leave out rows before this date or time."""
    until: Moment | None = None
    """Leave out rows from this date or time on."""
