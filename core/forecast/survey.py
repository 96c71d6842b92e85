"""A first, rough look at a series, which sets the scale of every prior."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from core.arrays import Floats
from core.forecast.moments import SUNDAY, Moments
from core.forecast.tuning import T

_RECENT = 400
_LEAST_CYCLES = 3
_KEPT_SHARE, _KEPT_MEAN = 0.9, 0.623  # the smallest 90% of a normal's squares have this mean
_LOCAL = 15


@dataclass(frozen=True)
class Survey:
    profile: Floats  # (slots,) each slot's mean, about the overall mean
    day_off: Floats  # (slots,) what it would change, were the slot's day a Sunday
    counting: Floats  # (N,) the variance that counting adds
    noise: float  # the variance from one point to the next, beyond that


def survey(latent: Floats, at: Moments, counted: bool) -> Survey:
    n = len(latent)
    seen = np.bincount(at.slot, minlength=at.slots)
    profile = np.zeros(at.slots)
    if n >= _LEAST_CYCLES * np.count_nonzero(seen):
        profile = np.bincount(at.slot, latent - latent.mean(), at.slots) / np.maximum(seen, 1)
    day_off = np.zeros(at.slots)
    if at.slots % 7 == 0:
        week, kept = profile.reshape(7, -1), seen.reshape(7, -1) > 0
        day_off = ((week[SUNDAY] - week) * (kept & kept[SUNDAY])).ravel()

    adjusted = latent - profile[at.slot]
    squares = np.sort(np.diff(adjusted[-_RECENT:]) ** 2)
    kept_squares = squares[: int(np.ceil(_KEPT_SHARE * len(squares)))]
    noise = kept_squares.sum() / max(len(kept_squares), 1) / _KEPT_MEAN / 2
    counting = np.zeros(n)
    if counted:
        local = np.maximum(uniform_filter1d(np.exp(adjusted), _LOCAL), np.exp(adjusted) / _LOCAL)
        counting = np.exp(-profile[at.slot]) / local
        noise = max(noise - np.median(counting[-_RECENT:]), min(0.3 * noise, T["ref_floor"]))
    # A few points cannot show that a series is quiet.
    return Survey(profile, day_off, counting, float(noise + 0.25 / n**2))
