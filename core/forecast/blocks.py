"""A block of the design matrix: some columns, and the normal prior on their coefficients."""

from typing import NamedTuple

import numpy as np

TREND, DAILY, WEEKLY, YEARLY, HOLIDAYS = "trend", "daily", "weekly", "yearly", "holidays"
LINE, MONTHLY, CYCLE, CLOSED = "line", "monthly", "cycle", "closed"
EVENT, REGRESSOR = "event:", "regressor:"  # before the user's name for it


class Block(NamedTuple):
    part: str  # the component that it is shown in
    columns: np.ndarray  # (N, k) numbers or flags
    variance: float  # of each coefficient; if it is learned, a guess relative to the series' noise
    mean: float = 0.0
    learned: bool = True
    main_season: bool = False  # its strength drifts
    sparse: bool = False  # a few of its coefficients may be far larger than the rest

    @property
    def users_own(self) -> bool:
        return self.part.startswith((EVENT, REGRESSOR))
