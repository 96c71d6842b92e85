"""Series that list their zeros at the times when they are closed."""

import numpy as np
import pytest

from core.forecast import Settings, fit, restore
from tests.core.forecast.simulated import (
    MODELS,
    band,
    counts,
    dated,
    forecast,
    hourly,
    weekly_rate,
)

WEEK = 168


def office_rate(hours, level=300.0):
    """Open from 7 to 19 on weekdays."""
    hour, weekday = np.arange(hours) % 24, np.arange(hours) // 24 % 7
    return level * (1.2 - ((hour - 12) / 8) ** 2) * ((hour >= 7) & (hour < 19) & (weekday < 5))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("unit", [1, 0.0013])
@pytest.mark.parametrize("end", [4 * WEEK + 110, 4 * WEEK + 150, 5 * WEEK + 3, 2 * WEEK])
def test_closed_hours_are_forecast_as_zero_and_open_ones_as_usual(model, unit, end):
    rate = office_rate(end + WEEK)
    series = hourly(unit * counts(rate[:end]))
    forecaster = fit(series, Settings(model=model))
    predictive = forecaster.predict(series.future(WEEK)[0])
    np.testing.assert_allclose(band(predictive)[1], unit * rate[end:], rtol=0.15)
    assert (band(predictive)[2, rate[end:] == 0] == 0).all()
    assert (predictive.mean > 0).all()
    assert "as closed" in forecaster.notes[0]
    assert not forecaster.surprises().outlier[series.y == 0].any()


def test_paths_components_and_a_restored_fit_keep_the_closed_hours():
    rate = office_rate(5 * WEEK)
    series = hourly(counts(rate[:-WEEK]))
    forecaster, x = fit(series, Settings()), series.future(WEEK)[0]
    paths = forecaster.sample(x, 200, np.random.default_rng(0))
    np.testing.assert_allclose(paths.mean(axis=0), rate[-WEEK:], rtol=0.15, atol=0.05)
    total = sum(part.mean for part in forecaster.components(x).parts)
    np.testing.assert_allclose(np.exp(total), rate[-WEEK:], rtol=0.15, atol=0.01)
    restored = restore(series, Settings(), forecaster.state())
    np.testing.assert_array_equal(restored.predict(x).mean, forecaster.predict(x).mean)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("h", [5, 9, 48])
def test_no_closed_hour_is_worth_observing(model, h):
    series = hourly(counts(office_rate(3 * WEEK)))
    picks, _ = fit(series, Settings(model=model)).next_observations(series.future(h)[0], 5)
    is_open = office_rate(h) > 0
    assert is_open[picks].all()
    assert len(picks) == min(5, is_open.sum())


def test_an_outage_and_a_special_opening_are_flagged_and_change_nothing():
    rate = office_rate(7 * WEEK)
    y = counts(rate[:-WEEK])
    y[2 * WEEK + 24 : 2 * WEEK + 48], y[5 * WEEK + 130] = 0, 500
    forecaster = fit(hourly(y), Settings())
    median = band(forecaster.predict(np.arange(6.0 * WEEK, 7 * WEEK)))[1]
    np.testing.assert_allclose(median, rate[-WEEK:], rtol=0.15)
    np.testing.assert_array_equal(forecaster.surprises().outlier, (y > 0) != (rate[:-WEEK] > 0))


@pytest.mark.parametrize("now_closed", [True, False])
def test_a_change_of_opening_days_is_followed(now_closed):
    day = np.arange(714)
    rate = weekly_rate(714) * ~((day % 7 == 6) & ((day >= 665) == now_closed))
    np.testing.assert_allclose(band(forecast(counts(rate[:700])))[1], rate[700:], rtol=0.15)


def test_a_month_that_is_closed_each_year():
    rate = 900.0 * (np.arange(60) % 12 != 7)
    series = dated(counts(rate[:48]), np.datetime64("2018-01") + np.arange(48), "MS")
    median = band(fit(series, Settings()).predict(series.future(12)[0]))[1]
    np.testing.assert_allclose(median, rate[48:], rtol=0.1)


@pytest.mark.parametrize("chance", [0.05, 0.3, 0.6, 0.95])
@pytest.mark.parametrize("days", [21, 60, 400])
def test_zeros_that_fall_at_random_are_no_closure(chance, days):
    for seed in range(10):
        y = 40 * (np.random.default_rng(seed).random(days) > chance)
        assert not any("closed" in note for note in fit(dated(y), Settings()).notes)


def test_a_long_outage_is_no_closure():
    y = counts(weekly_rate(300))
    y[100:160] = 0
    assert fit(dated(y), Settings()).surprises().outlier[100:160].all()
