"""Runs of events close in time. They separate how often a user turns up from what they do then."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from core.arrays import Floats, Ints


@dataclass(frozen=True)
class Sittings:
    firsts: Ints  # (sittings,) the index of each one's first event
    sizes: Ints  # (sittings,) events
    durations: Floats  # (sittings,) from the first event to the last

    @classmethod
    def of(cls, times: Floats, gap: float) -> Self:
        """`times` are sorted. A pause longer than `gap`, in their unit, starts a new sitting."""
        firsts = np.flatnonzero(np.diff(times, prepend=-np.inf) > gap)
        sizes = np.diff(firsts, append=len(times))
        return cls(firsts, sizes, times[firsts + sizes - 1] - times[firsts])
