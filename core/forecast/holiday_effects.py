"""The columns of holidays, the days around them, Easter and the turn of the year."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from core.forecast.blocks import HOLIDAYS, Block
from core.forecast.moments import SATURDAY, Moments
from core.forecast.special_days import SpecialDays
from core.forecast.tuning import Tuning

_AT_WEEKENDS = 0.3  # the share of its effect that a holiday keeps there


def day_blocks(
    at: Moments, days: SpecialDays, as_sunday: Floats, tuning: Tuning, within_days: bool
) -> Iterator[Block]:
    """`as_sunday` (N) is what it would change, were each point's day a Sunday."""
    table, rows = days.rows(at.day)
    off, year_end, as_sunday = table.off[rows, None], table.year_end[rows, None], as_sunday[:, None]
    weight = np.where(at.weekday < SATURDAY, 1.0, _AT_WEEKENDS)[:, None]
    # Before any has been seen, a day off is expected to go part of the way to a Sunday.
    yield Block(HOLIDAYS, year_end * as_sunday, 0.2, mean=0.6, learned=False)
    yield Block(HOLIDAYS, year_end >= 0.5, tuning.year_end_variance)
    yield Block(HOLIDAYS, table.turn[rows] * weight**0.5, tuning.year_end_day_variance, sparse=True)
    yield Block(HOLIDAYS, table.easter[rows, None], 0.3)
    if not days.names:
        return
    named = table.named[rows]
    yield Block(HOLIDAYS, off * as_sunday, 0.2, mean=0.3, learned=False)
    yield Block(HOLIDAYS, off, tuning.holiday_variance)
    yield Block(HOLIDAYS, named * weight, tuning.named_holiday_variance, sparse=True)
    yield Block(HOLIDAYS, table.shared[rows], tuning.eve_variance)
    yield Block(HOLIDAYS, table.around[rows] * weight, tuning.named_eve_variance, sparse=True)
    if within_days:
        yield Block(HOLIDAYS, named * as_sunday, 0.1, learned=False)


def period_blocks(at: Moments, days: SpecialDays, length: int) -> Iterator[Block]:
    """The days off in periods of `length` days. A label may be its period's first day or last."""
    table, rows = days.rows(at.day)
    totals = np.cumsum(np.column_stack([table.off, table.year_end]), axis=0)
    yield Block(HOLIDAYS, totals[rows + length - 1] - totals[rows - 1], 0.3)
    yield Block(HOLIDAYS, totals[rows] - totals[rows - length], 0.1)
