"""Seasons, holidays, events and regressors, at each frequency."""

import holidays
import numpy as np
import pytest

from core.errors import DataError
from core.forecast import Settings, check_country, fit
from tests.core.forecast.simulated import MODELS, START, counts, dated, numeric, weekly_rate

every_model = pytest.mark.parametrize("model", MODELS)


def wave(cycles):
    return np.exp(0.4 * np.sin(2 * np.pi * cycles))


def hours(count, minutes):
    elapsed = np.arange(count) * minutes / 1440
    times = START + np.arange(count) * np.timedelta64(minutes, "m")
    return times, wave(elapsed) * np.where(elapsed % 7 < 5, 1, 0.6)


def months(count, step):
    elapsed = step * np.arange(count)
    return np.datetime64("2010-01") + elapsed, wave(elapsed / 12) * (1 + elapsed / 200)


FREQUENCIES = {
    "15min": (96, *hours(96 * 22, 15)),
    "h": (72, *hours(24 * 35, 60)),
    "D": (28, START + np.arange(1100), weekly_rate(1100, 1) * wave(np.arange(1100) / 365.25)),
    "B": (20, np.busday_offset(START, np.arange(300)), wave(np.arange(300) / 5)),
    "W": (13, START + 7 * np.arange(220), wave(np.arange(220) / 52.18)),
    "MS": (12, *months(96, 1)),
    "QS": (4, *months(40, 3)),
    "YS": (3, *months(25, 12)),
}


@every_model
@pytest.mark.parametrize("freq", FREQUENCIES)
def test_seasons_and_trends_carry_on(model, freq):
    h, times, shape = FREQUENCIES[freq]
    series = dated(counts(2000 * shape[:-h], noise=0.02), times[:-h], freq)
    mean = fit(series, Settings(model=model)).predict(series.future(h)[0]).mean
    assert np.abs(mean / (2000 * shape[-h:]) - 1).mean() < (0.03 if model == "auto" else 0.08)


def test_noise_follows_the_hour():
    rng = np.random.default_rng(0)
    night = np.arange(24 * 42) % 24 < 8
    y = rng.standard_normal(len(night)) * np.where(night, 3, 1)
    series = dated(y, hours(len(y), 60)[0], "h")
    low, high = fit(series, Settings()).predict(series.future(24)[0]).quantiles([0.1, 0.9])
    assert (high - low)[2:6].mean() > 2 * (high - low)[11:21].mean()


def test_an_hourly_series_follows_a_jump_after_two_days():
    times, shape = hours(24 * 31, 60)
    rate = 300 * shape * np.where(np.arange(len(shape)) < 24 * 28, 1, 3)
    series = dated(counts(rate[:-24]), times[:-24], "h")
    mean = fit(series, Settings()).predict(series.future(24)[0]).mean
    np.testing.assert_allclose(mean, rate[-24:], rtol=0.2)


@every_model
@pytest.mark.parametrize("share", [0.4, 0])
def test_each_holiday_has_its_own_effect(model, share):
    days = (START + np.arange(1075)).tolist()
    calendar = holidays.country_holidays("US")
    closed = np.array([calendar.get(day) in ("Thanksgiving Day", "Labor Day") for day in days])
    rate = weekly_rate(len(days), 2000) * np.where(closed, share, 1)
    series = dated(counts(rate[:1000], noise=0.02))
    mean = fit(series, Settings(model=model, country="US")).predict(series.future(75)[0]).mean
    assert closed[1000:].sum() == 1
    np.testing.assert_allclose(mean, rate[1000:], atol=200)


def test_a_subdivision_adds_its_holidays():
    days = (START + np.arange(740)).tolist()
    rate = weekly_rate(740) * [0.4 if (day.month, day.day) == (1, 6) else 1 for day in days]
    series, epiphany = dated(counts(rate[:725])), np.array([732.0])
    means = [
        fit(series, Settings(country="DE", subdivision=state)).predict(epiphany).mean[0]
        for state in ("BY", "HH")
    ]
    assert means[0] < 0.7 * means[1]


@pytest.mark.parametrize(
    ("country", "subdivision", "complaint"),
    [
        ("Narnia", None, "ISO code"),
        ("US", "XX", "use one of .*CA"),
        (None, "CA", "needs a country"),
    ],
)
def test_unknown_places_are_refused(country, subdivision, complaint):
    with pytest.raises(DataError, match=complaint):
        check_country(country, subdivision)


@every_model
def test_an_event_recurs_on_its_future_date(model):
    days = np.array([20, 75, 131, 180, 205])
    rate = weekly_rate(214)
    rate[days] *= 2.5
    series = dated(counts(rate[:200]))
    forecaster = fit(series, Settings(model=model, events={"sale": START + days}))
    np.testing.assert_allclose(forecaster.predict(series.future(14)[0]).mean, rate[200:], rtol=0.12)
    effect = forecaster.describe()["hyperparameters"]["event:sale.coefficient"]
    assert effect == pytest.approx(np.log(2.5), abs=0.1)


def test_an_event_with_no_past_is_noted():
    forecaster = fit(
        dated(counts(weekly_rate(60))), Settings(events={"sale": START + np.array([70])})
    )
    assert "event:sale is unknown" in forecaster.notes[0]


@every_model
@pytest.mark.parametrize("with_dates", [True, False])
def test_a_regressor_is_learned_in_its_own_units(model, with_dates):
    rng = np.random.default_rng(0)
    price = 5000 + 100 * rng.standard_normal(210)
    y = np.sin(np.arange(210) / 30) - 0.03 * (price - 5000)
    noisy = y[:200] + 0.1 * rng.standard_normal(200)
    series = dated(noisy) if with_dates else numeric(np.arange(200), noisy)
    forecaster = fit(series, Settings(model=model), {"price": price[:200]})
    x = series.future(10)[0]
    np.testing.assert_allclose(
        forecaster.predict(x, {"price": price[200:]}).mean, y[200:], atol=0.6
    )
    effect = forecaster.describe()["hyperparameters"]["regressor:price.coefficient"]
    assert effect == pytest.approx(-0.03, rel=0.02)
    with pytest.raises(DataError, match="'price' needs a value"):
        forecaster.predict(x)


def test_an_outage_is_set_aside_but_a_closure_that_a_regressor_explains_is_learned():
    closed = 1.0 * np.isin(np.arange(207), [30, 95, 96, 160, 203])
    y = counts(weekly_rate(200) * (1 - closed[:200]))
    y[120:125] = 0
    series = dated(y)
    forecaster = fit(series, Settings(), {"closed": closed[:200]})
    assert np.flatnonzero(forecaster.surprises().outlier).tolist() == [*range(120, 125)]
    mean = forecaster.predict(series.future(7)[0], {"closed": closed[200:]}).mean
    np.testing.assert_allclose(mean, weekly_rate(207)[200:] * (1 - closed[200:]), atol=20)
