"""Learn the variances by Fisher scoring, in turns with the effects and the functional noise."""

from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.forecast.estimate import Estimate, Linearised, linearise
from core.forecast.moments import HOURS_A_WEEK, SATURDAY
from core.forecast.problem import Problem
from core.forecast.process import Term
from core.forecast.regression import Regression, regress
from core.forecast.system import System
from core.forecast.tracking import SHOCKED_STATES

_TURNS, _MOST_TURNS = 2, 6  # more than the first only while a variance is still far off
_LONGEST_STEP = 1.5  # in log variance
_DAMPING = 0.3
_FREEDOM_COST = 1.2  # points' worth of noise that each fitted coefficient takes with it
_LARGEST_SURPRISE, _NOISIEST = 9.0, 20.0
_NEXT_HOUR, _OTHER_KIND_OF_DAY = 0.4, 0.3  # how far their errors speak for an hour of the week


class Score(NamedTuple):
    gradient: Floats  # of the log-likelihood, by each term's log variance
    curvature: Floats  # the average of the observed and the expected information
    surprise: Floats  # (N,) each point's squared, standardised error given all the others


def learn(problem: Problem) -> Estimate:
    centre, spread = problem.process.prior(problem.survey)
    regression, log_variances = _first_regression(problem, np.exp(centre)), centre
    estimate = Estimate(
        np.exp(centre), regression.coefficients, regression.variances, np.ones(problem.at.slots)
    )
    age = (problem.at.x[-1] - problem.at.x) / problem.process.unit
    recency = np.exp(-age / problem.tuning.memory)
    for turn in range(1, _MOST_TURNS + 1):
        linear = linearise(problem, estimate)
        if turn % 2:
            fitted = linear.system, problem.design, linear.track.working
            regression = regress(*fitted, problem.prior, regression.variances, rounds=1)
        gradient, curvature, surprise = score(problem, estimate, linear, regression, recency)
        step = np.linalg.solve(
            curvature + np.diag(spread**-2 + _DAMPING),
            gradient - (log_variances - centre) / spread**2,
        )
        log_variances = log_variances + step.clip(-_LONGEST_STEP, _LONGEST_STEP)
        noisiness = _noisiness(problem, estimate.noisiness, surprise, recency)
        estimate = Estimate(
            np.exp(log_variances), regression.coefficients, regression.variances, noisiness
        )
        if turn >= _TURNS and np.abs(step).max() < 1:
            break
    return estimate


def score(
    problem: Problem,
    estimate: Estimate,
    linear: Linearised,
    regression: Regression,
    recency: Floats,
) -> Score:
    """For a term with covariance Kⱼ and α = K⁻¹y, the gradient is (αᵀKⱼα − tr K⁻¹Kⱼ) / 2."""
    system, membership, n = linear.system, problem.process.membership, len(recency)
    residuals = linear.track.working - problem.design @ regression.coefficients
    weights, states, squares = system.smooth(residuals)
    diagonal, _, traces = system.information()
    restored = n / max(n - _FREEDOM_COST * regression.freedom, 0.3 * n)
    white = estimate.variances[Term.NOISE] * estimate.noisiness[problem.at.slot] * system.volatility
    noises = np.column_stack([white, linear.track.counting])

    gradient, parts = np.empty(len(Term)), np.empty((n, len(Term)))  # each part is Kⱼα
    gradient[: Term.NOISE] = (
        (recency * system.volatility) @ (restored * squares - traces) @ membership
    )
    gradient[Term.NOISE :] = (recency * (restored * weights**2 - diagonal)) @ noises
    parts[:, : Term.NOISE] = (states * system.loadings) @ membership
    parts[:, Term.NOISE :] = noises * weights[:, None]
    errors = system.innovate(parts)
    curvature = (errors.T * (system.precisions * recency)) @ errors
    return Score(gradient / 2, curvature / 2, weights**2 / diagonal)


def _first_regression(problem: Problem, variances: Floats) -> Regression:
    """With the priors' guesses, and no care for outliers but the survey's."""
    process, survey, prior, n = problem.process, problem.survey, problem.prior, len(problem.steps)
    system = System.factorised(
        problem.steps,
        process.rates,
        process.stationary(variances),
        process.vary(problem.loadings, survey.profile[problem.at.slot], np.ones(n)),
        survey.volatility,
        np.zeros((n, SHOCKED_STATES)),
        variances[Term.NOISE] * survey.volatility + survey.counting + survey.excess,
    )
    # The seasons start with room for the profile: the update shrinks faster than it grows.
    guesses = prior.guesses[prior.block]
    if (seasons := guesses * prior.roles[:, 1]).any():
        guesses = np.maximum(guesses, seasons * survey.profile.var() / seasons.max())
    return regress(system, problem.design, survey.latent, prior, guesses, rounds=2)


def _noisiness(problem: Problem, current: Floats, surprise: Floats, recency: Floats) -> Floats:
    """Each slot's share of the errors, shrunk towards that of its neighbours and towards 1."""
    at, surprise = problem.at, np.minimum(surprise, _LARGEST_SURPRISE)
    if at.slots == 1:
        return current
    excess = surprise / max(surprise.mean(), 0.1) * current[at.slot] - 1
    sums = np.array([np.bincount(at.slot, each, at.slots) for each in (excess * recency, recency)])
    if at.slots == HOURS_A_WEEK:
        week, weekend = sums.reshape(2, 7, 24), np.arange(7) >= SATURDAY
        week = week + _NEXT_HOUR * (np.roll(week, 1, axis=2) + np.roll(week, -1, axis=2))
        sums = (np.where(weekend[:, None] == weekend, 1, _OTHER_KIND_OF_DAY) @ week).reshape(2, -1)
    # The more the slots have been seen to differ, the less they are taken to be alike.
    doubt = problem.tuning.slot_evidence / (1 + 5 * current.var())
    return (1 + sums[0] / (sums[1] + doubt)).clip(1 / _NOISIEST, _NOISIEST)
