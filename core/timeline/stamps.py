"""Dates, times or plain numbers as the user wrote them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from core.arrays import Bools, Ints, PlainData
from core.errors import DataError
from core.timeline.clock import Clock
from core.timeline.ticks import DAY, HOUR, MINUTE, as_ticks, as_times, date_text, time_text

Stamp = str | float

# Text is checked by its shape, with every digit as 0: a million values have only a few shapes.
DIGITS_TO_ZERO = str.maketrans("123456789", "0" * 9)
_ISO_SHAPE = re.compile(
    r"0000(-00(-00([T ]00(:00(:00(\.0{1,9})?)?)?(?P<zone>Z|[+-]00(:?00)?)?)?)?)?"
)


@dataclass(frozen=True, eq=False)
class Stamps:
    values: NDArray[Any]  # (N,) datetime64[us] on the clock they were written in, or float64
    offsets: Ints | None = None  # (N,) microseconds ahead of UTC, if they said

    @classmethod
    def utc(cls, times: NDArray[np.datetime64]) -> "Stamps":
        return cls(as_times(as_ticks(times)), np.zeros(len(times), np.int64))

    @classmethod
    def join(cls, parts: Sequence["Stamps"]) -> "Stamps":
        parts = [part for part in parts if len(part)] or parts[:1]
        if len({(part.dated, part.offsets is None) for part in parts}) > 1:
            raise DataError(
                "times with a UTC offset, times without one and plain numbers cannot be mixed; "
                "write them all the same way"
            )
        offsets = [part.offsets for part in parts if part.offsets is not None]
        values = np.concatenate([part.values for part in parts])
        return cls(values, np.concatenate(offsets) if offsets else None)

    @classmethod
    def from_state(cls, state: PlainData) -> "Stamps":
        if "numbers" in state:
            return cls(np.asarray(state["numbers"], np.float64))
        ticks, offsets = np.asarray(state["ticks"], np.int64), state["offsets"]
        if offsets is not None:
            offsets = np.full(len(ticks), offsets, np.int64)
        return cls(as_times(ticks), offsets)

    def state(self) -> PlainData:
        if not self.dated:
            return {"version": 1, "numbers": self.values}
        offsets: Ints | int | None = self.offsets
        if self.offsets is not None and len(self) and (self.offsets == self.offsets[0]).all():
            offsets = int(self.offsets[0])
        return {"version": 1, "ticks": self.ticks, "offsets": offsets}

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, which: slice | Ints | Bools) -> "Stamps":
        return Stamps(self.values[which], None if self.offsets is None else self.offsets[which])

    @property
    def dated(self) -> bool:
        return self.values.dtype.kind == "M"

    @property
    def ticks(self) -> Ints:
        if not self.dated:
            raise DataError("dates or times are needed here, not plain numbers; write ISO 8601")
        return as_ticks(self.values)

    @property
    def are_days(self) -> bool:
        return not (self.ticks % DAY).any()

    def sort_keys(self) -> NDArray[Any]:
        """Numbers that order the stamps in time, and are equal where the stamps are."""
        return self.instants(Clock()) if self.dated else self.values

    def instants(self, clock: Clock) -> Ints:
        """In UTC. Times without an offset are taken to be on `clock`."""
        return clock.instants(self.ticks) if self.offsets is None else self.ticks - self.offsets

    def wall(self, clock: Clock | None) -> Ints:
        """As `clock` shows them. Times without an offset are already on it."""
        if clock is None or self.offsets is None:
            return self.ticks
        return clock.wall(self.ticks - self.offsets)

    def labels(self) -> list[str] | list[float]:
        """ISO text or numbers, which `parse_stamps` reads back."""
        if not self.dated:
            return self.values.tolist()
        if self.offsets is None and self.are_days:
            return date_text(self.ticks)
        return time_text(self.ticks, self.offsets)


def latest(batch: Iterable[Stamps]) -> str | None:
    """The latest date or time in a batch, for `prepare`'s `batch_end`."""
    lasts = [s[s.sort_keys().argmax(0, keepdims=True)] for s in batch if s.dated and len(s)]
    return str(max(lasts, key=lambda last: last.sort_keys()[0]).labels()[0]) if lasts else None


def parse_stamps(values: Sequence[Stamp]) -> Stamps:
    """Read ISO 8601 dates and times, or finite numbers. No values count as dates."""
    if len(values) == 0:
        return Stamps(np.empty(0, "datetime64[us]"))
    if not isinstance(values[0], str):
        return _parse_numbers(values)
    texts = cast(Sequence[str], values)
    try:
        return _parse_texts(texts)
    except (TypeError, ValueError):
        raise _first_fault(texts) from None


def parse_end(end: Stamp, within_days: bool) -> Stamps:
    """The last period observed. A year, a month or a date stands for all of itself."""
    stamps = parse_stamps([end])
    if not isinstance(end, str) or len(end) > len("2014-02-03"):
        return stamps
    following = as_ticks(np.array([end], "datetime64") + 1)  # NumPy takes the unit from the text
    return Stamps(as_times(following - (1 if within_days else DAY)))


def _parse_numbers(values: Sequence[Stamp]) -> Stamps:
    if str in set(map(type, values)):
        index = [type(value) for value in values].index(str)
        raise _fault(values, index, "is text among numbers; use only dates or only numbers")
    numbers = np.array(values, np.float64)
    if not np.isfinite(numbers).all():
        raise _fault(values, int(np.isfinite(numbers).argmin()), "is not a finite number")
    return Stamps(numbers)


def _parse_texts(texts: Sequence[str]) -> Stamps:
    shapes = "\n".join(texts).translate(DIGITS_TO_ZERO) + "\n"
    first = shapes[: len(texts[0]) + 1]
    each = [first[:-1]] if shapes == first * len(texts) else shapes.split("\n")[:-1]
    if shapes.count("\n") != len(texts):
        raise ValueError
    zone_lengths = {shape: _zone_length(shape) for shape in set(each)}
    lengths = set(zone_lengths.values())
    if lengths == {0}:
        return Stamps(np.array(texts, "datetime64[us]"))
    if 0 in lengths:
        raise ValueError
    if lengths == {1}:
        return Stamps.utc(np.array([text[:-1] for text in texts], "datetime64[us]"))
    cuts = [-zone_lengths[shape] for shape in each] * (len(texts) // len(each))
    zones = [text[cut:] for text, cut in zip(texts, cuts, strict=True)]
    offsets = {zone: _parse_offset(zone) for zone in set(zones)}
    return Stamps(
        np.array([text[:cut] for text, cut in zip(texts, cuts, strict=True)], "datetime64[us]"),
        np.array([offsets[zone] for zone in zones], np.int64),
    )


def _zone_length(shape: str) -> int:
    match = _ISO_SHAPE.fullmatch(shape)
    if match is None:
        raise ValueError
    return len(match["zone"] or "")


def _parse_offset(zone: str) -> int:
    hours, minutes = int(zone[1:3] or 0), int(zone[3:].lstrip(":") or 0)
    if hours > 23 or minutes > 59:
        raise ValueError
    return (hours * HOUR + minutes * MINUTE) * (-1 if zone[0] == "-" else 1)


def _first_fault(texts: Sequence[str]) -> DataError:
    """Bisect for the first value that cannot be read together with the very first."""
    low, high = 0, len(texts)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if _readable([texts[0], *texts[low:middle]]) else (low, middle)
    if _readable([texts[low]]):
        return _fault(
            texts, low, f"and {texts[0]!r} must both have a UTC offset, or both be without one"
        )
    return _fault(
        texts, low, "is not an ISO 8601 date or time such as 2014-02-03 or 2014-02-03T10:15:00Z"
    )


def _readable(texts: Sequence[str]) -> bool:
    try:
        _parse_texts(texts)
    except (TypeError, ValueError):
        return False
    return True


def _fault(values: Sequence[Stamp], index: int, complaint: str) -> DataError:
    place = f" at index {index}" if len(values) > 1 else ""
    return DataError(f"{values[index]!r:.60}{place} {complaint}")
