"""Cutting a stage into parts."""

from collections.abc import Sequence
from itertools import pairwise

# A part is long enough to hide its own bookkeeping, and short enough for a new job to cut in.
_LONGEST_SECONDS = 0.4
_SHORTEST_SECONDS = 0.02
_PARTS_OF_A_SMALL_JOB = 8
_MAX_INPUTS = 1_000


def cut(seconds: Sequence[float]) -> list[tuple[int, int]]:
    """The start and stop of each part, given the estimated seconds of each input."""
    target = min(_LONGEST_SECONDS, max(_SHORTEST_SECONDS, sum(seconds) / _PARTS_OF_A_SMALL_JOB))
    starts, load = [0], 0.0
    for position, cost in enumerate(seconds):
        count = position - starts[-1]
        if count and (load + cost > target or count == _MAX_INPUTS):
            starts.append(position)
            load = 0.0
        load += cost
    return list(pairwise([*starts, len(seconds)]))


def split(start: int, stop: int, pieces: int) -> list[tuple[int, int]]:
    """At most `pieces` ranges of nearly equal length that make up the given one."""
    edges = {start + (stop - start) * piece // pieces for piece in range(pieces + 1)}
    return list(pairwise(sorted(edges)))
