"""What a cell, or a column's name, looks like."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import Enum

from app.files.spelling import spelling_of

MISSING = ("", "-", "–", "—", ".", "..", "na", "n/a", "#n/a", "nan", "null", "none", "\\n")
_NUMBER = re.compile(r"[<($€£¥]? ?[-+−(]?[$€£¥]?[.,]?\d[\d.,'’\s]*([eE][-+]?\d+)?[-)%$€£¥]?")
_NEAR_DATE = re.compile(r"\d+[-/.]\w+[-/.]\d")
_TOTAL = re.compile(
    r"(grand |sub)?(total[es]?|sum(me)?|gesamt|average|итого|合計|合计|합계)\W*", re.I
)
_TAG_LIST = re.compile(r"<.+>|\|.+\|")

# Names are compared by their letters and digits alone. Earlier ones are preferred.
TIME_NAMES = (
    *("ds", "timestamp", "datetime", "creationdate", "createdat", "created", "date", "eventtime"),
    *("day", "time", "ts", "week", "month", "quarter", "period", "year", "datum", "fecha"),
    "nthday",
)
WEEK_NAMES = ("week", "isoweek", "weeknumber", "weekofyear", "wk", "kw")
QUARTER_NAMES = ("quarter", "qtr")
HOUR_NAMES = ("hour", "hr", "hourofday")
CLOCK_NAMES = (*HOUR_NAMES, "time", "timeofday", "starttime", "uhrzeit", "zeit", "heure", "hora")
NUMERIC_TIME_NAMES = ("ds", "x", "t", "time", "times", "step")
CALENDAR_NAMES = ("year", "month", "weekday", "dayofweek", *WEEK_NAMES, *QUARTER_NAMES, *HOUR_NAMES)
KEY_NAMES = ("uniqueid", "tags", "tag", "tagname", "series", "seriesid", "key", "itemid")
USER_NAMES = (
    *("user", "userid", "owneruserid", "username", "author", "authorid", "member", "memberid"),
    *("owner", "actor", "account", "accountid", "customer", "customerid"),
)
VALUE_NAMES = ("y", "value", "target")
COUNT_NAMES = (*VALUE_NAMES, "count", "counts", "cnt", "n", "total", "events", "posts")


class Content(Enum):
    EMPTY = "empty"
    NUMBER = "number"
    DATE = "date"
    TIME_OF_DAY = "time of day"
    TEXT = "text"


def content_of(cell: str) -> Content:
    if cell.isdecimal():
        return Content.NUMBER
    if cell.lower() in MISSING:
        return Content.EMPTY
    spelling = spelling_of(cell)
    # 31.01.2024 is a date, but 2014.5 is a number.
    if _NUMBER.fullmatch(cell) and not (spelling and len(next(iter(spelling.dates))) == 3):
        return Content.NUMBER
    if spelling is None:
        return Content.TEXT
    return Content.DATE if spelling.dates else Content.TIME_OF_DAY


def usual_content(cells: Iterable[str]) -> Content:
    """What most filled cells hold, so that a bad cell is reported and its column not skipped."""
    counts = Counter(map(content_of, cells))
    del counts[Content.EMPTY]
    return max(Content, key=counts.__getitem__)


def holds_data(cells: Iterable[str]) -> bool:
    """A number, a date, or what was meant for one."""
    return any(
        content_of(c) in (Content.NUMBER, Content.DATE) or _NEAR_DATE.match(c) for c in cells
    )


def holds_dates(cells: Iterable[str]) -> bool:
    """More than the one or two that a title may give."""
    return sum(content_of(cell) is Content.DATE for cell in cells) > 2


def are_tag_lists(cells: Iterable[str]) -> bool:
    """`<a><b>` or `|a|b|`, as Stack Exchange writes a post's tags."""
    filled = [cell for cell in cells if cell]
    return 2 * sum(_TAG_LIST.fullmatch(cell) is not None for cell in filled) > len(filled)


def names_total(cell: str) -> bool:
    return _TOTAL.fullmatch(cell) is not None


def bare_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()
