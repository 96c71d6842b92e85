"""The Kalman filter and smoother for a sum of Ornstein-Uhlenbeck states, in O(N d²).

With N points and d states: `steps` (N) is the distance from the point before, infinite at the
first; `rates` (d) are inverse length scales; `stationary` (d, d) is the states' prior covariance;
an observation is `loadings[t]` (N, d) times the state, plus noise. `volatility` (N) scales what
is renewed at each step, and `shocks` (N, k) add to the variances of the first k states.
A point's `gain` (N, d) is its covariance with the state and its `precision` (N) its inverse
variance, both given the points before it.
"""

import numpy as np

from core.arrays import Floats
from core.compiled import compiled


@compiled
def transition(step: float, rates: Floats, stationary: Floats) -> tuple[Floats, Floats]:
    """The states' decay over one step, and the covariance that is renewed in it."""
    d = len(rates)
    decay, renewal = np.empty(d), np.empty((d, d))
    for i in range(d):
        decay[i] = np.exp(-step * rates[i])
    for i in range(d):
        for j in range(d):
            renewal[i, j] = stationary[i, j] * (1.0 - decay[i] * decay[j])
    return decay, renewal


@compiled
def advance(
    covariance: Floats,
    decay: Floats,
    renewal: Floats,
    volatility: float,
    loadings: Floats,
    gains: Floats,
    precisions: Floats,
    t: int,
) -> float:
    """Learn from point t − 1, step to point t, and store its gain. Returns its latent variance."""
    before = max(t - 1, 0)
    variance = 0.0
    for i in range(len(decay)):
        learned, fade, gain = gains[before, i] * precisions[before], decay[i], 0.0
        for j in range(len(decay)):
            kept = (covariance[i, j] - learned * gains[before, j]) * fade * decay[j]
            covariance[i, j] = kept + volatility * renewal[i, j]
            gain += covariance[i, j] * loadings[t, j]
        gains[t, i] = gain
        variance += gain * loadings[t, i]
    return variance


@compiled
def factorise(
    steps: Floats,
    rates: Floats,
    stationary: Floats,
    loadings: Floats,
    volatility: Floats,
    shocks: Floats,
    noise: Floats,
) -> tuple[Floats, Floats]:
    """The gains and precisions. A point of infinite noise is not observed."""
    n, d = loadings.shape
    gains, precisions, covariance = np.zeros((n, d)), np.zeros(n), np.zeros((d, d))
    decay, renewal = transition(steps[0], rates, stationary)
    for t in range(n):
        if t > 0 and steps[t] != steps[t - 1]:
            decay, renewal = transition(steps[t], rates, stationary)
        variance = advance(
            covariance, decay, renewal, volatility[t], loadings, gains, precisions, t
        )
        for i in range(shocks.shape[1]):
            covariance[i, i] += shocks[t, i]
            gains[t, i] += shocks[t, i] * loadings[t, i]
            variance += shocks[t, i] * loadings[t, i] ** 2
        precisions[t] = 1.0 / (variance + noise[t])
    return gains, precisions


@compiled
def innovate(
    steps: Floats,
    rates: Floats,
    loadings: Floats,
    gains: Floats,
    precisions: Floats,
    columns: Floats,
    states: Floats,
) -> None:
    """Replace each of `columns` (N, C) by its one-step errors, going on from `states` (d, C)."""
    d, width = states.shape
    decay, weights = np.empty(d), np.zeros(d)
    errors, following = np.zeros(width), np.empty(width)
    for t in range(len(steps)):
        if t == 0 or steps[t] != steps[t - 1]:
            for i in range(d):
                decay[i] = np.exp(-steps[t] * rates[i])
        for c in range(width):
            following[c] = columns[t, c]
        # One pass over the states both learns from the point before and forecasts this one.
        for i in range(d):
            fade, weight, loading = decay[i], weights[i], loadings[t, i]
            for c in range(width):
                state = states[i, c] = fade * (states[i, c] + weight * errors[c])
                following[c] -= loading * state
            weights[i] = gains[t, i] * precisions[t]
        for c in range(width):
            columns[t, c] = errors[c] = following[c]
    for i in range(d):
        for c in range(width):
            states[i, c] += weights[i] * errors[c]


@compiled
def colour(
    steps: Floats,
    rates: Floats,
    loadings: Floats,
    gains: Floats,
    precisions: Floats,
    scores: Floats,
) -> None:
    """Replace standardised one-step errors (N, C) by the series that have them."""
    states, path = np.zeros((len(rates), scores.shape[1])), np.empty(scores.shape[1])
    for t in range(len(steps)):
        root = np.sqrt(precisions[t])
        for c in range(len(path)):
            path[c] = scores[t, c] / root
        for i in range(len(rates)):
            fade, weight, loading = np.exp(-steps[t] * rates[i]), gains[t, i] * root, loadings[t, i]
            for c in range(len(path)):
                path[c] += loading * fade * states[i, c]
                states[i, c] = fade * states[i, c] + weight * scores[t, c]
        for c in range(len(path)):
            scores[t, c] = path[c]


@compiled
def look_back(
    steps: Floats,
    rates: Floats,
    loadings: Floats,
    gains: Floats,
    precisions: Floats,
    errors: Floats,
) -> None:
    """Take from each of the one-step `errors` (N, C) what the later points explain of it.

    What remains is each point's error given all the others that are observed, if it is not itself.
    """
    pull, decay = np.zeros((len(rates), errors.shape[1])), np.empty(len(rates))
    for t in range(len(steps) - 1, -1, -1):
        for i in range(len(rates)):
            gain = gains[t, i]
            for c in range(errors.shape[1]):
                errors[t, c] -= gain * pull[i, c]
        for i in range(len(rates)):
            if t == len(steps) - 1 or steps[t] != steps[t + 1]:
                decay[i] = np.exp(-steps[t] * rates[i])
            fade, weight = decay[i], loadings[t, i] * precisions[t]
            for c in range(errors.shape[1]):
                pull[i, c] = fade * (pull[i, c] + weight * errors[t, c])


@compiled
def information(
    steps: Floats,
    rates: Floats,
    stationary: Floats,
    loadings: Floats,
    gains: Floats,
    precisions: Floats,
) -> tuple[Floats, Floats]:
    """The variance (N) of each point that later points explain, and the diagonal (N, d) of N Q.

    N is the information that a point and those after it hold about the state, and Q the renewal.
    """
    n, d = loadings.shape
    explained, traces = np.empty(n), np.empty((n, d))
    held, shared = np.zeros((d, d)), np.empty(d)
    decay, renewal = transition(steps[n - 1], rates, stationary)
    for t in range(n - 1, -1, -1):
        if t < n - 1 and steps[t] != steps[t + 1]:
            decay, renewal = transition(steps[t], rates, stationary)
        total, precision = 0.0, precisions[t]
        for i in range(d):
            row = 0.0
            for j in range(d):
                row += held[i, j] * gains[t, j]
            shared[i] = row * precision
            total += row * gains[t, i]
        explained[t] = total
        own = precision + precision * precision * total
        for i in range(d):
            loading, fade, trace = loadings[t, i], decay[i], 0.0
            weight = own * loading - shared[i]
            for j in range(d):
                value = held[i, j] + weight * loadings[t, j] - loading * shared[j]
                trace += value * renewal[i, j]
                held[i, j] = value * fade * decay[j]
            traces[t, i] = trace
    return explained, traces


@compiled
def smooth(
    steps: Floats,
    rates: Floats,
    stationary: Floats,
    loadings: Floats,
    volatility: Floats,
    gains: Floats,
    precisions: Floats,
    y: Floats,
) -> tuple[Floats, Floats, Floats]:
    """K⁻¹y (N), the smoothed states and the diagonal of r rᵀQ.

    r is the gradient of the log-likelihood by the state; shocks are left out of the states (N, d).
    """
    n, d = loadings.shape
    weights, states, squares = np.empty(n), np.empty((n, d)), np.empty((n, d))
    state, errors, decays = np.zeros(d), np.empty(n), np.empty((n, d))
    for t in range(n):
        error = y[t]
        for i in range(d):
            unchanged = t > 0 and steps[t] == steps[t - 1]
            decays[t, i] = decays[t - 1, i] if unchanged else np.exp(-steps[t] * rates[i])
            state[i] *= decays[t, i]
            error -= loadings[t, i] * state[i]
        for i in range(d):
            state[i] += gains[t, i] * precisions[t] * error
        errors[t] = error
    pull = np.zeros(d)
    decay, renewal = transition(steps[n - 1], rates, stationary)
    for t in range(n - 1, -1, -1):
        if t < n - 1 and steps[t] != steps[t + 1]:
            decay, renewal = transition(steps[t], rates, stationary)
        error = errors[t]
        for i in range(d):
            error -= gains[t, i] * pull[i]
        weights[t] = error * precisions[t]
        for i in range(d):
            pull[i] += loadings[t, i] * weights[t]
        for i in range(d):
            renewed = 0.0
            for j in range(d):
                renewed += renewal[i, j] * pull[j]
            states[t, i], squares[t, i] = volatility[t] * renewed, pull[i] * renewed
        for i in range(d):
            pull[i] *= decay[i]
    for t in range(1, n):
        for i in range(d):
            states[t, i] += decays[t, i] * states[t - 1, i]
    return weights, states, squares
