"""The parts of a series that change with time, as Ornstein-Uhlenbeck states, and their priors."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from core.arrays import Floats
from core.forecast.moments import Cadence, tapered
from core.forecast.survey import Survey
from core.forecast.tuning import Tuning
from core.timeline import Axis


class Term(IntEnum):
    """What has a variance to learn. Those before the noise have states."""

    SHORT_TERM = 0
    MEDIUM_TERM = 1
    LEVEL = 2
    SLOPE = 3
    SEASON_STRENGTH = 4
    SEASON_SHAPE = 5
    NOISE = 6
    DISPERSION = 7

    @property
    def label(self) -> str:
        return self.name.lower()


# The term of each state. The harmonics of the season's shape come after these.
_STATES = [
    Term.SHORT_TERM,
    Term.MEDIUM_TERM,
    Term.LEVEL,
    Term.SLOPE,
    Term.SLOPE,
    Term.SEASON_STRENGTH,
]
_SLOPE_STATES, _STRENGTH_STATE = slice(3, 5), 5
_LEVEL_LENGTH = 1000.0
_DISPERSION_SPREAD = 0.25


@dataclass(frozen=True)
class Process:
    rates: Floats  # (d,) inverse length scales, in steps
    membership: Floats  # (d, Term.NOISE) 1 where a state belongs to a term
    correlation: Floats  # (d, d) the stationary covariance when every term's variance is 1
    unit: float  # the length of a step in x
    period: float  # of the season that drifts, in steps
    tuning: Tuning

    @classmethod
    def on(cls, axis: Axis, x: Floats, tuning: Tuning) -> "Process":
        period = axis.seasons[0] if axis.seasons and Cadence.of(axis) is not Cadence.WEEKLY else 1.0
        shapes = 2 * min(tuning.drifting_harmonics, int(period / 2))
        lengths = [tuning.short_term_length, tuning.medium_term_length, _LEVEL_LENGTH]
        lengths += [_LEVEL_LENGTH, tuning.slope_length, tuning.season_strength_cycles * period]
        rates = 1 / np.array(lengths + [tuning.season_shape_cycles * period] * shapes)
        # The slope's two states share their noise, so their difference is smooth: a fading trend.
        correlation, pair = np.eye(len(rates)), rates[_SLOPE_STATES]
        correlation[_SLOPE_STATES, _SLOPE_STATES] = 2 * pair[0] / (pair[:, None] + pair)
        membership = np.eye(Term.NOISE)[_STATES + [Term.SEASON_SHAPE] * shapes]
        unit = 1.0 if axis.dated else float(x[-1] - x[0]) / len(x) or 1.0
        return cls(rates, membership, correlation, unit, period, tuning)

    def prior(self, survey: Survey) -> tuple[Floats, Floats]:
        """The mean and standard deviation of each term's log variance."""
        multiples = [getattr(self.tuning, f"{term.label}_variance") for term in list(Term)[:-1]]
        guesses = np.array([*multiples, survey.dispersion])
        guesses[: Term.NOISE] *= survey.scale
        guesses[Term.NOISE] *= survey.noise
        # The strength has no unit.
        guesses[Term.SEASON_STRENGTH] /= max(survey.scale, survey.profile.var() / 10)
        spreads = np.full(len(Term), self.tuning.spread)
        spreads[Term.SLOPE], spreads[Term.DISPERSION] = self.tuning.slope_spread, _DISPERSION_SPREAD
        return np.log(guesses), spreads

    def steps(self, x: Floats) -> Floats:
        return np.concatenate([[np.inf], (x[1:] - x[:-1]) / self.unit])

    def stationary(self, variances: Floats) -> Floats:
        return self.correlation * (self.membership @ variances[: Term.NOISE])

    def loadings(self, x: Floats) -> Floats:
        """(N, d). Those of the short term and the season's strength are left for `vary`."""
        loadings, fixed = np.empty((len(x), len(self.rates))), len(_STATES)
        loadings[:, :fixed] = 0, 1, 1, 1, -1, 0
        count = (len(self.rates) - fixed) // 2
        loadings[:, fixed:] = tapered(x / self.period, count, self.tuning.harmonic_power)
        return loadings

    def vary(self, loadings: Floats, season: Floats, noisiness: Floats) -> Floats:
        """The short term follows the functional noise; the strength scales the fixed `season`."""
        loadings = loadings.copy()
        loadings[:, Term.SHORT_TERM] = noisiness**self.tuning.short_term_power
        loadings[:, _STRENGTH_STATE] = season
        return loadings
