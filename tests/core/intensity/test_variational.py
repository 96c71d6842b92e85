import numpy as np
import pytest
from numpy.testing import assert_allclose

from core.intensity import markov
from core.intensity.grid import Cells, Grid
from core.intensity.variational import fit_trend
from tests.core.intensity import naive

COUNTS = np.array([0.0, 3, 1, 0, 0, 7, 2, 0])
WIDTHS = np.array([3.0, 1, 1, 1, 3, 1.1, 0.9, 1])
TIMES = np.cumsum(WIDTHS) - WIDTHS / 2


def converged(amplitude, length_scale, burstiness):
    trend, variance = np.zeros(len(COUNTS)), np.empty(len(COUNTS))
    moves = markov.transitions(TIMES, length_scale)
    for _ in range(20):
        bound = fit_trend(COUNTS, WIDTHS, moves, amplitude, burstiness, trend, variance)
    return bound, trend, variance


@pytest.mark.parametrize("length_scale", [0.1, 4, 1e5])
def test_the_smoother_equals_dense_conditioning(length_scale):
    rng = np.random.default_rng(0)
    times, shift = np.cumsum(rng.exponential(size=40)), rng.normal(size=40)
    precision = rng.exponential(size=40) * rng.choice([0, 1e-9, 1, 1e3], 40)
    prior = naive.matern(times, 1.7, length_scale)
    posterior = np.linalg.solve(np.eye(40) + prior * precision, prior)

    moves, factor = markov.transitions(times, float(length_scale)), np.empty((40, 3))
    mean, variance = np.empty(40), np.empty(40)
    markov.factorise(moves, 1.7**2, precision, factor)
    markov.posterior_variance(moves, precision, factor, variance)
    markov.posterior_mean(moves, precision, factor, shift, mean)

    assert_allclose(variance, posterior.diagonal(), rtol=1e-6)
    assert_allclose(mean, posterior @ shift, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize(("amplitude", "length_scale"), [(0.6, 2.0), (2.0, 3.0)])
def test_without_bursts_it_finds_the_best_gaussian(amplitude, length_scale):
    covariance = naive.matern(TIMES, amplitude, length_scale)
    best_bound, mean, best_variance = naive.variational_poisson(COUNTS, WIDTHS, covariance)
    bound, trend, variance = converged(amplitude, length_scale, 0.0)
    assert bound == pytest.approx(best_bound, abs=1e-3)
    assert_allclose(variance, best_variance, rtol=2e-3)
    assert_allclose(trend, mean + best_variance / 2, atol=2e-3)


@pytest.mark.parametrize("burstiness", [1e-3, 0.3, 2.0])
def test_with_bursts_the_bound_lies_just_below_the_evidence(burstiness):
    covariance = naive.matern(TIMES, 0.8, 4.0)
    evidence = naive.log_evidence(COUNTS, WIDTHS, covariance, burstiness, np.random.default_rng(0))
    assert evidence - 0.3 < converged(0.8, 4.0, burstiness)[0] < evidence + 0.05


@pytest.mark.parametrize("burstiness", [0.0, 0.3, 5.0])
def test_expected_counts_add_up_without_being_scaled(burstiness):
    level = np.exp(converged(3.0, 2.0, burstiness)[1])
    expected = level * (WIDTHS + burstiness * COUNTS) / (1 + burstiness * level)
    assert expected.sum() == pytest.approx(COUNTS.sum(), rel=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_cells_tile_the_window_and_are_single_steps_at_and_beside_events(seed):
    rng = np.random.default_rng(seed)
    grid = Grid.even(int(rng.integers(1, 400)))
    counts = rng.poisson(10 ** rng.uniform(-2, 0), grid.steps)
    cells = Cells.of(counts, grid, widest=12)
    assert_allclose(cells.times, np.cumsum(cells.widths) - cells.widths / 2)
    assert cells.widths.sum() == grid.steps
    assert cells.widths.max() <= 12
    assert_allclose(cells.counts[cells.counts > 0], counts[counts > 0])
    assert (cells.widths[np.convolve(cells.counts, [1, 1, 1])[1:-1] > 0] == 1).all()
