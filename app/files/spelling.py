"""How one cell spells a date, as strptime patterns. Which pattern is right is up to its column."""

import re
from functools import lru_cache
from typing import NamedTuple

_DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_WORDS = {
    name[:length]: code
    for names, long, short in ((_MONTHS, "%B", "%b"), (_WEEKDAYS, "%A", "%a"))
    for length, code in ((None, long), (3, short))
    for name in names.split()
}

# These match a cell's shape: its text with every digit as 0.
_TIME = re.compile(
    r"(?P<lead>^|T|,? +)00?:00(?P<seconds>:00(?P<fraction>\.0+)?)?(?P<half> ?[AaPp][Mm])?"
    r"(?P<zone> ?(Z|UTC|GMT)| ?(UTC|GMT)?[+-]00(:?00)?)?$"
)
_TOKEN = re.compile(r"0+|[A-Za-z]+|[-/., 年月日년월일]|(?P<other>.)", re.DOTALL)
_NAMED_PERIODS = {
    "0000-W00": "%G-W%V",
    **{f"0000{gap}Q0": f"%Y{gap}Q%m" for gap in ("", "-", " ")},
    **{f"Q0{gap}0000": f"Q%m{gap}%Y" for gap in ("-", " ", "/")},
}
_LONGEST = 60


class Spelling(NamedTuple):
    dates: dict[str, str]  # the date's pattern under each order of y, m and d that it allows
    time: str
    zone: str  # with its digits as 0
    fraction: int  # digits


def spelling_of(cell: str) -> Spelling | None:
    """None if the cell is not a date. A time of day alone has no `dates`."""
    return _spelling_of(cell.translate(_DIGITS_TO_ZERO)) if len(cell) <= _LONGEST else None


@lru_cache(maxsize=4096)
def _spelling_of(shape: str) -> Spelling | None:
    if shape in _NAMED_PERIODS:
        return Spelling({"ym": _NAMED_PERIODS[shape]}, "", "", 0)
    clock = _TIME.search(shape)
    if clock is None:
        dates = _date_patterns(shape)
        return Spelling(dates, "", "", 0) if dates else None
    dates = _date_patterns(shape[: clock.start()])
    if clock.start() and not dates:
        return None
    time = clock["lead"] + ("%I:%M" if clock["half"] else "%H:%M")
    time += (":%S" if clock["seconds"] else "") + (".%f" if clock["fraction"] else "")
    time += clock["half"][:-2] + "%p" if clock["half"] else ""
    return Spelling(dates, time, clock["zone"] or "", len(clock["fraction"] or ".") - 1)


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
