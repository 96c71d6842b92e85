"""Learn the variances by Fisher scoring, in turns with the effects and the functional noise."""

import numpy as np

from core.arrays import Floats
from core.forecast.estimate import Estimate, Linearised, linearise
from core.forecast.moments import Moments
from core.forecast.problem import Problem
from core.forecast.process import NOISE, TERMS
from core.forecast.regression import Regression, regress
from core.forecast.system import System
from core.forecast.tracking import SHOCKED_STATES
from core.forecast.tuning import T

_LONGEST_STEP = 1.5  # in log variance
_DAMPING = 0.3


def learn(problem: Problem) -> Estimate:
    at, design, prior = problem.at, problem.design, problem.prior
    centre, spread = problem.process.prior(problem.survey)
    regression = _first_regression(problem, np.exp(centre))
    estimate = Estimate(
        np.exp(centre), regression.coefficients, regression.variances, np.ones(at.slots)
    )
    recency = np.exp((at.x - at.x[-1]) / problem.process.unit / T["memory"])
    for turn in range(int(T["iters"])):
        linear = linearise(problem, estimate)
        if turn in (0, T["iters"] - 1):
            regression = regress(
                linear.system, design, linear.working, prior, regression.variances, 1
            )
        gradient, curvature, surprise = score(problem, estimate, linear, regression, recency)
        current = np.log(estimate.variances)
        step = np.linalg.solve(
            curvature + np.diag(spread**-2 + _DAMPING), gradient - (current - centre) / spread**2
        )
        estimate = Estimate(
            np.exp(current + step.clip(-_LONGEST_STEP, _LONGEST_STEP)),
            regression.coefficients,
            regression.variances,
            _noisiness(at, estimate.noisiness, surprise, recency),
        )
    return estimate


def score(
    problem: Problem,
    estimate: Estimate,
    linear: Linearised,
    regression: Regression,
    recency: Floats,
) -> tuple[Floats, Floats, Floats]:
    """The log-likelihood's gradient and average information by each log variance, and each
    point's squared, standardised error given all the others."""
    system, n = linear.system, len(recency)
    weights, states, squares = system.smooth(
        linear.working - problem.design @ regression.coefficients
    )
    explained, traces = system.information()
    own = system.precisions * (1 + system.precisions * explained)  # the diagonal of K⁻¹
    # The fitted effects took some of the noise with them.
    restored = n / max(n - T.get("reml", 1) * regression.freedom, 0.3 * n)

    white = estimate.variances[NOISE] * estimate.noisiness[problem.at.slot] * system.volatility
    counting = system.noise - linear.excess - linear.emission.white * system.volatility
    noises = np.column_stack([white, np.maximum(counting, 0)])
    membership = problem.process.membership
    gradient = np.concatenate(
        [
            (recency * system.volatility) @ (restored * squares - traces) @ membership,
            (recency * (restored * weights**2 - own)) @ noises,
        ]
    )
    parts = np.empty((n, len(TERMS)))
    parts[:, :NOISE] = (states * system.loadings) @ membership
    parts[:, NOISE:] = noises * weights[:, None]
    system.innovate(parts)
    return gradient / 2, (parts.T * (system.precisions * recency)) @ parts / 2, weights**2 / own


def _first_regression(problem: Problem, variances: Floats) -> Regression:
    """With the priors' guesses, and no care for outliers."""
    at, process, ones = problem.at, problem.process, np.ones(len(problem.steps))
    system = System.factorised(
        problem.steps,
        process.rates,
        process.stationary(variances),
        process.loadings(at.x, problem.survey.profile[at.slot], ones),
        ones,
        np.zeros((len(ones), SHOCKED_STATES)),
        variances[NOISE] + problem.survey.counting,
    )
    return regress(system, problem.design, problem.latent, problem.prior, problem.prior.guesses, 2)


def _noisiness(at: Moments, current: Floats, surprise: Floats, recency: Floats) -> Floats:
    """Each slot's share of the errors, shrunk towards that of its neighbours and towards 1."""
    surprise = np.minimum(surprise, 9)
    if at.slots == 1 or not surprise.any():
        return current
    excess = surprise / surprise.mean() * current[at.slot] - 1
    sums = np.array([np.bincount(at.slot, w, at.slots) for w in (excess * recency, recency)])
    if at.slots == 7 * 24:
        week = sums.reshape(2, 7, 24)
        week = week + T.get("prof_h", 0.6) * (np.roll(week, 1, axis=2) + np.roll(week, -1, axis=2))
        weekend = np.arange(7) >= 5
        sums = (np.where(weekend[:, None] == weekend, 1.0, 0.3) @ week).reshape(2, -1)
    return 1 + sums[0] / (sums[1] + T["prof_n"])
