"""Conversion between UTC and a local wall clock, for whole arrays at once."""

from bisect import bisect_left
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from core.arrays import Ints
from core.errors import DataError
from core.timeline.ticks import DAY, HOUR, MINUTE, SECOND

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_PROBE = 4 * 86_400  # seconds; no zone changes its clock and changes it back sooner
_ERA = 128 * _PROBE  # changes are found, and cached, an era at a time
_FIRST_ERA, _LAST_ERA = -86, 400  # about 1850 to 2530; offsets outside are those at the ends


def check_timezone(name: str) -> str:
    """Return `name` if it is an IANA time zone."""
    try:
        ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise DataError(
            f"{name!r} is not a time zone; use an IANA name such as 'Europe/Paris' or 'UTC'"
        ) from None
    return name


@dataclass(frozen=True)
class Clock:
    """A named zone, or else a table: `offsets[i]` holds until the UTC instant `changes[i]`."""

    zone: str | None = None
    changes: tuple[int, ...] = ()
    offsets: tuple[int, ...] = (0,)

    @classmethod
    def named(cls, zone: str | None) -> "Clock":
        """UTC without a zone."""
        return cls(None if zone is None else check_timezone(zone))

    @classmethod
    def observed(cls, instants: Ints, offsets: Ints) -> "Clock":
        """The clock that these offsets trace. Those of several zones give way to the latest."""
        order = np.argsort(instants, kind="stable")
        instants, offsets = instants[order], offsets[order]
        changed = np.flatnonzero(np.diff(offsets)) + 1
        if np.ptp(offsets) > HOUR or (np.diff(instants[changed]) < 7 * DAY).any():
            return cls(offsets=(int(offsets[-1]),))
        return cls(None, tuple(instants[changed].tolist()), tuple(offsets[[0, *changed]].tolist()))

    def offsets_at(self, instants: Ints) -> Ints:
        changes, offsets = self._table(instants)
        return offsets[np.searchsorted(changes, instants, side="right")]

    def wall(self, instants: Ints) -> Ints:
        return instants + self.offsets_at(instants)

    def wall_offsets(self, wall: Ints) -> tuple[Ints, Ints]:
        """Each wall time's offset by the rule before a nearby change, and by the rule after it.

        The first is larger for a time that the clock shows twice, smaller for one that it skips,
        and otherwise they are equal.
        """
        changes, offsets = self._table(wall)
        ends = changes + np.maximum(offsets[:-1], offsets[1:])
        starts = changes + np.minimum(offsets[:-1], offsets[1:])
        return (
            offsets[np.searchsorted(ends, wall, side="right")],
            offsets[np.searchsorted(starts, wall, side="right")],
        )

    def instants(self, wall: Ints) -> Ints:
        """A repeated time is taken at its first showing; a skipped one moves forward."""
        if self.zone is None and not self.changes:
            return wall - self.offsets[0]
        return wall - self.wall_offsets(wall)[0]

    def _table(self, around: Ints) -> tuple[Ints, Ints]:
        changes, offsets = self.changes, self.offsets
        if self.zone is not None and around.size:
            span = np.array([around.min() - DAY, around.max() + DAY]) // (_ERA * SECOND)
            changes, offsets = _zone_table(self.zone, *span.clip(_FIRST_ERA, _LAST_ERA).tolist())
        return np.array(changes, np.int64), np.array(offsets, np.int64)


@lru_cache(maxsize=256)
def _zone_table(zone: str, first: int, last: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
    changes = [change for era in range(first, last + 1) for change in _changes_in(zone, era)]
    offsets = tuple(_offset(zone, second) for second in [first * _ERA, *changes])
    return tuple(change * SECOND for change in changes), offsets


@lru_cache(maxsize=4096)
def _changes_in(zone: str, era: int) -> list[int]:
    """zoneinfo lists no transitions, so they are found by probing and bisection."""
    probes = range(era * _ERA, (era + 1) * _ERA + 1, _PROBE)
    return [
        _first_second_of(after, zone, range(start, end + 1))
        for (start, before), (end, after) in pairwise((at, _offset(zone, at)) for at in probes)
        if before != after
    ]


def _first_second_of(offset: int, zone: str, seconds: range) -> int:
    return seconds[bisect_left(seconds, True, key=lambda at: _offset(zone, at) == offset)]


def _offset(zone: str, second: int) -> int:
    """In whole minutes, the finest that ISO 8601 can write."""
    local = (_EPOCH + timedelta(seconds=second)).astimezone(ZoneInfo(zone))
    return round((local.utcoffset() or timedelta()) / timedelta(minutes=1)) * MINUTE
