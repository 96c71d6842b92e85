"""The parts of a series that change with time, as Ornstein-Uhlenbeck states, and their priors."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.forecast.moments import Cadence, harmonics
from core.forecast.survey import Survey
from core.forecast.tuning import T
from core.timeline import Axis

TERMS = (
    "short_term",
    "medium_term",
    "level",
    "slope",
    "season_strength",
    "season_shape",
    "noise",
    "dispersion",
)
SHORT_TERM, MEDIUM_TERM, LEVEL, SLOPE, SEASON_STRENGTH, SEASON_SHAPE, NOISE, DISPERSION = range(8)


@dataclass(frozen=True)
class Process:
    rates: Floats  # (d,) inverse length scales, in steps
    membership: Floats  # (d, NOISE) 1 where a state belongs to a term
    correlation: Floats  # (d, d) the stationary covariance when every term's variance is 1
    unit: float  # the length of a step in x
    period: float  # of the shortest season, in steps
    cadence: Cadence

    @classmethod
    def on(cls, axis: Axis, x: Floats) -> "Process":
        cadence = Cadence.of(axis)
        period = axis.seasons[0] if axis.seasons and cadence is not Cadence.WEEKLY else 1.0
        shapes = 2 * min(int(T["drift_h"]), int(period / 2))
        lengths = [T["l_short"], T["l_mid"], T["l_long"], T["l_long"], T["l_slope"]]
        rates = 1 / np.array(lengths + [T["l_amp"] * period] + [T["l_drift"] * period] * shapes)
        terms = [SHORT_TERM, MEDIUM_TERM, LEVEL, SLOPE, SLOPE, SEASON_STRENGTH]
        # The slope's two states share their noise, so their difference is smooth: a fading trend.
        correlation = np.eye(len(rates))
        correlation[3:5, 3:5] = 2 * rates[3] / (rates[3:5, None] + rates[3:5])
        unit = 1.0 if axis.dated else float(x[-1] - x[0]) / len(x) or 1.0
        membership = np.eye(NOISE)[terms + [SEASON_SHAPE] * shapes]
        return cls(rates, membership, correlation, unit, period, cadence)

    def prior(self, survey: Survey) -> tuple[Floats, Floats]:
        """The mean and standard deviation of each term's log variance."""
        names = "short mid long trend amp drift white".split()
        centre = np.array([T["v_" + k] * survey.noise for k in names] + [1.0])
        centre[SEASON_STRENGTH] /= max(survey.noise, survey.profile.var() / 10)
        return np.log(centre), np.array([T["s_" + k] for k in names + ["kappa"]])

    def steps(self, x: Floats) -> Floats:
        return np.diff(x, prepend=-np.inf) / self.unit

    def stationary(self, variances: Floats) -> Floats:
        return self.correlation * (self.membership @ variances[:NOISE])

    def loadings(self, x: Floats, season: Floats, noisiness: Floats) -> Floats:
        """(N, d). `season` is the fixed seasonal effect, whose strength drifts."""
        loadings = np.empty((len(x), len(self.rates)))
        loadings[:, 0] = noisiness ** T.get("short_p", 0.5)
        loadings[:, 1:5] = 1, 1, 1, -1
        loadings[:, 5] = season
        loadings[:, 6:] = harmonics(x / self.period, len(self.rates) // 2 - 3)
        return loadings
