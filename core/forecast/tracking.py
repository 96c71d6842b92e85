"""One pass along a series that turns it into a linear Gaussian problem.

As it goes it linearises counts around its own forecast, follows the recent volatility, and decides
for each surprise, by looking a few points ahead, whether it was an outlier or a lasting shock.
"""

import numpy as np

from core.arrays import Floats
from core.compiled import compiled
from core.forecast.kalman import advance, transition

SHOCKED_STATES = 3  # short term, medium term and level: the first states of every process
_TAIL_DEGREES = 4.0  # of the Student-t that judges the points looked ahead to


@compiled
def deviation(y: float, latent: float, variance: float, dispersion: float) -> tuple[float, float]:
    """How far y lies from a latent value, on a scale where errors are near normal, and their sd.

    With a `dispersion`, y is a count with mean exp(latent); without, it is on the latent scale.
    """
    if dispersion == 0.0:
        return y - latent, np.sqrt(variance)
    mean = np.exp(latent)
    shift = min(dispersion / variance, 2.0 * mean + dispersion)  # matches Poisson's skew
    spread = np.sqrt(mean * (mean * variance + dispersion) + 0.25 * dispersion**2)
    return np.log((y + shift) / (mean + shift)), spread / (mean + shift)


@compiled
def track(
    steps: Floats,
    rates: Floats,
    stationary: Floats,
    loadings: Floats,
    y: Floats,
    effects: Floats,
    white: Floats,
    dispersion: Floats,
    tuning: Floats,
) -> tuple[Floats, Floats, Floats, Floats, Floats, Floats, Floats, Floats, Floats, Floats]:
    n, d = loadings.shape
    threshold, reaction, persistence, cap = tuning[0], tuning[1], tuning[2], tuning[3]
    gains, precisions, covariance = np.zeros((n, d)), np.zeros(n), np.zeros((d, d))
    working, errors, noise, volatility = np.empty(n), np.empty(n), np.empty(n), np.empty(n + 1)
    shocks, excess = np.zeros((n, SHOCKED_STATES)), np.zeros(n)
    states, state = np.empty((n, d)), np.zeros(d)
    decay, renewal = transition(steps[0], rates, stationary)
    log_volatility = 0.0
    for t in range(n):
        if t > 0 and steps[t] != steps[t - 1]:
            decay, renewal = transition(steps[t], rates, stationary)
        volatility[t] = np.exp(log_volatility)
        variance = advance(
            covariance, decay, renewal, volatility[t], loadings, gains, precisions, t
        )
        latent = effects[t]
        for i in range(d):
            state[i] *= decay[i]
            latent += loadings[t, i] * state[i]
        noise[t] = volatility[t] * white[t]
        gaussian = variance + noise[t]
        distance, spread = deviation(y[t], latent, gaussian, dispersion[t])
        surprise = (distance / spread) ** 2

        working[t], counting = y[t], 0.0
        if dispersion[t] > 0.0 and surprise > threshold**2:
            working[t] = np.log(y[t] + 0.5 * dispersion[t])
            counting = dispersion[t] / (y[t] + 0.5 * dispersion[t])
        elif dispersion[t] > 0.0:
            mean, shift = np.exp(latent), dispersion[t] / gaussian
            working[t] = latent + (1.0 + shift / mean) * np.log((y[t] + shift) / (mean + shift))
            counting = dispersion[t] / mean
        noise[t] += counting
        errors[t] = working[t] - latent

        if surprise > threshold**2:
            unexplained = errors[t] ** 2 * (1.0 - threshold**2 / surprise)
            odds = _causes(
                t, errors[t], variance, state, steps, rates, loadings, y, effects, white,
                dispersion, volatility[t], tuning,
            )  # fmt: skip
            excess[t] = unexplained * odds[SHOCKED_STATES]
            noise[t] += excess[t]
            for i in range(SHOCKED_STATES):
                shocks[t, i] = unexplained * odds[i] / loadings[t, i] ** 2
                covariance[i, i] += shocks[t, i]
                gains[t, i] += shocks[t, i] * loadings[t, i]
                variance += unexplained * odds[i]

        precisions[t] = 1.0 / (variance + noise[t])
        for i in range(d):
            state[i] += gains[t, i] * precisions[t] * errors[t]
            states[t, i] = state[i]
        share = gaussian / (gaussian + counting)
        log_volatility *= persistence
        log_volatility += reaction * share * (min(surprise, cap) - 1.0)
    volatility[n] = np.exp(log_volatility)
    return working, errors, noise, volatility, shocks, excess, gains, precisions, states, covariance


@compiled
def _causes(
    t: int,
    jump: float,
    variance: float,
    state: Floats,
    steps: Floats,
    rates: Floats,
    loadings: Floats,
    y: Floats,
    effects: Floats,
    white: Floats,
    dispersion: Floats,
    volatility: float,
    tuning: Floats,
) -> Floats:
    """The shares of a jump at point t that belong to each shocked state and, last, to an outlier."""
    costs = np.zeros(SHOCKED_STATES + 1)
    for cause in range(SHOCKED_STATES):
        costs[cause] = tuning[4 + cause]
    elapsed = 0.0
    for later in range(t + 1, min(t + 1 + int(tuning[7]), len(y))):
        elapsed += steps[later]
        latent = effects[later]
        for i in range(len(state)):
            latent += loadings[later, i] * state[i] * np.exp(-elapsed * rates[i])
        for cause in range(SHOCKED_STATES + 1):
            left = jump * np.exp(-elapsed * rates[cause]) if cause < SHOCKED_STATES else 0.0
            doubt = variance + volatility * white[later] + (0.2 * left) ** 2
            distance, spread = deviation(y[later], latent + left, doubt, dispersion[later])
            costs[cause] += 0.5 * np.log(doubt + dispersion[later] / (y[later] + 1.0))
            misfit = (distance / spread) ** 2 / _TAIL_DEGREES
            costs[cause] += 0.5 * (_TAIL_DEGREES + 1.0) * np.log1p(misfit)
    least, total = costs[0], 0.0
    for cost in costs:
        least = min(least, cost)
    for cause in range(len(costs)):
        costs[cause] = np.exp(tuning[8] * (least - costs[cause]))
        total += costs[cause]
    for cause in range(len(costs)):
        costs[cause] /= total
    return costs
