"""A first, rough look at a series, which sets the scale of every prior."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median_filter, uniform_filter1d

from core.arrays import Bools, Floats
from core.forecast.moments import SUNDAY, Moments
from core.forecast.transforms import LOG, Transform
from core.forecast.tuning import Tuning

_RECENT = 400
_LEAST_CYCLES = 3
_KEPT_SHARE, _KEPT_MEAN = 0.9, 0.623  # the smallest 90% of a normal's squares have this mean
_USUAL_NOISE = 0.012  # of a log rate, where counting hides it
_NEAR, _LOCAL = 9, 15  # points
_GROSS = 1.5  # times the range of the middle 80%, beyond that range
_BURST = 8  # a count that is not found beside a zero by chance
_COMMON, _MOSTLY = 0.05, 0.8


@dataclass(frozen=True)
class Survey:
    latent: Floats  # (N,) the values on the latent scale, with gross errors cut back
    profile: Floats  # (slots,) each slot's mean, about the overall mean
    noise: float  # the variance from one point to the next, apart from that of counting
    dispersion: float
    counting: Floats  # (N,) the variance that counting adds
    volatility: Floats  # (N,) relative changes are larger where the series is low

    @classmethod
    def of(
        cls, y: Floats, at: Moments, transform: Transform, special: Bools, tuning: Tuning
    ) -> "Survey":
        """`special` marks the points that have a known reason to be extreme."""
        n, dispersion, latent = len(y), 1.0, transform.observed(y)
        if transform.counted:
            dispersion = _burstiness(latent, at)
            latent = np.log(latent + min(dispersion / 2, 0.7 * (latent.sum() + 0.5) / n))
        latent = np.where(special, latent, _without_gross_errors(latent))
        profile = _profile(latent, at)
        adjusted = latent - profile[at.slot]
        level = median_filter(adjusted, min(_NEAR, n), mode="mirror")
        noise, counting = _roughness(adjusted[-_RECENT:]), np.zeros(n)
        if transform.counted:
            counting = dispersion / uniform_filter1d(np.exp(adjusted), _LOCAL).clip(1e-6)
            counting *= np.exp(-profile[at.slot])
            typical = float(np.median(counting[-_RECENT:]))
            noise = max(noise - typical, min(0.3 * typical, _USUAL_NOISE))
        noise += 0.25 / n**2  # a few points cannot show that a series is quiet
        lowness = (level[-1] - level).clip(-1.5, 6) * (transform.name == LOG)
        volatility = np.exp(tuning.lowness_power * lowness)
        return cls(latent, profile, noise, dispersion, counting, volatility)

    def as_sunday(self, at: Moments) -> Floats:
        """(slots,) what it would change, were the slot's day a Sunday."""
        if at.slots % 7:
            return np.zeros(at.slots)
        week = self.profile.reshape(7, -1)
        seen = np.bincount(at.slot, minlength=at.slots).reshape(7, -1) > 0
        return ((week[SUNDAY] - week) * (seen & seen[SUNDAY])).ravel()


def _burstiness(counts: Floats, at: Moments) -> float:
    """The ratio of variance to mean if zeros often lie beside large counts, and otherwise 1."""
    zero = counts == 0
    if not zero.any():
        return 1.0
    closed = np.bincount(at.slot, ~zero) < 0.1 * np.bincount(at.slot) * (zero.mean() < _MOSTLY)
    beside = np.maximum(np.roll(counts, 1), np.roll(counts, -1)) >= _BURST
    if np.count_nonzero(zero & beside & ~closed[at.slot]) <= max(
        2, _COMMON * np.count_nonzero(counts)
    ):
        return 1.0
    return max(1.0, float(np.sum(np.diff(counts) ** 2) / 2 / counts.sum()))


def _without_gross_errors(latent: Floats) -> Floats:
    ordered, tenth = np.sort(latent), len(latent) // 10
    low, high = ordered[tenth], ordered[-1 - tenth]
    margin = _GROSS * (high - low) or np.inf
    return latent.clip(low - margin, high + margin)


def _profile(latent: Floats, at: Moments) -> Floats:
    seen = np.bincount(at.slot, minlength=at.slots)
    if len(latent) < _LEAST_CYCLES * np.count_nonzero(seen):
        return np.zeros(at.slots)
    return np.bincount(at.slot, latent - latent.mean(), at.slots) / np.maximum(seen, 1)


def _roughness(values: Floats) -> float:
    squares = np.sort((values[1:] - values[:-1]) ** 2)
    kept = squares[: int(np.ceil(_KEPT_SHARE * len(squares)))]
    return float(kept.sum() / max(len(kept), 1) / _KEPT_MEAN / 2)
