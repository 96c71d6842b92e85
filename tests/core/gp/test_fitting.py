import tracemalloc

import numpy as np
import pytest

from core import gp
from core.errors import DataError
from core.gp.options import MAX_EXACT_POINTS
from core.gp.parameters import Domain, Layout, Parameter
from tests.core.gp import reference
from tests.core.gp.samples import SE, calm_then_wild, scatter, weekly

WEEKLY = gp.Options(seasons=(7.0,))


def hyperparameters(fit):
    return fit.describe()["hyperparameters"]


def test_coordinates_round_trip_and_carry_gradients():
    layout = Layout(
        [
            Parameter("floored", 2.0, spread=1.0, step=0.3, floor=0.5),
            Parameter("fixed", 3.0, spread=0.0, step=1.0),
            Parameter("places", np.array([-1.0, 4.0]), 2.0, 0.1, Domain.LOCATION),
        ]
    )
    point = np.array([0.7, -2.0, 1.5])
    values = layout.values(point)
    assert values[1] == 3
    np.testing.assert_allclose(layout.coordinates(values), point)
    expected = reference.finite_differences(
        lambda c: (layout.values(c) ** 2).sum() + layout.penalty(c)[0], point
    )
    gradient = layout.pull_back(values, 2 * values) + layout.penalty(point)[1]
    np.testing.assert_allclose(gradient, expected, rtol=1e-6)


@pytest.mark.parametrize("model", gp.MODELS)
def test_every_model_forecasts_a_weekly_series(model):
    x, truth, y = weekly(171)
    fit = gp.fit(x[:150], y[:150], model, WEEKLY)
    mean, variance = fit.predict(x[150:])
    assert np.sqrt(np.mean((mean - truth[150:]) ** 2)) < 2
    assert 1.5 < np.sqrt(variance).mean() < 3.5
    candidates = fit.describe()["candidates"]
    assert tuple(candidate["model"] for candidate in candidates) == gp.MODELS[model]
    assert fit.model == min(candidates, key=lambda candidate: candidate["aic"])["model"]


def test_aic_counts_the_pseudo_inputs_and_the_noise_parameters():
    description = gp.fit(*scatter(60), "auto", gp.Options(kernel=SE, pseudo_inputs=6)).describe()
    candidates = description["candidates"]
    assert [candidate["parameters"] for candidate in candidates] == [3, 9, 15, 12, 19]
    for candidate in candidates:
        assert candidate["aic"] == 2 * (
            candidate["parameters"] - candidate["log_marginal_likelihood"]
        )


def test_two_weeks_are_enough_to_show_the_week():
    x, truth, y = weekly(21)
    mean, _ = gp.fit(x[:14], y[:14], "spgp-func-hs", WEEKLY).predict(x[14:])
    assert np.abs(mean - truth[14:]).max() < 6


def test_two_seasons_are_learned_at_once():
    hours = np.arange(24.0 * 7 * 5 + 48) + 24 * 4  # the forecast covers a Friday and a Saturday
    workday = hours // 24 % 7 < 5
    truth = np.where(workday, 10, 4) * np.sin(np.pi * hours / 24) ** 2
    y = truth + 0.5 * np.random.default_rng(0).standard_normal(len(hours))
    fit = gp.fit(hours[:-48], y[:-48], "spgp-sin-hs", gp.Options(seasons=(24.0, 168.0)))
    assert np.sqrt(np.mean((fit.predict(hours[-48:])[0] - truth[-48:]) ** 2)) < 0.4


def test_an_unannounced_period_is_found_and_refined():
    x, _ = scatter(200)
    y = np.sin(2 * np.pi * x / 1.7) + 0.2 * np.random.default_rng(1).standard_normal(200)
    fit = gp.fit(x, y, "spgp", gp.Options())
    assert hyperparameters(fit)["season.period"] == pytest.approx(1.7, rel=0.005)


def test_a_random_walk_is_forecast_from_its_end():
    y = np.random.default_rng(3).standard_normal(400).cumsum()
    mean, variance = gp.fit(np.arange(400.0), y, "spgp", gp.Options()).predict(
        np.array([400.0, 430])
    )
    assert mean[0] == pytest.approx(y[-1], abs=1)
    assert variance[1] > 5 * variance[0]


@pytest.mark.parametrize("model", ["spgp-hs", "spgp-func-hs", "auto"])
def test_bands_follow_the_noise(model):
    fit = gp.fit(*calm_then_wild(200), model, gp.Options())
    calm, wild = np.sqrt(fit.predict(np.array([0.1, 0.2, 0.3, 0.6, 0.7, 0.8]))[1]).reshape(2, 3)
    assert calm.max() < 0.15
    assert 0.35 < wild.min() <= wild.max() < 0.9


@pytest.mark.parametrize(("x_unit", "x_offset", "y_unit"), [(1, 1e9, 1e12), (1e-3, 0, 1e-6)])
@pytest.mark.parametrize("seasonal", [True, False])
def test_units_do_not_change_the_result(x_unit, x_offset, y_unit, seasonal):
    x, y = weekly(150)[::2] if seasonal else calm_then_wild(100)
    x = np.round(x * 2**20) / 2**20  # so that adding 1e9 is exact, and the data stays the same
    new = np.linspace(x[0], 1.1 * x[-1], 30)
    seasons = (7.0,) if seasonal else ()
    mean, variance = gp.fit(x, y, "spgp-func-hs", gp.Options(seasons=seasons)).predict(new)
    options = gp.Options(seasons=tuple(period * x_unit for period in seasons))
    scaled = gp.fit(x * x_unit + x_offset, y * y_unit, "spgp-func-hs", options)
    scaled_mean, scaled_variance = scaled.predict(new * x_unit + x_offset)
    np.testing.assert_allclose(scaled_mean / y_unit, mean, atol=1e-3 * y.std())
    np.testing.assert_allclose(scaled_variance / y_unit**2, variance, rtol=1e-2)


@pytest.mark.parametrize("model", ["gp", "spgp-hs", "spgp-func-hs"])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0], [3]),
        ([0, 1], [5, 5]),
        ([0, 1, 2], [1e12, 3e12, 2e12]),
        ([4, 4, 4, 4], [1, 2, 3, 2]),
        (range(60), [0] * 60),
        (range(60), [0.1] * 60),
        (range(32), [0] * 30 + [1, 158]),
        (range(60), range(60)),
        ([*range(30), 1e9], [*range(30), 7]),
    ],
)
def test_degenerate_series_get_finite_forecasts(model, x, y):
    x, y = np.array(x, float), np.array(y, float)
    for options in (gp.Options(), WEEKLY):
        fit = gp.fit(x, y, model, options)
        mean, variance = fit.predict(x[-1] + np.arange(1.0, 4))
        assert np.abs(mean - y.mean()).max() <= 1.5 * np.ptp(y) + 1e-9
        assert np.isfinite(variance).all() and (variance > 0).all()
        assert np.isfinite(fit.sample(x, 2, np.random.default_rng(0))).all()


def test_two_equal_points_leave_real_uncertainty():
    _, variance = gp.fit(np.arange(2.0), np.full(2, 50.0), "auto", gp.Options()).predict(
        np.full(1, 3.0)
    )
    assert variance[0] > 2**2


def test_fixed_values_stay_and_free_ones_move():
    kernel = SE | {"name": "k", "fixed": ["variance"]}
    learned = hyperparameters(gp.fit(*scatter(80), "spgp", gp.Options(kernel=kernel)))
    assert learned["k.variance"] == SE["variance"]
    assert 1 < learned["k.length_scale"] < 3


def test_a_narrow_prior_holds_a_value_near_its_start():
    kernel = SE | {"name": "k", "spread": {"length_scale": 0.001}}
    learned = hyperparameters(gp.fit(*scatter(80), "gp", gp.Options(kernel=kernel)))
    assert learned["k.length_scale"] == pytest.approx(SE["length_scale"], rel=0.01)


def test_the_noise_function_starts_from_the_requests_values():
    x, _, y = weekly(100)
    noise = {"frequency": 1 / 30, "centres": list(np.linspace(0, 99, 12))}
    fit = gp.fit(x, y, "spgp-rbfsin-hs", gp.Options(pseudo_inputs=12, noise=noise, seasons=(7.0,)))
    assert hyperparameters(fit)["noise.frequency"] == pytest.approx(1 / 30, rel=0.1)
    assert len(fit.describe()["pseudo_inputs"]) == 12


def test_an_update_is_cheap_and_as_good_as_a_fresh_fit():
    x, truth, y = weekly(320)
    earlier = gp.fit(x[:290], y[:290], "spgp-func-hs", WEEKLY)
    options = gp.Options(seasons=(7.0,), start=earlier.state())
    updated = gp.fit(x[:300], y[:300], "spgp-func-hs", options)
    (candidate,) = updated.describe()["candidates"]
    assert candidate["evaluations"] <= 8
    assert updated.describe()["pseudo_inputs"][-1]["x"] > 298
    assert np.sqrt(np.mean((updated.predict(x[300:])[0] - truth[300:]) ** 2)) < 1.2


@pytest.mark.parametrize(
    ("points", "factor", "mean"), [(200, 1, "constant"), (100, 9, "constant"), (100, 1, "linear")]
)
def test_an_update_that_changes_much_is_a_fresh_fit(points, factor, mean):
    x, _, y = weekly(200)
    start = gp.fit(x[:100], y[:100], "spgp", WEEKLY).state()
    fits = [
        gp.fit(
            x[:points],
            factor * y[:points],
            "spgp",
            gp.Options(mean=mean, seasons=(7.0,), start=state),
        )
        for state in (start, None)
    ]
    np.testing.assert_array_equal(*(fit.predict(x) for fit in fits))


def test_a_long_series_skips_the_exact_gp_and_needs_no_square_matrix():
    x, _, y = weekly(2 * MAX_EXACT_POINTS)
    with pytest.raises(DataError, match=r"at most 2,000 points.*spgp"):
        gp.fit(x, y, "gp", WEEKLY)
    gp.fit(x[:50], y[:50], "spgp", WEEKLY)  # compiled before memory is traced
    tracemalloc.start()
    fit = gp.fit(x, y, "auto", gp.Options(pseudo_inputs=12, seasons=(7.0,)))
    fit.predict(x)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(fit.describe()["candidates"]) == 4
    assert peak < len(x) ** 2 * 8 / 10


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("fitc", {}, "model: expected one of"),
        ("gp", {"mean": "cubic"}, "mean: expected one of"),
        ("gp", {"kernel": {}}, "kernel: expected an object"),
        ("gp", {"kernel": SE | {"variance": 1e30}}, "times that of y"),
        ("spgp", {"pseudo_inputs": 501}, "pseudo_inputs: expected a number from 1 to 500"),
        ("spgp", {"noise": {"phase": 1}}, "noise.phase: unknown field; use variance"),
        ("auto", {"noise": {"amplitude": [1]}}, "noise.amplitude: expected a number"),
        ("auto", {"noise": {"h": [1, -1]}}, "noise.h: expected a number"),
        ("spgp-hs", {"noise": {"h": [1, 2]}, "pseudo_inputs": 5}, "2 values for 5 pseudo-inputs"),
    ],
)
def test_bad_options_are_refused_by_name(model, options, message):
    with pytest.raises(DataError, match=message):
        gp.fit(*scatter(30), model, gp.Options(**options))


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        ([], [], "at least one point"),
        ([1, 0], [1, 2], "sorted"),
        ([0, 1], [1, np.nan], "finite"),
        ([0, 1], [1e200, 0], "rescale"),
        ([0, 1, 2], [1e300, 0, -1e300], "rescale"),
        (range(500_001), range(500_001), "at most 99 pseudo-inputs"),
    ],
)
def test_unusable_series_are_refused(x, y, message):
    with pytest.raises(DataError, match=message):
        gp.fit(np.array(x, float), np.array(y, float), "spgp", gp.Options())
