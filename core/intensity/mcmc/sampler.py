"""Runs the chains and sums up their draws."""

import numpy as np
from scipy.special import polygamma

from core.arrays import Floats, PlainData
from core.intensity.averaging import fit_by_averaging
from core.intensity.grid import Grid
from core.intensity.intensity import Intensity
from core.intensity.mcmc.chain import Chain, Pilot
from core.intensity.mcmc.diagnostics import effective_size, r_hat
from core.intensity.mcmc.model import Hyperparameters, choose_inducing_points
from core.intensity.mcmc.quadrature import NODES, Events, average_over, normalise

_CHAINS = 4
_WARM_UP = (10, 10, 20, 20, 40)  # draws of each chain; the pilot is renewed after each round
_ROUND, _MOST_ROUNDS = 150, 5
_GOOD_R_HAT, _GOOD_SIZE = 1.05, 100
_LOWEST_LOG_RATE = -60.0  # keeps the summary within what is stored


def fit_by_sampling(positions: Floats, grid: Grid, seed: int) -> Intensity:
    """`positions` holds at least one event."""
    events = Events.at(grid.time_at(positions) / grid.span)
    knots = grid.position_at(NODES * grid.span)

    # The default fit says how dense the inducing points must be, and where to start.
    first = fit_by_averaging(grid.count(positions), grid)
    points = choose_inducing_points(
        events, first.details["hyperparameters"]["length_scale"] / grid.span
    )
    pilot = Pilot.of(normalise(np.interp(knots, first.knots, first.log_rate))[None])

    log_rates, hypers, diagnostics = _sample(events, points, pilot, seed)
    details = {
        "hyperparameters": _in_steps(Hyperparameters(*np.median(hypers, axis=0).tolist()), grid),
        "inducing_points": grid.position_at(points * grid.span).tolist(),
        "diagnostics": diagnostics,
    }
    log_rates = np.maximum(log_rates, _LOWEST_LOG_RATE)
    if grid.steps < len(NODES):  # a step's middle would not stand for the whole step
        knots = grid.middles
        log_rates = np.log(average_over(grid.edges / grid.span, np.exp(log_rates)))
    # Given its shape, the rate's integral has the posterior Gamma(n, 1).
    n = events.count
    rate = np.exp(log_rates).mean(axis=0) * n / grid.span
    log_variance = log_rates.var(axis=0) + polygamma(1, n)
    return Intensity.of(n, knots, rate, log_variance, np.zeros(len(knots)), details)


def _sample(
    events: Events, points: Floats, pilot: Pilot, seed: int
) -> tuple[Floats, Floats, PlainData]:
    """Log rates (draws, nodes) and hyperparameters (draws, 5), drawn until the chains agree."""
    chains = [Chain(events, points, rng) for rng in np.random.default_rng(seed).spawn(_CHAINS)]
    for draws in _WARM_UP:
        recent = np.concatenate([chain.run(draws, pilot)[0][draws // 2 :] for chain in chains])
        pilot = Pilot.of(recent)
    rounds = []
    for _ in range(_MOST_ROUNDS):
        rounds.append([np.hstack(chain.run(_ROUND, pilot)) for chain in chains])
        log_rates, hypers = np.split(np.concatenate(rounds, axis=1), [len(NODES)], axis=2)
        diagnostics = _diagnose(np.dstack([log_rates, np.log(hypers[:, :, :2])]))
        if diagnostics["converged"]:
            break
    return np.concatenate(log_rates), np.concatenate(hypers), diagnostics


def _diagnose(draws: Floats) -> PlainData:
    """The worst over the log rate at every node, the length scale and the amplitude."""
    worst_r_hat, least_size = float(r_hat(draws).max()), float(effective_size(draws).min())
    return {
        "chains": draws.shape[0],
        "draws": draws.shape[0] * draws.shape[1],
        "r_hat": worst_r_hat,
        "effective_draws": least_size,
        "converged": worst_r_hat < _GOOD_R_HAT and least_size > _GOOD_SIZE,
    }


def _in_steps(hyper: Hyperparameters, grid: Grid) -> PlainData:
    return hyper._replace(
        length_scale=hyper.length_scale * grid.span,
        noise_frequency=hyper.noise_frequency / grid.span,
    )._asdict()
