"""The scale on which a series' parts add up."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.errors import DataError
from core.forecast.moments import Cadence
from core.forecast.settings import AUTO

LOG, SQRT, NONE = TRANSFORMS = ("log", "sqrt", "none")
LARGEST_LOG = 100.0  # of a value in units, so that nothing overflows
_FEW = 10  # a month: below it, counts need their own likelihood more than the root
_VAGUE = 2.0  # the variance of a log at which half of a rise past the record is believed
_LARGEST_COUNT = 2.0**53


@dataclass(frozen=True)
class Transform:
    name: str
    origin: float  # y is measured from here,
    unit: float  # in these units
    counted: bool  # the noise of counting units adds to the noise on the log scale
    whole: bool  # every value is a whole number of units
    nonnegative: bool
    least_log: float = -LARGEST_LOG
    record_log: float = LARGEST_LOG  # of the largest value seen

    @classmethod
    def choose(cls, y: Floats, name: str, cadence: Cadence) -> "Transform":
        nonnegative = bool(y.min() >= 0)
        whole = nonnegative and bool(y.max() < _LARGEST_COUNT and (y == np.rint(y)).all())
        if name == AUTO:
            name = LOG if nonnegative and cadence is not Cadence.NUMERIC else NONE
            if (
                name == LOG
                and cadence is Cadence.MONTHLY
                and not (whole and np.median(y[-12:]) < _FEW)
            ):
                name = SQRT
        if name not in TRANSFORMS:
            raise DataError(f"transform is {name!r}; use one of {', '.join((AUTO, *TRANSFORMS))}")
        if name == NONE:
            origin = float(np.median(y))
            distances = np.abs(y - origin)
            unit = float(np.median(distances) or distances.mean() or abs(origin) or 1.0)
            return cls(name, origin, unit, False, False, whole)
        if not nonnegative:
            raise DataError(f"the {name} transform needs values of 0 or more; use 'none' or 'auto'")
        if name == SQRT:
            return cls(name, 0.0, float(np.median(y) or y.mean() or 1.0), False, False, True)
        unit = _common_divisor(y) if whole else float(np.quantile(y[y > 0], 0.05))
        # However long a run of zeros, an event stays possible.
        least = np.log(0.25 / len(y)) if whole else -LARGEST_LOG
        record = np.log1p(y.max() / unit)
        return cls(name, 0.0, unit, whole or bool(y.min() == 0), whole, True, least, record)

    def restrain(self, mean: Floats, variance: Floats) -> Floats:
        """A latent mean that exp can bear: the vaguer it is, the less it may break the record."""
        if self.name != LOG:
            return mean
        beyond = np.maximum(mean - self.record_log, 0) * variance**2 / (variance**2 + _VAGUE**2)
        return (mean - beyond).clip(self.least_log, LARGEST_LOG)

    @property
    def floor(self) -> float:
        """The least possible value, in units."""
        return -self.origin / self.unit if self.nonnegative else -np.inf

    @property
    def stretch(self) -> float:
        """What a step of 1 on the latent scale is, once the user's own values are transformed."""
        return {LOG: 1.0, SQRT: self.unit**0.5, NONE: self.unit}[self.name]

    def to_user(self, latent: Floats) -> Floats:
        return self._zero + self.stretch * latent

    def from_user(self, transformed: Floats) -> Floats:
        return (transformed - self._zero) / self.stretch

    def units(self, y: Floats) -> Floats:
        return (np.asarray(y, float) - self.origin) / self.unit

    def observed(self, y: Floats) -> Floats:
        """What the filter reads: counts of units if they are counted, else the latent scale."""
        return self.units(y) if self.counted else self.bend(self.units(y))

    def bend(self, units: Floats) -> Floats:
        """To the latent scale."""
        if self.name == NONE:
            return units
        return np.log(units) if self.name == LOG else np.sqrt(units)

    def unbend(self, latent: Floats) -> Floats:
        if self.name == NONE:
            return latent
        return np.exp(np.minimum(latent, LARGEST_LOG)) if self.name == LOG else latent.clip(0) ** 2

    def values(self, latent: Floats) -> Floats:
        return self.origin + self.unit * self.unbend(latent)

    @property
    def _zero(self) -> float:
        return float(np.log(self.unit)) if self.name == LOG else self.origin


def _common_divisor(y: Floats) -> float:
    """Counts that come in thousands, say, are counted in thousands; a few values prove nothing."""
    divisor = int(np.gcd.reduce(y.astype(np.int64)))
    return float(divisor) if divisor > 1 and len(np.unique(y)) > 4 else 1.0
