"""Lending a batch's frequency to its shortest series.

A rare tag has a few scattered rows. Alone, two of them a week apart would pass for a weekly series.
"""

from collections.abc import Sequence

import numpy as np

from core.errors import DataError
from core.timeline.placement import Placement, place
from core.timeline.stamps import Stamps

_FEW_ROWS = 8
_SHORTEST_RUN = 3


def borrowed_frequencies(batch: Sequence[Stamps], timezone: str | None) -> list[str | None]:
    """For each series: the longest one's frequency if it should take that in place of its own."""
    longest = max(batch, key=len, default=None)
    model = _placed(longest, timezone) if longest and len(longest) > _FEW_ROWS else None
    return [_borrowed(stamps, model, timezone) if model else None for stamps in batch]


def _borrowed(stamps: Stamps, model: Placement, timezone: str | None) -> str | None:
    own = _placed(stamps, timezone) if 0 < len(stamps) <= _FEW_ROWS else None
    if own is None or own.axis.freq == model.axis.freq:
        return None
    unbroken = len(stamps) >= _SHORTEST_RUN and (np.diff(own.x) == 1).all()
    if unbroken and own.axis.grid.freq.multiple == 1 and own.axis.freq != "D":
        return None
    steps = model.axis.wall_times(model.axis.locate(stamps)).astype(np.int64)
    return model.axis.freq if (steps == model.axis.wall_of(stamps)).all() else None


def _placed(stamps: Stamps, timezone: str | None) -> Placement | None:
    """None for plain numbers and for faulty dates, which their own series reports."""
    try:
        return place(stamps, None, timezone, squeeze=True)
    except DataError:
        return None
