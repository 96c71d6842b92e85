"""Values that break forecasting tools, under the default model and a sparse one."""

import numpy as np
import pytest

from core.errors import DataError
from core.forecast import Settings, fit
from tests.core.forecast.simulated import MODELS, band, counts, dated, forecast, hourly, weekly_rate

every_model = pytest.mark.parametrize("model", MODELS)


@every_model
@pytest.mark.parametrize("value", [0, 1, 7, 2.5, -3, 1e12, 1e-6])
def test_a_constant_is_forecast_as_itself(model, value):
    predictive = forecast(np.full(60, value), model=model)
    assert np.isfinite(band(predictive)).all()
    np.testing.assert_allclose(band(predictive)[1], value, rtol=0.02)
    np.testing.assert_allclose(predictive.mean, value, rtol=0.05, atol=0.1 * (value == 0))


@every_model
def test_an_event_stays_possible_after_a_run_of_zeros(model):
    predictive = forecast(np.zeros(200), model=model)
    assert (predictive.mean > 0).all()
    assert (predictive.log_density(np.ones(14)) > np.log(1e-5)).all()


@every_model
@pytest.mark.parametrize(("before", "after"), [(2, 3), (4, 12), (100, 7)])
def test_the_zeros_before_a_launch_change_nothing(model, before, after):
    series = dated(np.r_[np.zeros(before), counts(np.full(after, 200))])
    whole, launched = (
        band(fit(each, Settings(model=model)).predict(series.future(14)[0]))
        for each in (series, series.keep(slice(before, None)))
    )
    np.testing.assert_array_equal(whole, launched)


@every_model
def test_a_launch_after_thirty_zeros(model):
    predictive = forecast([0] * 30 + [1, 158], model=model)
    assert (band(predictive) >= 0).all()
    assert band(predictive)[2, 0] >= 1
    assert predictive.mean.max() < 2_000


@every_model
@pytest.mark.parametrize(
    "y", [[40], [40, 44], [4.5, 4.1, 4.4], [-3, 2, 1, 0], [400, 410, 390, 400, 405]]
)
def test_a_few_points_give_a_wide_forecast_and_a_note(model, y):
    series = dated(y)
    forecaster = fit(series, Settings(model=model, country="US"))
    low, _, high = band(forecaster.predict(series.future(7)[0]))
    assert (low < min(y)).all()
    assert (max(y) < high).all()
    assert (high < 30 * max(y)).all()
    assert "led by the priors" in forecaster.notes[0]


@every_model
@pytest.mark.parametrize("rate", [0.05, 0.4, 2])
def test_counts_near_zero_keep_their_true_mean(model, rate):
    forecasts = [forecast(counts(np.full(700, rate), seed), model=model) for seed in range(5)]
    assert np.mean([each.mean for each in forecasts]) == pytest.approx(rate, rel=0.2)
    bands = np.array([band(each) for each in forecasts])
    assert (bands >= 0).all()
    assert (bands % 1 == 0).all()


@every_model
def test_the_mean_of_skewed_values_is_not_their_median(model):
    y = np.exp(0.7 * np.random.default_rng(0).standard_normal(700))
    predictive = forecast(y, model=model)
    assert predictive.mean.mean() / band(predictive)[1].mean() == pytest.approx(1.28, abs=0.15)


@every_model
@pytest.mark.parametrize("seed", range(4))
def test_the_mean_of_bursts_among_zeros_stays_among_the_values(model, seed):
    rng = np.random.default_rng(seed)
    y = rng.integers(20, 100, 28) * (rng.random(28) < 0.5)
    assert 10 < forecast(y, model=model).mean.mean() < 100


@every_model
@pytest.mark.parametrize("where", [300, 590])
def test_a_giant_among_bursts_barely_moves_the_forecast(model, where):
    rng = np.random.default_rng(0)
    clean = rng.integers(20, 100, 600) * (rng.random(600) < 0.5)
    y = np.where(np.arange(600) == where, 100_000, clean)
    moved, usual = (band(forecast(each, model=model))[2].mean() for each in (y, clean))
    assert moved == pytest.approx(usual, rel=0.25)


@pytest.mark.parametrize(
    "y",
    [
        [0] * 24 + [30_525_901, 1_121_579] + [0] * 4,
        [0, 0, 188, 0, 5492, 0, 0, 1808, 915, 0, 0, 7388],
    ],
)
def test_a_vague_forecast_stays_near_the_record(y):
    series = dated(y, np.datetime64("2000-01") + np.arange(len(y)), "MS")
    median = band(fit(series, Settings()).predict(series.future(12)[0]))[1]
    assert median.max() < 2 * max(y)


@every_model
def test_negative_values_are_not_clipped(model):
    y = weekly_rate(200, 10) - 10.3 + 0.3 * np.random.default_rng(0).standard_normal(200)
    np.testing.assert_allclose(
        forecast(y, model=model).mean, weekly_rate(214, 10)[200:] - 10.3, atol=0.4
    )


@every_model
@pytest.mark.parametrize("offset", [0.25, -190.25])
@pytest.mark.parametrize("unit", [1e-6, 1e12])
def test_units_do_not_change_the_result(model, offset, unit):
    y = counts(weekly_rate(200)) + offset + np.random.default_rng(1).random(200)
    scaled = band(forecast(y * unit, model=model)) / unit
    np.testing.assert_allclose(
        scaled, band(forecast(y, model=model)), atol=0.05 if model == "auto" else 2
    )


@every_model
@pytest.mark.parametrize("offset", [0, -190])
@pytest.mark.parametrize("where", [0, 150, 296, 299])
def test_a_spike_is_flagged_and_barely_moves_the_forecast(model, offset, where):
    clean = counts(weekly_rate(300)) + offset
    y = clean.copy()
    y[where] = 200_000
    assert_set_aside(y, clean, model)


@every_model
@pytest.mark.parametrize("outage", [slice(100, 101), slice(200, 221), slice(296, 300)])
def test_an_outage_is_flagged_and_barely_moves_the_forecast(model, outage):
    clean = counts(weekly_rate(300))
    y = clean.copy()
    y[outage] = 0
    assert_set_aside(y, clean, model)


@pytest.mark.parametrize(("where", "factor"), [(-1, 0.2), (-3, 0.2), (-9, 1000), (-30, 5)])
def test_the_daily_shape_of_a_few_smooth_days_does_not_swallow_a_bad_value(where, factor):
    angle, rng = 2 * np.pi * np.arange(133) / 24, np.random.default_rng(0)
    truth = 2000.5 * np.exp(0.4 * np.sin(angle) + np.cumsum(0.003 * rng.standard_normal(133)))
    y = truth[:109].copy()
    y[where] *= factor
    series = hourly(y)
    median = band(fit(series, Settings()).predict(series.future(24)[0]))[1]
    np.testing.assert_allclose(median, truth[109:], rtol=0.1)


def assert_set_aside(y, clean, model):
    series = dated(y)
    forecaster = fit(series, Settings(model=model))
    moved = band(forecaster.predict(series.future(14)[0])) - band(forecast(clean, model=model))
    assert np.abs(moved).max() < 0.08 * 200
    surprises = forecaster.surprises()
    assert surprises.outlier[y != clean].all()
    assert surprises.outlier[y == clean].sum() <= 1
    assert (surprises.probability[y != clean] < 1e-3).all()
    assert "Set aside" in forecaster.notes[0]


@pytest.mark.parametrize(("model", "days"), [("auto", 3), ("auto", 30), ("spgp-func-hs", 5)])
@pytest.mark.parametrize("factor", [3, 1 / 3])
def test_a_lasting_jump_is_followed_within_days(model, days, factor):
    rate = weekly_rate(314) * np.where(np.arange(314) < 300 - days, 1, factor)
    median = band(forecast(counts(rate[:300]), model=model))[1]
    np.testing.assert_allclose(median[:7], rate[300:307], rtol=0.2)


@every_model
@pytest.mark.parametrize("share", [0.02, 0.3, 0.6])
def test_a_last_day_that_is_not_over_is_flagged_and_barely_moves_the_forecast(model, share):
    clean = counts(weekly_rate(298))
    assert_set_aside(np.r_[clean[:-1], np.rint(share * clean[-1])], clean, model)


def test_only_a_lone_low_value_at_the_very_end_is_taken_as_unfinished():
    def is_doubted(y, *times):
        return any("may not be over" in note for note in fit(dated(y, *times), Settings()).notes)

    y, months = counts(np.full(60, 200)), np.datetime64("2000-01") + np.arange(60)
    assert is_doubted(np.r_[y[:-1], 80])
    assert is_doubted(np.r_[y[:-1], 80], months, "MS")
    assert not is_doubted(np.r_[y[:-1], 80], months + 2 * np.arange(60), "QS")
    assert not is_doubted(np.r_[y[:-1], 80] - 100)
    assert not any(is_doubted(np.r_[y, end]) for end in ([], [400], [80, 80], [80, np.nan]))


def test_a_closure_on_the_last_two_days_is_not_the_new_level():
    rate = weekly_rate(314, 5000)
    y = counts(rate[:300] * np.where(np.arange(300) < 298, 1, 0.01))
    np.testing.assert_allclose(forecast(y).mean, rate[300:], rtol=0.1)


def test_zeros_that_go_on_are_the_new_level():
    y = np.r_[counts(weekly_rate(200)), np.zeros(14)]
    assert forecast(y).mean.max() < 20


def test_a_day_that_is_always_closed_stays_closed():
    rate = weekly_rate(214) * (np.arange(214) % 7 != 6)
    np.testing.assert_allclose(forecast(counts(rate[:200])).mean, rate[200:], rtol=0.08, atol=1)


@pytest.mark.parametrize("transform", ["log", "sqrt"])
def test_a_transform_that_cannot_apply_is_refused(transform):
    with pytest.raises(DataError, match="values of 0 or more"):
        forecast([1, -1, 2], transform=transform)
