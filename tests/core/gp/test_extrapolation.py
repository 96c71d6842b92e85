"""With default settings, plain shapes go on beyond the data, and accidents do not."""

import numpy as np
import pytest

from core import gp

POINTS = 100
X = np.arange(1.3 * POINTS) / POINTS
PAST, FUTURE = X[:POINTS], X[POINTS:]
NOISE = 0.1 * np.random.default_rng(0).standard_normal(POINTS)


def sine(cycles):
    return np.sin(2 * np.pi * cycles * X + 1)


SHAPES = {
    "line": 4 * X,
    "parabola": 10 * (X - 0.5) ** 2,
    "two cycles": sine(2.2),
    "three cycles on a slope": sine(3) + 3 * X,
    "many cycles on a slope": sine(9) + 8 * X,
    "unrelated cycles": sine(5.3) + 0.7 * sine(14),
    "step": 3.0 * (X > 0.5),
}


@pytest.mark.parametrize("model", ["gp", "spgp-func-hs"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_goes_on(shape, model):
    truth = SHAPES[shape]
    mean, variance = gp.fit(PAST, truth[:POINTS] + NOISE, model, gp.Options()).predict(FUTURE)
    errors = np.abs(mean - truth[POINTS:])
    assert errors.max() < 0.4
    assert (errors < 2 * np.sqrt(variance)).all()


def test_five_points_on_a_line_go_on():
    x = np.arange(1.0, 6)
    mean, _ = gp.fit(x, 10 * x, "auto", gp.Options()).predict(np.array([6.0, 8.0]))
    np.testing.assert_allclose(mean, [60, 80], rtol=0.05)


def test_random_walks_are_seldom_taken_for_trends_or_cycles():
    walks = np.random.default_rng(0).standard_normal((20, POINTS)).cumsum(axis=1)
    learned = [gp.fit(PAST, y, "gp", gp.Options()).describe()["hyperparameters"] for y in walks]
    assert sum("mean.linear" in each or "season.period" in each for each in learned) <= 2


def test_a_given_mean_is_kept():
    fit = gp.fit(PAST, 4 * PAST + NOISE, "gp", gp.Options(mean="constant"))
    assert "mean.linear" not in fit.describe()["hyperparameters"]
