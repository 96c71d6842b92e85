"""A predictive's mean, quantiles, density and tails must all describe one distribution."""

import numpy as np
import pytest
from scipy.stats import nbinom, norm

from core.forecast.counts import SmallCounts
from core.forecast.predictive import Latent, Predictive
from core.forecast.shape import NORMAL, Shape
from core.forecast.transforms import Transform

SKEWED = Shape.through(np.array([-2.0, -1.2, -0.6, 0, 0.7, 1.4, 2.4]))


def repeated(count, transform, mean, variance, dispersion=0.0, shape=SKEWED):
    latent = Latent(*(np.full(count, float(value)) for value in (mean, variance, dispersion)))
    return Predictive(latent, transform, shape)


def test_small_counts_against_scipy():
    counts = SmallCounts.of(
        np.log([0.02, 1, 25]), np.array([0.5, 0.1, 0.01]), np.array([1, 2, 0.9])
    )
    twin, y = nbinom(counts.size, counts.success), np.array([0.0, 3, 31])
    scores = np.tile(np.linspace(-4, 4, 33)[:, None], 3)
    np.testing.assert_array_equal(counts.at_scores(scores), twin.ppf(norm.cdf(scores)))
    np.testing.assert_allclose(counts.log_density(y), twin.logpmf(y))
    np.testing.assert_allclose(counts.tails(y), [twin.cdf(y), twin.sf(y - 1)])
    np.testing.assert_allclose(counts.mean(), twin.mean())


@pytest.mark.parametrize(("rate", "variance"), [(0.3, 0.1), (3, 1.0), (12, 0.01), (300, 0.05)])
def test_counts(rate, variance):
    transform, y = Transform("log", 0.0, 1.0, True, True, True), np.arange(3000.0)
    predictive = repeated(len(y), transform, np.log(rate), variance, 1)
    assert_describes(predictive, y, np.exp(predictive.log_density(y)), tolerance=0)


@pytest.mark.parametrize(
    ("name", "mean", "variance"), [("log", 0, 0.5), ("sqrt", 2, 0.04), ("none", -1, 1)]
)
def test_real_values(name, mean, variance):
    transform = Transform(name, 0.0, 7.0, False, False, name != "none")
    y = np.arange(-100 if name == "none" else 0.005, 300, 0.01)
    predictive = repeated(len(y), transform, mean, variance)
    assert_describes(predictive, y, 0.01 * np.exp(predictive.log_density(y)), tolerance=0.05)


def assert_describes(predictive, y, mass, tolerance):
    assert mass.sum() == pytest.approx(1, abs=2e-3)
    assert predictive.mean[0] == pytest.approx(mass @ y, rel=0.01)
    levels = np.array([0.05, 0.5, 0.9])
    expected = y[np.searchsorted(np.cumsum(mass), levels)]
    np.testing.assert_allclose(predictive.quantiles(levels)[:, 0], expected, atol=tolerance)
    nearer = np.minimum(np.cumsum(mass), np.cumsum(mass[::-1])[::-1])
    np.testing.assert_allclose(predictive.tail_probability(y), np.minimum(2 * nearer, 1), atol=5e-3)


def test_a_normal_shape_without_a_transform_is_the_normal_distribution():
    y = np.linspace(-60, 60, 9)
    predictive = repeated(9, Transform("none", 5.0, 2.0, False, False, False), 1, 4, shape=NORMAL)
    np.testing.assert_allclose(predictive.log_density(y), norm(7, 4).logpdf(y), rtol=1e-6)
