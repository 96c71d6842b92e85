"""A first, rough look at a series, which sets the scale of every prior."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import median, median_filter, uniform_filter1d

from core.arrays import Bools, Floats, Ints
from core.forecast.moments import HOURS_A_WEEK, SUNDAY, Moments
from core.forecast.transforms import LOG, Transform
from core.forecast.tuning import Tuning

_RECENT = 400
_LEAST_CYCLES, _LEAST_RECURRENCES = 2, 3
_KEPT_SHARE, _KEPT_MEAN = 0.9, 0.623  # the smallest 90% of a normal's squares have this mean
_USUAL_NOISE = 0.012  # of a log rate, where counting hides it
_LARGEST_SCALE = 0.3  # of a log: however wild its noise, no season or trend is a millionfold
_NEAR, _LOCAL = 9, 15  # points
_GROSS = 1.5  # times the range of the middle 80%, beyond that range
_SPIKE = 3.0  # standard deviations
_BURST = 8  # a count that is not found beside a zero by chance
_LONE = 3.0  # times the next largest burst: beyond that, the largest is an outlier
_COMMON, _MOSTLY = 0.05, 0.8


@dataclass(frozen=True)
class Survey:
    latent: Floats  # (N,) the values on the latent scale, with gross errors cut back
    profile: Floats  # (slots,) each slot's mean, about the overall mean
    level: Floats  # (N,) a running median of what the profile leaves
    ripple: Floats  # (N,) what both leave, with spikes cut back
    excess: Floats  # (N,) within days, noise that keeps a spike out of the day's first profile
    noise: float  # the variance from one point to the next, apart from that of counting
    scale: float  # of the priors on all but the noise
    scatter: float  # and with it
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
        latent = np.where(special, latent, _without_gross_errors(latent, at))
        profile = _profile(latent, at)
        adjusted = latent - profile[at.slot]
        level = median_filter(adjusted, min(_NEAR, n), mode="mirror")
        noise, counting, typical = _roughness(adjusted[-_RECENT:]), np.zeros(n), 0.0
        if transform.counted:
            counting = dispersion / uniform_filter1d(np.exp(adjusted), _LOCAL).clip(1e-6)
            counting *= np.exp(-profile[at.slot])
            typical = float(np.median(counting[-_RECENT:]))
            noise = max(noise - typical, min(0.3 * typical, _USUAL_NOISE))
        noise += 0.25 / n**2  # a few points cannot show that a series is quiet
        lowness = (level[-1] - level).clip(-1.5, 6) * (transform.name == LOG)
        volatility = np.exp(tuning.lowness_power * lowness)
        reach = _SPIKE * np.sqrt(noise * volatility + counting)
        ripple, scatter = (adjusted - level).clip(-reach, reach), noise + typical
        scale = min(noise, _LARGEST_SCALE) if transform.name == LOG else noise
        variances = noise, scale, scatter, dispersion, counting, volatility
        # Among days, the spikes are often those around holidays, which the effects must learn.
        excess = np.where(special | (at.slots != HOURS_A_WEEK), 0, adjusted - level - ripple) ** 2
        return cls(latent, profile, level, ripple, excess, *variances)

    @property
    def cleaned(self) -> Floats:
        return self.level + self.ripple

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
    abrupt = np.count_nonzero(zero & beside & ~closed[at.slot])
    if abrupt <= max(2, _COMMON * np.count_nonzero(counts)):
        return 1.0
    counts = np.minimum(counts, _LONE * np.partition(counts, -2)[-2] or np.inf)
    return max(1.0, float(np.sum(np.diff(counts) ** 2) / 2 / counts.sum()))


def _without_gross_errors(latent: Floats, at: Moments) -> Floats:
    ordered, tenth = np.sort(latent), len(latent) // 10
    low, high = ordered[tenth], ordered[-1 - tenth]
    margin = _GROSS * (high - low) or np.inf
    if low - margin <= ordered[0] and ordered[-1] <= high + margin:
        return latent
    # A spike that recurs in its slot, such as a nightly job's, is the season.
    for groups in _groupings(at):
        usual = median(latent, groups, np.arange(groups.max() + 1))[groups]
        recurs = np.bincount(groups)[groups] >= _LEAST_RECURRENCES
        low = np.where(recurs, np.minimum(low, usual), low)
        high = np.where(recurs, np.maximum(high, usual), high)
    return latent.clip(low - margin, high + margin)


def _groupings(at: Moments) -> list[Ints]:
    """Each point's slot and then, within days, its hour of the day."""
    return [at.slot, at.slot % 24] if at.slots == HOURS_A_WEEK else [at.slot]


def _profile(latent: Floats, at: Moments) -> Floats:
    """By the finest grouping that has been seen often enough."""
    for groups, size in zip(_groupings(at), (at.slots, 24), strict=False):
        seen = np.bincount(groups, minlength=size)
        visits = 1 + np.count_nonzero(np.diff(groups))  # an hour may hold many points
        if visits >= _LEAST_CYCLES * np.count_nonzero(seen):
            means, times = (
                np.bincount(groups, each - each.mean(), size) / np.maximum(seen, 1)
                for each in (latent, at.x)
            )
            # Under a trend, the slots that come later in the cycle would look higher.
            within = at.x - at.x.mean() - times[groups]
            return np.resize(means - times * (within @ latent) / (within @ within), at.slots)
    return np.zeros(at.slots)


def _roughness(values: Floats) -> float:
    squares = np.sort((values[1:] - values[:-1]) ** 2)
    kept = squares[: int(np.ceil(_KEPT_SHARE * len(squares)))]
    return float(kept.sum() / max(len(kept), 1) / _KEPT_MEAN / 2)
