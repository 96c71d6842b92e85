import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import lfilter
from scipy.special import i0, softmax

from core.intensity import Grid, fit
from core.intensity.mcmc.chain import Chain, Pilot
from core.intensity.mcmc.diagnostics import effective_size, r_hat
from core.intensity.mcmc.model import Hyperparameters, basis, choose_inducing_points
from core.intensity.mcmc.quadrature import NODES, Events, normalise
from tests.core.intensity.naive import draw, wave


def test_the_likelihood_equals_the_sum_over_events_and_the_exact_integral():
    times = np.random.default_rng(0).beta(2, 5, 500)
    exact = np.sin(2 * np.pi * times).sum() - 500 * np.log(i0(1))
    found = Events.at(times).log_likelihood(7 + np.sin(2 * np.pi * NODES))
    assert found == pytest.approx(exact, abs=0.1)


def test_the_basis_gives_the_functional_noise_covariance():
    points, hyper = np.linspace(0.1, 0.9, 6), Hyperparameters(0.15, 1.3, 0.4, 2.0, 1.0)
    cross, inner = (
        1.3**2 * np.exp(-0.5 * (np.subtract.outer(rows, points) / 0.15) ** 2)
        for rows in (NODES, points)
    )
    noise = 0.4 * (1 + np.sin(2 * np.pi * 2.0 * points + 1.0)) / 2
    expected = cross @ np.linalg.solve(inner + np.diag(noise), cross.T)
    features, offset = basis(points, hyper)
    assert_allclose(features @ features.T, expected, atol=1e-4)
    assert_allclose(2 * offset, 1.3**2 - expected.diagonal(), atol=1e-4)


def test_inducing_points_multiply_as_the_length_scale_falls():
    events = Events.at(np.random.default_rng(0).random(50))
    many, few = (choose_inducing_points(events, scale) for scale in (0.06, 0.5))
    assert len(set(many)) == len(many) > 2 * len(few)


def test_the_chain_agrees_with_importance_sampling_from_the_prior():
    rng, points = np.random.default_rng(0), np.linspace(0.1, 0.9, 5)
    events = Events.at(np.array([0.1, 0.15, 0.2, 0.22, 0.3, 0.8]))
    hypers = [Hyperparameters.from_normal(normal) for normal in rng.standard_normal((12_000, 5))]
    bases = (basis(points, hyper) for hyper in hypers)
    log_rates = [features @ rng.standard_normal(5) + offset for features, offset in bases]
    weights = softmax([events.log_likelihood(each) for each in log_rates])

    poor_pilot = Pilot.of(normalise(2 * NODES)[None])  # it may slow the chain, but not bias it
    sampled, sampled_hypers = Chain(events, points, rng).run(2_500, poor_pilot)

    expected = weights @ np.exp([normalise(each) for each in log_rates])
    assert_allclose(np.exp(sampled).mean(axis=0), expected, rtol=0.12)
    assert_allclose(np.log(sampled_hypers).mean(axis=0), weights @ np.log(hypers), atol=0.15)


def test_diagnostics_know_an_autoregression_and_a_stray_chain():
    noise = np.random.default_rng(0).standard_normal((4, 5_000, 1))
    draws = lfilter([1], [1, -0.8], noise, axis=1)
    assert effective_size(draws)[0] == pytest.approx(20_000 * 0.2 / 1.8, rel=0.2)
    assert r_hat(draws)[0] < 1.01
    draws[0] += 3
    assert r_hat(draws)[0] > 1.2


@pytest.mark.parametrize(("count", "steps"), [(200, 365), (20_000, 365), (300, 12)])
def test_the_sampler_agrees_with_the_default(count, steps):
    rng, grid = np.random.default_rng(1), Grid.even(steps)
    truth = wave(count, rng, steps)
    events = draw(truth, rng)
    sampled = fit(events, grid, "mcmc")
    assert sampled.details["diagnostics"]["converged"]
    assert np.abs(sampled.rate(grid) - fit(events, grid).rate(grid)).sum() < 0.1 * count
    lo, hi = sampled.band(grid, 95)
    assert np.mean((lo <= truth) & (truth <= hi)) > 0.8


def test_the_seed_decides_the_draws():
    events, grid = np.array([3.5, 10.2, 20.0]), Grid.even(30)
    first, again, other = (fit(events, grid, "mcmc", seed).rate(grid) for seed in (0, 0, 1))
    assert_array_equal(first, again)
    assert (first != other).any()
