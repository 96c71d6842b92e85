"""One pass along a series that turns it into a linear Gaussian problem.

As it goes it linearises counts around its own forecast, follows the recent volatility, and decides
for each surprise, by looking a few points ahead, whether it was an outlier or a lasting shock.
The arrays are those that `kalman` describes.
"""

from typing import NamedTuple

import numpy as np

from core.arrays import Bools, Floats
from core.compiled import compiled
from core.forecast.kalman import advance, transition
from core.forecast.tuning import Tuning

SHOCKED_STATES = 3  # short term, medium term and level: the first states of every process
PERSISTENCE = 0.982  # of the log volatility, from one point to the next
_LEVEL, _OUTLIER = 2, 3  # a surprise's causes are those states and, last, an outlier
_LOUDEST = 6.5  # the squared error beyond which volatility reacts no more
_GROSS = 0.99  # an outlier that loses this much of its weight says nothing of the volatility
_TAIL_DEGREES = 4.0  # of the Student-t that judges the points looked ahead to
_RUN_COST = 1.5  # nats for each further point in a run of outliers, such as a closure
_RULED_OUT = 1.25  # nats behind the likeliest cause
_DOUBT = 0.05  # about the size of a shock, as a share of it
_COST_OF_SIZE, _LARGEST_SIZE = 0.08, 100.0  # nats against a shock for each standard deviation
_TOO_LOW = 2.5  # standard deviations: a last value this low may be of a period that is not over
_SUDDEN = 3.0  # unless the value before it fell by more than a third as much
_IGNORED = 1e4  # the noise added to such a value, over its squared error


class Emission(NamedTuple):
    """How the observations at some times follow from the state."""

    effects: Floats
    loadings: Floats
    white: Floats  # the noise's variance at a volatility of 1
    dispersion: Floats  # a count's variance over its mean, given its rate; zero if not a count


class Track(NamedTuple):
    working: Floats  # (N,) the observations on the latent scale
    counting: Floats  # (N,) the noise that counting adds
    excess: Floats  # (N,) the noise added to outliers
    shocks: Floats
    volatility: Floats  # (N + 1,) the last is for the point that comes next
    gains: Floats
    precisions: Floats
    states: Floats  # (N, d) given the points so far
    covariance: Floats  # (d, d) of the last state, before its point is seen
    unfinished: bool  # the last point was ignored

    @property
    def last_covariance(self) -> Floats:
        return self.covariance - np.outer(self.gains[-1], self.gains[-1]) * self.precisions[-1]

    @property
    def outliers(self) -> Bools:
        """The points that are given under a quarter of their usual weight."""
        return self.excess * self.precisions > 0.75


@compiled
def track(
    steps: Floats,
    rates: Floats,
    stationary: Floats,
    emission: Emission,
    y: Floats,
    base_volatility: Floats,
    may_be_unfinished: bool,
    tuning: Tuning,
) -> Track:
    effects, loadings, white, dispersion = emission
    n, d = loadings.shape
    working, counting, excess, precisions = np.zeros(n), np.zeros(n), np.zeros(n), np.zeros(n)
    gains, states, shocks = np.zeros((n, d)), np.zeros((n, d)), np.zeros((n, SHOCKED_STATES))
    state, covariance, volatility = np.zeros(d), np.zeros((d, d)), np.zeros(n + 1)
    odds, causes = np.zeros(_OUTLIER + 1), np.zeros(_OUTLIER + 1)
    odds[0], odds[1], odds[2] = tuning.short_term_odds, tuning.medium_term_odds, tuning.level_odds
    odds[_OUTLIER], log_volatility, fall, unfinished = 1.0, 0.0, 0.0, False
    decay, renewal = transition(steps[0], rates, stationary)
    for t in range(n):
        if t > 0 and steps[t] != steps[t - 1]:
            decay, renewal = transition(steps[t], rates, stationary)
        scale = volatility[t] = base_volatility[t] * np.exp(log_volatility)
        variance = advance(covariance, decay, renewal, scale, loadings, gains, precisions, t)
        latent = effects[t]
        for i in range(d):
            state[i] *= decay[i]
            latent += loadings[t, i] * state[i]
        doubt = variance + scale * white[t]
        surprise = _surprise(y[t], latent, doubt, dispersion[t])
        unexplained = max(0.0, 1.0 - tuning.threshold**2 / surprise)
        working[t], counting[t] = _linearise(y[t], latent, doubt, dispersion[t], unexplained > 0)
        error = working[t] - latent

        last_fall, fall = fall, max(-error, 0.0) * (surprise > _TOO_LOW**2)
        unfinished = may_be_unfinished and t == n - 1 and fall > _SUDDEN * last_fall
        if unfinished:
            excess[t] = _IGNORED * error**2
        elif unexplained > 0:
            size = _COST_OF_SIZE * min(np.sqrt(surprise), _LARGEST_SIZE)
            for cause in range(_OUTLIER + 1):
                causes[cause] = size * (cause != _OUTLIER) - np.log(odds[cause])
            last = min(t + tuning.lookahead, n - 1)
            _look_ahead(causes, t, last, error, state, variance, scale, steps, rates, emission, y)
            for cause in range(_OUTLIER + 1):
                odds[cause] += causes[cause] * unexplained / tuning.odds_evidence
                causes[cause] *= unexplained * error**2
            excess[t] = causes[_OUTLIER]
            for i in range(SHOCKED_STATES):
                shocks[t, i] = causes[i] / loadings[t, i] ** 2
                covariance[i, i] += shocks[t, i]
                gains[t, i] += shocks[t, i] * loadings[t, i]
                variance += causes[i]

        precisions[t] = 1.0 / (variance + scale * white[t] + counting[t] + excess[t])
        for i in range(d):
            state[i] += gains[t, i] * precisions[t] * error
            states[t, i] = state[i]
        news = doubt / (doubt + counting[t]) * (min(surprise, _LOUDEST) - 1.0)
        if excess[t] * precisions[t] < _GROSS:
            log_volatility = PERSISTENCE * log_volatility + tuning.reaction * news
    volatility[n] = np.exp(log_volatility)
    linearised = working, counting, excess, shocks, volatility
    return Track(*linearised, gains, precisions, states, covariance, unfinished)


@compiled
def _surprise(y: float, latent: float, variance: float, dispersion: float) -> float:
    """The squared, standardised error of y, on a scale where errors are near normal."""
    if dispersion == 0.0:
        return (y - latent) ** 2 / variance
    rate = np.exp(latent)
    shift = min(dispersion / variance, 2.0 * rate + dispersion)  # at most Poisson's skew
    distance = (rate + shift) * np.log((y + shift) / (rate + shift))
    return distance**2 / (rate * (rate * variance + dispersion) + 0.25 * dispersion**2)


@compiled
def _linearise(
    y: float, latent: float, variance: float, dispersion: float, surprising: bool
) -> tuple[float, float]:
    """A count as an observation of its log rate, and the variance that counting adds to that.

    It is log y for large counts and linear in y for small ones, so their mean is kept.
    """
    if dispersion == 0.0:
        return y, 0.0
    if surprising:  # the forecast is no point to linearise around
        return np.log(y + 0.5 * dispersion), dispersion / (y + 0.5 * dispersion)
    rate, shift = np.exp(latent), dispersion / variance
    return latent + (1.0 + shift / rate) * np.log((y + shift) / (rate + shift)), dispersion / rate


@compiled
def _look_ahead(
    costs: Floats,
    t: int,
    last: int,
    jump: float,
    state: Floats,
    variance: float,
    volatility: float,
    steps: Floats,
    rates: Floats,
    emission: Emission,
    y: Floats,
) -> None:
    """Turn each cause's prior cost, in nats, into its share of the jump at point t."""
    effects, loadings, white, dispersion = emission
    elapsed, as_another_outlier = 0.0, np.inf
    for later in range(t + 1, last + 1):
        elapsed += steps[later]
        latent = effects[later]
        for i in range(len(state)):
            latent += loadings[later, i] * state[i] * np.exp(-elapsed * rates[i])
        for cause in range(len(costs)):
            left = 0.0 if cause == _OUTLIER else jump * np.exp(-elapsed * rates[cause])
            doubt = variance + volatility * white[later] + (_DOUBT * left) ** 2
            misfit = _surprise(y[later], latent + left, doubt, dispersion[later]) / _TAIL_DEGREES
            cost = 0.5 * np.log(doubt + dispersion[later] / (abs(y[later]) + 1.0))
            cost += 0.5 * (_TAIL_DEGREES + 1.0) * np.log1p(misfit)
            if cause == _LEVEL:
                as_another_outlier = cost + _RUN_COST
            costs[cause] += min(cost, as_another_outlier) if cause == _OUTLIER else cost
    least, total = costs[0], 0.0
    for cause in range(len(costs)):
        least = min(least, costs[cause])
    for cause in range(len(costs)):
        # Sharpened and cut off, since even a small share of a huge jump would move the level.
        costs[cause] = np.exp(2 * (least - costs[cause])) * (costs[cause] - least < _RULED_OUT)
        total += costs[cause]
    for cause in range(len(costs)):
        costs[cause] /= total
