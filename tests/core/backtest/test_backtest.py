import numpy as np
import pytest
from scipy import stats

from core.backtest import Losses, SeasonalNaive, average, losses, rolling_folds
from core.timeline import Stamps, parse_stamps, prepare


def daily(y):
    days = np.datetime64("2024-01-01", "us") + np.arange(len(y)) * np.timedelta64(1, "D")
    return prepare(Stamps(days), np.array(y, float))


def test_folds_end_with_the_series_and_never_see_their_future():
    folds = rolling_folds(daily(np.arange(50)), h=7, windows=3, step=5)
    assert [fold.y.tolist() for fold in folds] == [list(range(a, a + 7)) for a in (33, 38, 43)]
    assert [(fold.past.y[-1], fold.past.end) for fold in folds] == [(32, 32), (37, 37), (42, 42)]


def test_folds_without_enough_past_are_left_out():
    assert len(rolling_folds(daily(np.arange(20)), h=7, windows=5, step=7)) == 2


def test_numeric_folds_hold_h_points_despite_rounding():
    series = prepare(parse_stamps(list(0.1 * np.arange(60))), np.arange(60.0))
    assert [len(fold.y) for fold in rolling_folds(series, 7, 5, 3)] == [7] * 5


@pytest.mark.parametrize("seed", range(5))
def test_naive_repeats_the_last_known_value_of_each_weekday(seed):
    rng = np.random.default_rng(seed)
    y = rng.normal(100, 10, 60)
    y[rng.integers(10, 59, 12)] = np.nan
    ahead = np.arange(60, 80)
    expected = [[v for v in y[day % 7 :: 7] if not np.isnan(v)][-1] for day in ahead]
    naive = SeasonalNaive(daily(y))
    assert naive.predict(ahead.astype(float)).mean.tolist() == expected
    assert naive.mean_absolute_error == pytest.approx(np.nanmean(np.abs(y[7:] - y[:-7])))


def test_naive_mass_of_whole_numbers_sums_to_one():
    series = daily(np.random.default_rng(0).poisson(200, 60))
    forecast = SeasonalNaive(series).predict(np.full(400, 70.0))
    assert np.exp(forecast.log_density(np.arange(400.0))).sum() == pytest.approx(1)


def test_scores_equal_plain_loops():
    rng = np.random.default_rng(1)
    forecast = SeasonalNaive(daily(rng.normal(0, 1, 40))).predict(np.arange(40.0, 60))
    y, probabilities = rng.normal(0, 2, 20), [0.5, 0.1, 0.025, 0.9, 0.975]
    found = losses(y, forecast, np.array(probabilities), scale=2.0)

    normals = [stats.norm(mean, sd) for mean, sd in zip(forecast.mean, forecast.sd, strict=True)]
    pairs = list(zip(y, normals, strict=True))
    pinball = [
        abs(v - n.ppf(p)) * (p if v > n.ppf(p) else 1 - p) for v, n in pairs for p in probabilities
    ]
    inside = [[abs(n.cdf(v) - 0.5) <= half for v, n in pairs] for half in (0.4, 0.475)]
    assert found.mse == pytest.approx(np.mean([(v - n.mean()) ** 2 for v, n in pairs]))
    assert found.mase == pytest.approx(np.mean([abs(v - n.median()) for v, n in pairs]) / 2)
    assert found.nlpd == pytest.approx(-np.mean([n.logpdf(v) for v, n in pairs]))
    assert found.quantile_loss == pytest.approx(np.mean(pinball))
    assert found.coverage.tolist() == np.mean(inside, axis=1).tolist()


def test_a_series_without_a_scale_is_left_out_of_the_scaled_means():
    flat, other = Losses(1, np.nan, 1, np.nan, np.ones(1)), Losses(3, 0.5, 2, 0.25, np.zeros(1))
    assert average([flat, other])[:4] == (2, 0.5, 1.5, 0.25)
