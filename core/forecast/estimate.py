"""What is learned from a series, and the linear Gaussian model that follows from it."""

from typing import NamedTuple

from core.arrays import Floats
from core.forecast.design import Design
from core.forecast.moments import Moments
from core.forecast.problem import Problem
from core.forecast.process import Term
from core.forecast.system import System
from core.forecast.tracking import Emission, Track, track


class Estimate(NamedTuple):
    variances: Floats  # of each of process.Term
    coefficients: Floats  # (p,) of the effects
    coefficient_variances: Floats  # (p,) of their priors
    noisiness: Floats  # (slots,) the functional noise: a factor on the noise of each slot


class Linearised(NamedTuple):
    emission: Emission
    track: Track
    system: System


def emit(
    problem: Problem, estimate: Estimate, at: Moments, design: Design, loadings: Floats
) -> Emission:
    effects, season, holidays = (design @ (estimate.coefficients[:, None] * problem.prior.roles)).T
    noisiness, tuning = estimate.noisiness[at.slot], problem.tuning
    dispersion = estimate.variances[Term.DISPERSION] * problem.transform.counted
    return Emission(
        effects.copy(),
        problem.process.vary(loadings, season, noisiness),
        # No holiday repeats itself exactly.
        estimate.variances[Term.NOISE] * noisiness + tuning.holiday_noise * holidays**2,
        dispersion * noisiness**tuning.dispersion_power,
    )


def linearise(problem: Problem, estimate: Estimate) -> Linearised:
    emission = emit(problem, estimate, problem.at, problem.design, problem.loadings)
    model = problem.steps, problem.process.rates, problem.process.stationary(estimate.variances)
    seen = problem.observed, problem.survey.volatility, problem.may_be_unfinished
    found = track(*model, emission, *seen, problem.tuning)
    volatility = found.volatility[:-1]
    noise = volatility * emission.white + found.counting + found.excess
    system = System(
        *model, emission.loadings, volatility, found.shocks, noise, found.gains, found.precisions
    )
    return Linearised(emission, found, system)
