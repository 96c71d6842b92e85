import numpy as np
import pytest
from scipy.stats import nbinom

from core.intensity import Grid, Outlook, fit
from tests.core.intensity.naive import draw

YEAR = Grid.even(365)


def outlook(events, horizon=28):
    return Outlook.of(fit(np.asarray(events, float), YEAR), YEAR, horizon)


@pytest.mark.parametrize("mean", [1e-6, 0.3, 12, 4e6])
@pytest.mark.parametrize("shape", [1e-4, 0.5, 30, 1e6])
def test_intervals_are_the_negative_binomials(mean, shape):
    found, twin = Outlook(mean, shape), nbinom(shape, shape / (shape + mean))
    assert found.chance_of_none == pytest.approx(twin.pmf(0), rel=1e-6, abs=1e-12)
    for level in (50, 95, 99.9):
        assert found.interval(level) == pytest.approx(twin.interval(level / 100), rel=1e-6)


@pytest.mark.parametrize("events", [20, 2_000])
def test_it_is_calibrated_for_steady_users(events):
    rng, true_mean = np.random.default_rng(0), events * 28 / 365
    found = [outlook(draw(np.full(365, events / 365), rng)) for _ in range(200)]
    lo, hi = np.transpose([each.interval(80) for each in found])
    later = rng.poisson(true_mean, (50, 200))
    shrunk = true_mean * events / (events + 2)
    assert np.mean([each.mean for each in found]) == pytest.approx(shrunk, rel=0.04)
    assert 0.78 < np.mean((lo <= later) & (later <= hi)) < 0.95


def test_a_user_who_left_is_not_expected_back_and_a_newcomer_is_expected_to_stay():
    events = np.random.default_rng(0).uniform(0, 60, 120)
    left, new = outlook(events), outlook(365 - events)
    assert left.mean < 1 < 35 < new.mean
    assert left.chance_of_none > 0.8
    assert new.chance_of_none < 0.1


def test_a_weekly_cycle_does_not_widen_four_weeks():
    week = np.resize([1000.0, 1000, 1000, 1000, 1000, 200, 200], 365)
    lo, hi = outlook(draw(week, np.random.default_rng(0))).interval(95)
    assert 0.8 * 21_600 < lo < 21_600 < hi < 1.2 * 21_600


def test_an_event_stays_possible_after_silence():
    assert 0.9 < outlook([]).chance_of_none < 1
