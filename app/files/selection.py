"""Which keys and times to keep, and how rows are grouped by key."""

import re
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches
from unicodedata import normalize

import numpy as np

from app.files.cells import are_tag_lists
from app.files.engine import literal
from app.files.header import Column
from app.files.options import FileOptions
from core.arrays import Bools, Floats
from core.errors import DataError
from core.timeline import Stamps, parse_stamps
from core.timeline.clock import Clock

_QUOTES = " \"'"
_BETWEEN_TAGS = f"[{_QUOTES}]*[,;|][{_QUOTES}]*"
_TAG_MARKS = re.compile(r"[,;|]|^[\[{]")


def key_sql(columns: Sequence[Column]) -> str:
    """SQL for a row's key: its cells in these columns, joined by slashes; empty if it has none."""
    cells = [f"coalesce(trim({column.sql}), '')" for column in columns]
    return "nfc_normalize(" + (" || '/' || ".join(cells) or "''") + ")"


def lists_tags(columns: Sequence[Column]) -> bool:
    """Besides Stack Exchange's lists, a column named `tags` may hold `a|b`, `a, b` or `{a,b}`."""
    if len(columns) != 1:
        return False
    cells, is_plural = columns[0].sample, columns[0].bare_name == "tags"
    return are_tag_lists(cells) or (is_plural and any(map(_TAG_MARKS.search, cells)))


def tags_sql(columns: Sequence[Column]) -> str:
    """SQL for the list of a row's keys."""
    key = key_sql(columns)
    if not lists_tags(columns):
        return f"[{key}]"
    if not are_tag_lists(columns[0].sample):
        bare = f"trim({key}, {literal('[]{}|,;' + _QUOTES)})"
        return f"list_distinct(string_split_regex({bare}, {literal(_BETWEEN_TAGS)}))"
    return f"list_distinct(string_split(replace(trim({key}, '<>|'), '><', '|'), '|'))"


def wanted_tags(options: FileOptions) -> list[str]:
    return [normalize("NFC", tag.strip()) for tag in options.tags]


def choose(keys: Sequence[str], totals: Floats, tags: list[str], top: int | None) -> list[int]:
    """The places of the keys to keep: those named, in that order, and of those the largest."""
    places = {key: place for place, key in enumerate(keys)}
    for tag in tags:
        if tag not in places:
            meant = get_close_matches(tag, keys[:10_000], n=1)
            remedy = f"did you mean {meant[0]!r}?" if meant else "remove it"
            raise DataError(f"tags: the file has no {tag!r}; {remedy}")
    chosen = [places[tag] for tag in dict.fromkeys(tags)] or list(range(len(keys)))
    return sorted(chosen, key=lambda place: -totals[place])[:top] if top else chosen


def choose_series(
    names: Sequence[str], totals: Floats, options: FileOptions, notes: list[str]
) -> list[int]:
    """As `choose`, adding to `notes` what is left out and which names may be slips for others."""
    alike = defaultdict(list)
    for name in names:
        alike[normalize("NFKC", name).casefold().rstrip(".")].append(name)
    if twins := [" and ".join(map(repr, group)) for group in alike.values() if len(group) > 1]:
        notes.append(f"Names that look alike were kept apart, such as {'; '.join(twins[:3])}.")
    chosen = choose(names, totals, wanted_tags(options), options.top)
    if len(chosen) < len(names):
        notes.append(f"Kept {len(chosen):,} of {len(names):,} series.")
    return chosen


def between(stamps: Stamps, starts: Sequence[str | None], until: str | None, clock: Clock) -> Bools:
    """From the latest of `starts`, up to `until`."""
    kept = np.ones(len(stamps), bool)
    for start in filter(None, starts):
        kept &= stamps.instants(clock) >= instant(start, clock)
    if until:
        kept &= stamps.instants(clock) < instant(until, clock)
    return kept


def instant(text: str, clock: Clock) -> int:
    return int(parse_stamps([text]).instants(clock)[0])
