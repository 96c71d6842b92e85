"""How one cell spells a date, as strptime patterns. Which pattern is right is up to its column."""

import re
from functools import lru_cache
from typing import NamedTuple

from core.timeline.stamps import DIGITS_TO_ZERO

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_WORDS = {
    name[:length]: code
    for names, long, short in ((_MONTHS, "%B", "%b"), (_WEEKDAYS, "%A", "%a"))
    for length, code in ((None, long), (3, short))
    for name in names.split()
} | {"sept": "%bt"}

# Each turns a rarer spelling into one that strptime reads. Both Python and DuckDB run them.
_REWRITES = {
    "[\u00a0\u202f]| {2,}": " ",
    r"^([^:]{8,}) (?:-|–|to) [^:]{8,}$": r"\1",  # a period stands at its first day
    r"^(\d{4}-\d\d-\d\d)[/,]\d{4}-\d\d-\d\d$": r"\1",
    r"(\d)(?:st|nd|rd|th)\b": r"\1",
    r"^(\d{4})-?M(\d\d?)$": r"\1-\2",
    r"^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)": r"\1-\2-\3T\4:\5:\6",
    r"^(\d{4})(\d\d)(\d\d) ": r"\1-\2-\3 ",
    r"(\d{4})(?: @ | at | - |:)(\d\d?:\d\d)": r"\1 \2",  # Kibana, web servers
    r"^(\w{3} \w{3} \d\d?) (\d\d:\d\d:\d\d)( [+-]\d{4}| UTC)? (\d{4})": r"\1 \4 \2\3",  # git
    r"( \d\d?)( ?[AaPp][Mm])$": r"\1:00\2",
    r"^(\d{4}-\d\d-\d\d[T ]\d\d)$": r"\1:00",
    r"(:\d\d\.\d{6})\d+": r"\1",
}

# These match a cell's shape: its text with every digit as 0.
_TIME = re.compile(
    r"(?P<lead>^|T|,? +)00?:00(?P<seconds>:00(?P<fraction>\.0+)?)?(?P<half> ?[AaPp][Mm])?"
    r"(?P<zone> ?(Z|UTC|GMT)| ?(UTC|GMT)?[+-]00(:?00)?)?$"
)
_TOKEN = re.compile(r"0+|[A-Za-z]+|[-/., 年月日년월일]|(?P<other>.)", re.DOTALL)
_NAMED_PERIODS = {
    shape: pattern
    for gap in ("", "-", " ", "/")
    for shape, pattern in (
        (f"0000{gap}W00", f"%G{gap}W%V"),
        (f"0000{gap}W0", f"%G{gap}W%V"),
        (f"0000{gap}Q0", f"%Y{gap}Q%q"),
        (f"Q0{gap}0000", f"Q%q{gap}%Y"),
    )
}
_LONGEST = 60


class Spelling(NamedTuple):
    dates: dict[str, str]  # the date's pattern under each order of y, m and d that it allows
    time: str = ""
    zone: str = ""  # with its digits as 0
    rewrites: tuple[tuple[str, str], ...] = ()  # regular expressions to substitute first


def spelling_of(cell: str) -> Spelling | None:
    """None if the cell is not a date. A time of day alone has no `dates`."""
    return _spelling_of(cell.translate(DIGITS_TO_ZERO)) if len(cell) <= _LONGEST else None


def needed_rewrites(spellings: list[Spelling]) -> list[tuple[str, str]]:
    needed = {rewrite for spelling in spellings for rewrite in spelling.rewrites}
    return [rewrite for rewrite in _REWRITES.items() if rewrite in needed]


@lru_cache(maxsize=4096)
def _spelling_of(shape: str) -> Spelling | None:
    if "00" not in shape:
        return None
    rewrites = []
    for rewrite in _REWRITES.items():
        shape, count = re.subn(*rewrite, shape)
        rewrites += [rewrite] if count else []
    spelling = _plain_spelling(shape)
    return spelling and spelling._replace(rewrites=tuple(rewrites))


def _plain_spelling(shape: str) -> Spelling | None:
    if shape in _NAMED_PERIODS:
        return Spelling({"ym": _NAMED_PERIODS[shape]})
    clock = _TIME.search(shape)
    if clock is None:
        dates = _date_patterns(shape)
        return Spelling(dates) if dates else None
    dates = _date_patterns(shape[: clock.start()])
    if clock.start() and not dates:
        return None
    time = clock["lead"] + ("%I:%M" if clock["half"] else "%H:%M")
    time += (":%S" if clock["seconds"] else "") + (".%f" if clock["fraction"] else "")
    time += clock["half"][:-2] + "%p" if clock["half"] else ""
    return Spelling(dates, time, clock["zone"] or "")


def _date_patterns(shape: str) -> dict[str, str]:
    matches = list(_TOKEN.finditer(shape))
    tokens = [_WORDS.get(match[0].lower(), match[0]) for match in matches]
    if any(match["other"] for match in matches) or any(re.match("[A-Za-z]", t) for t in tokens):
        return {}
    fields = [place for place, token in enumerate(tokens) if token.startswith(("0", "%b", "%B"))]
    patterns = {}
    for order in {3: ("ymd", "dmy", "mdy"), 2: ("ym", "my")}.get(len(fields), ()):
        codes = {
            place: _code(tokens[place], part) for place, part in zip(fields, order, strict=True)
        }
        # 12/25 could be anything; a month and year must show which is which.
        plain = len(fields) == 2 and set(codes.values()) == {"%y", "%m"}
        if all(codes.values()) and not plain:
            patterns[order] = "".join(codes.get(place, token) for place, token in enumerate(tokens))
    return patterns


def _code(token: str, part: str) -> str:
    """The strptime code that reads this token as the year, month or day; empty if none can."""
    if token[0] == "%":
        return token if part == "m" else ""
    if part == "y":
        return {2: "%y", 4: "%Y"}.get(len(token), "")
    return f"%{part}" if len(token) <= 2 else ""
