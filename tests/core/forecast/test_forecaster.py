"""What can be asked of a fit, whichever model is behind it."""

import json

import numpy as np
import pytest

from core import gp
from core.errors import DataError
from core.forecast import Settings, design, fit, restore, special_days
from tests.core.forecast.simulated import MODELS, band, counts, dated, numeric, weekly_rate


@pytest.fixture(scope="module", params=[(model, level) for model in MODELS for level in (2, 200)])
def case(request):
    model, level = request.param
    series = dated(counts(weekly_rate(400, level) * np.exp(0.2 * np.sin(np.arange(400) / 20))))
    settings = Settings(model=model, country="US")
    return series, settings, fit(series, settings)


def through_json(data):
    return json.loads(json.dumps(data, default=np.ndarray.tolist, allow_nan=False))


def test_a_restored_fit_gives_identical_numbers(case):
    series, settings, forecaster = case
    restored = restore(series, settings, through_json(forecaster.state()))
    for x in (series.future(28)[0], series.x[::7]):
        np.testing.assert_array_equal(restored.predict(x).mean, forecaster.predict(x).mean)
    assert restored.describe() == through_json(forecaster.describe())
    assert restored.notes == forecaster.notes


def test_a_state_of_a_newer_version_is_refused(case):
    series, settings, forecaster = case
    with pytest.raises(DataError, match="newer version"):
        restore(series, settings, forecaster.state() | {"version": 2})


def test_a_stored_fit_outlives_a_change_to_the_holiday_calendar(case, monkeypatch):
    series, settings, forecaster = case
    x, state = series.future(200)[0], through_json(forecaster.state())
    expected, known = forecaster.predict(x).mean, special_days._holidays
    monkeypatch.setattr(special_days, "_holidays", lambda _, __, year: known("JP", None, year))
    special_days.SpecialDays._table.cache_clear()
    assert restore(series, settings, state).predict(x).mean.tolist() == expected.tolist()


def test_paths_agree_with_predict_and_hang_together(case):
    series, _, forecaster = case
    x = series.future(28)[0]
    paths, predictive = forecaster.sample(x, 4000, np.random.default_rng(0)), forecaster.predict(x)
    np.testing.assert_allclose(paths.mean(axis=0), predictive.mean, rtol=0.08)
    expected = predictive.quantiles([0.1, 0.9])
    np.testing.assert_allclose(np.quantile(paths, [0.1, 0.9], axis=0), expected, rtol=0.03, atol=1)
    assert paths.sum(axis=1).var() > 1.1 * paths.var(axis=0).sum()


def test_prior_paths_are_wider_than_posterior_ones(case):
    series, _, forecaster = case
    x, rng = series.x[100:200], np.random.default_rng(0)
    prior, posterior = (forecaster.sample(x, 300, rng, prior=prior) for prior in (True, False))
    assert prior.sum(axis=1).std() > posterior.sum(axis=1).std()


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("transform", "apply"), [("log", np.log), ("sqrt", np.sqrt), ("none", abs)]
)
def test_components_add_up_on_their_scale(model, transform, apply):
    series = dated(counts(weekly_rate(200)) + 0.5)
    forecaster = fit(series, Settings(model=model, country="US", transform=transform))
    x = np.r_[series.x, series.future(14)[0]]
    scale, parts = forecaster.components(x)
    assert scale == transform
    assert "holidays" in [part.name for part in parts]
    total = sum(part.mean for part in parts)
    np.testing.assert_allclose(total, apply(band(forecaster.predict(x))[1]), rtol=1e-6)


def test_ordinary_points_are_rarely_surprising(case):
    series, _, forecaster = case
    surprises = forecaster.surprises()
    assert 0.002 < (surprises.probability < 0.05).mean() < 0.09
    assert surprises.expected.mean() == pytest.approx(series.y.mean(), rel=0.05)


def test_the_next_observations_avoid_what_is_known():
    forecaster = fit(dated(counts(weekly_rate(400))), Settings())
    picks, nats = forecaster.next_observations(np.array([200.0, 480.0, 207.0]), 2)
    assert picks[0] == 1
    assert nats[0] > nats[1] > 0


def test_a_small_update_keeps_the_variances_and_follows_the_new_rows():
    y = counts(weekly_rate(407) * np.where(np.arange(407) < 400, 1, 2))
    previous, series = fit(dated(y[:400]), Settings()), dated(y)
    updated = fit(series, Settings(), previous=previous.state())
    assert updated.describe()["hyperparameters"] == previous.describe()["hyperparameters"]
    mean = updated.predict(series.future(7)[0]).mean
    np.testing.assert_allclose(mean, 2 * weekly_rate(414)[407:], rtol=0.15)


@pytest.mark.parametrize("changed", [counts(weekly_rate(500)), counts(weekly_rate(400, 9000))])
def test_a_large_update_is_a_new_fit(changed):
    previous = fit(dated(counts(weekly_rate(400))), Settings()).state()
    updated = fit(dated(changed), Settings(), previous=previous)
    assert updated.describe() == fit(dated(changed), Settings()).describe()


def test_a_long_series_in_pieces_gives_the_same_forecast(monkeypatch):
    series = dated(counts(weekly_rate(500)))
    x = series.future(300)[0]
    whole = fit(series, Settings(country="US")).predict(x).mean
    monkeypatch.setattr(design, "_ROWS", 128)
    np.testing.assert_allclose(
        fit(series, Settings(country="US")).predict(x).mean, whole, rtol=1e-3
    )


def test_intervals_hold_their_share_of_a_wandering_series():
    inside = []
    for seed in range(60):
        drift = np.cumsum(0.01 * np.random.default_rng([seed, 1]).standard_normal(428))
        y = counts(weekly_rate(428) * np.exp(drift), seed)
        series = dated(y[:400])
        low, _, high = band(fit(series, Settings()).predict(series.future(28)[0]))
        inside.append((low <= y[400:]) & (y[400:] <= high))
    assert 0.93 < np.mean(inside) < 0.985


def test_on_signed_numeric_data_the_layer_leaves_the_plain_answer():
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, 60, 130))
    y = (x > 15) * (-100 * np.sin((x - 15) / 4) * np.exp((15 - x) / 15) + 20 * rng.normal(size=130))
    y += rng.normal(size=130)
    forecaster, plain = fit(numeric(x, y), Settings()), gp.fit(x, y, "auto", gp.Options())
    mean, variance = plain.predict(x)
    assert forecaster.model == plain.model
    np.testing.assert_allclose(
        band(forecaster.predict(x))[2], mean + 1.96 * variance**0.5, atol=0.5
    )
