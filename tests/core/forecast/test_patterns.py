"""Regular patterns that a user sees at a glance, and expects to be carried on."""

import numpy as np
import pytest

from core.forecast import Settings, fit
from tests.core.forecast.simulated import (
    MODELS,
    START,
    band,
    counts,
    dated,
    forecast,
    hourly,
    weekly_rate,
)

DAYS = START + np.arange(660)
FIRST, END = ((DAYS.astype("datetime64[M]") + n).astype("datetime64[D]") for n in (0, 1))


def parts(series):
    return {part.name for part in fit(series, Settings()).components(series.x).parts}


def median(series, h, model="auto"):
    return band(fit(series, Settings(model=model)).predict(series.future(h)[0]))[1]


@pytest.mark.parametrize(
    ("start", "slope", "noise"), [(1, 1, 0), (10, 2.5, 1), (1000, -3, 5), (-50, 0.5, 1)]
)
def test_a_straight_line_is_carried_on(start, slope, noise):
    line = start + slope * np.arange(128)
    y = line[:100] + noise * np.random.default_rng(0).standard_normal(100)
    np.testing.assert_allclose(band(forecast(y, 28))[1], line[100:], atol=2 * abs(slope))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("freq", "start", "count"), [("D", START, 90), ("MS", np.datetime64("2018-01"), 36)]
)
def test_every_model_carries_on_a_line_of_days_or_months(model, freq, start, count):
    line = 100 + 10 * np.arange(count + 12)
    y = line[:count] + 3 * np.random.default_rng(0).standard_normal(count)
    series = dated(y, start + np.arange(count), freq)
    np.testing.assert_allclose(median(series, 12, model), line[count:], rtol=0.025)
    total = sum(p.mean for p in fit(series, Settings(model=model)).components(series.x).parts)
    np.testing.assert_allclose(np.exp(total) if freq == "D" else total**2, y, rtol=0.06)


def test_a_spike_does_not_break_the_line():
    line = 100 + 2.5 * np.arange(128)
    y = line[:100] + np.random.default_rng(0).standard_normal(100)
    y[60] *= 1000
    np.testing.assert_allclose(band(forecast(y, 28))[1], line[100:], rtol=0.02)


def test_a_falling_line_of_positive_values_stops_above_zero():
    predictive = forecast(500.5 - 4 * np.arange(100), 60)
    assert (band(predictive) > 0).all()
    assert predictive.mean[-1] < 30


@pytest.mark.parametrize(
    "busy",
    [
        DAYS == FIRST,
        DAYS == FIRST + 14,
        DAYS >= END - 2,
        np.busday_offset(END, -1, "forward") == DAYS,
        np.arange(660) % 14 == 3,
    ],
    ids=["the 1st", "the 15th", "the last two", "the last workday", "every other Thursday"],
)
def test_busy_days_of_the_month_or_fortnight_recur(busy):
    rate = weekly_rate(660, 800) * (1 + busy)
    series = dated(counts(rate[:600]))
    np.testing.assert_allclose(median(series, 60), rate[600:], rtol=0.15)
    assert parts(series) & {"monthly", "cycle"}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("make", "period"), [(dated, 10), (dated, 29.53), (hourly, 12.42)])
def test_a_cycle_of_any_period_is_found(make, period, model):
    wave = 100 + 30 * np.sin(2 * np.pi * np.arange(448) / period)
    series = make(wave[:400] + 2 * np.random.default_rng(0).standard_normal(400))
    np.testing.assert_allclose(median(series, 48, model), wave[400:], atol=7)


def test_two_terms_a_year_are_the_year_and_no_cycle():
    terms = np.exp(0.4 * np.sin(4 * np.pi * np.arange(800) / 365.25))
    assert "cycle" not in parts(dated(counts(weekly_rate(800) * terms)))


@pytest.mark.parametrize("seed", range(10))
def test_a_wandering_series_gets_no_cycle(seed):
    walk = np.exp(np.cumsum(0.03 * np.random.default_rng(seed).standard_normal(400)))
    assert not parts(dated(counts(weekly_rate(400) * walk, seed))) & {"monthly", "cycle"}


@pytest.mark.parametrize("days", [5, 12, 35])
def test_a_nightly_spike_is_the_season_and_no_outlier(days):
    rate = 50 + 3000 * (np.arange(24 * days + 24) % 24 == 3)
    np.testing.assert_allclose(median(hourly(counts(rate[:-24])), 24), rate[-24:], rtol=0.25)


@pytest.mark.parametrize(
    "y", [[3, 4, 2, 3, 400], [48_500, 0, 0, 1, 39], [3281, 3066, 12_213, 376, 5917, 3, 9287]]
)
def test_a_few_wild_points_are_no_huge_season(y):
    series = dated(y, START + np.arange(len(y)) * np.timedelta64(15, "m"), "15min")
    assert median(series, 96).max() < 3 * max(y)


def test_a_year_and_a_half_of_months_shows_the_season():
    rate = 1000 * np.resize([1, 1.1, 1.3, 1, 0.9, 0.7, 0.5, 0.6, 1.2, 1.3, 1.1, 0.8], 28)
    series = dated(counts(rate[:16], noise=0.02), np.datetime64("2018-01") + np.arange(16), "MS")
    assert np.corrcoef(median(series, 12), rate[16:])[0, 1] > 0.8
