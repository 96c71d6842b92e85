import numpy as np
import pytest

from core.gp import periodogram
from core.gp.spectrum import Season, find_seasons

DAYS = np.arange(300.0)


def noise(points, seed=0):
    return np.random.default_rng(seed).standard_normal(points)


@pytest.mark.parametrize(
    ("x", "tolerance"),
    [
        (DAYS, 1e-9),
        (np.delete(DAYS, np.arange(40, 90, 3)) / 4 + 1e9, 1e-9),
        (np.sort(np.random.default_rng(1).uniform(0, 300, 200)), 0.02),
    ],
    ids=["even", "holes", "uneven"],
)
def test_periodogram_matches_the_direct_sum(x, tolerance):
    t = x - x[0]
    y = np.sin(t / 2) + 0.1 * t + noise(len(x))
    periods, power = periodogram(x, y)
    residual = y - np.polyval(np.polyfit(t, y, 1), t)
    expected = np.abs(np.exp(-2j * np.pi * t / periods[:, None]) @ residual) ** 2 / len(x)
    np.testing.assert_allclose(power, expected, atol=tolerance * expected.max())
    assert periods[power.argmax()] == pytest.approx(4 * np.pi, rel=0.05)
    assert (np.diff(periods) > 0).all()


@pytest.mark.parametrize("x", [[0.0], [0, 1], [2, 2, 2], [0, 1, 2, 3, 1e15]])
def test_periodogram_of_degenerate_inputs_is_finite_and_small(x):
    periods, power = periodogram(np.array(x, float), noise(len(x)))
    assert np.isfinite(power).all()
    assert len(periods) == len(power) < 1000


def test_the_week_is_found_where_its_harmonic_is_stronger():
    y = 0.6 * np.sin(2 * np.pi * DAYS / 5) + 2 * np.sin(2 * np.pi * DAYS / 2.5) + noise(300)
    assert find_seasons(DAYS, y, (5.0,)) == [Season(5, exact=True)]
    assert find_seasons(DAYS, y, ()) == [Season(pytest.approx(5, rel=0.005), exact=False)]


def test_a_season_needs_two_cycles():
    y = np.sin(2 * np.pi * DAYS / 24) + np.sin(2 * np.pi * DAYS / 168) + noise(300)
    assert find_seasons(DAYS, y, (168, 24)) == [Season(24, exact=True)]


def test_noise_walks_and_lines_have_no_season():
    for seed in range(20):
        assert not find_seasons(DAYS, noise(300, seed), ())
        assert not find_seasons(DAYS, noise(300, seed).cumsum(), ())
    assert not find_seasons(DAYS, 0.1 * DAYS + 3, (7.0,))


def test_a_long_periodogram_is_thinned_but_keeps_its_peak():
    x = np.arange(50_000.0)
    full = periodogram(x, np.sin(2 * np.pi * x / 24) + np.random.default_rng(0).normal(size=len(x)))
    thinned = full.thinned()
    assert len(thinned.periods) < len(full.periods) / 20
    assert (np.diff(thinned.periods) > 0).all()
    assert thinned.periods[thinned.power.argmax()] == full.periods[full.power.argmax()]
