"""What is learned from a series, and the linear Gaussian model that follows from it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from core.arrays import Floats
from core.forecast.design import Design
from core.forecast.moments import Moments
from core.forecast.problem import Problem
from core.forecast.process import DISPERSION, NOISE
from core.forecast.system import System
from core.forecast.tracking import track
from core.forecast.tuning import T


class Estimate(NamedTuple):
    variances: Floats  # of each of process.TERMS
    coefficients: Floats  # (p,) of the effects
    block_variances: Floats
    noisiness: Floats  # (slots,) the functional noise: a factor on the noise of each slot


class Emission(NamedTuple):
    """How observations at some times follow from the state."""

    effects: Floats
    loadings: Floats
    white: Floats  # the noise's variance at a volatility of 1
    dispersion: Floats  # of counts: their variance over their mean, given their rate


def emission(problem: Problem, estimate: Estimate, at: Moments, design: Design) -> Emission:
    effects, season, holidays = (design @ (estimate.coefficients[:, None] * problem.prior.roles)).T
    noisiness = estimate.noisiness[at.slot]
    return Emission(
        effects.copy(),
        problem.process.loadings(at.x, season, noisiness),
        # No holiday repeats itself exactly.
        estimate.variances[NOISE] * noisiness + T["hol_noise"] * holidays**2,
        estimate.variances[DISPERSION]
        * problem.transform.counted
        * noisiness ** T.get("disp_p", 1),
    )


@dataclass(frozen=True)
class Linearised:
    emission: Emission
    system: System
    working: Floats  # (N,) the observations on the latent scale
    excess: Floats  # (N,) the noise added to outliers
    states: Floats  # (N, d) given the points so far
    covariance: Floats  # (d, d) of the last state
    last_volatility: float


def linearise(problem: Problem, estimate: Estimate) -> Linearised:
    emitted = emission(problem, estimate, problem.at, problem.design)
    process = problem.process
    model = problem.steps, process.rates, process.stationary(estimate.variances), emitted.loadings
    tuning = np.array(
        [T[k] for k in "thr g_a g_b g_cap o_short o_mid o_long look sharp".split()], float
    )
    working, errors, noise, volatility, shocks, excess, gains, precisions, states, covariance = (
        track(*model, problem.observed, emitted.effects, emitted.white, emitted.dispersion, tuning)
    )
    system = System(*model, volatility[:-1], shocks, noise, gains, precisions)
    covariance -= np.outer(gains[-1], gains[-1]) * precisions[-1]
    return Linearised(emitted, system, working, excess, states, covariance, volatility[-1])
