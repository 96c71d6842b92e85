import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core.errors import DataError
from core.intensity import Grid, Intensity, fit
from tests.core.intensity.naive import draw, wave

YEAR = Grid.even(365)

AWKWARD = {
    "one event": lambda steps, rng: np.array([0.0]),
    "one at the very end": lambda steps, rng: np.array([np.nextafter(steps, 0)]),
    "a million at one instant": lambda steps, rng: np.full(10**6, 0.4 * steps),
    "a flood and a straggler": lambda steps, rng: np.r_[np.zeros(10**5), steps - 0.5],
    "a million, then silence": lambda steps, rng: rng.uniform(0, steps / 2, 10**6),
    "a few": lambda steps, rng: rng.uniform(0, steps, 12),
}


@pytest.mark.parametrize("steps", [1, 2, 12, 365, 8_760])
@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("smooth", [False, True])
def test_any_user_on_any_grid_gets_an_ordered_band_and_the_right_total(case, steps, smooth):
    grid, events = Grid.even(steps), AWKWARD[case](steps, np.random.default_rng(0))
    fitted = fit(events, grid, smooth=smooth)
    rate = fitted.rate(grid)
    ordered = np.stack(
        [
            fitted.band(grid, 99)[0],
            fitted.band(grid, 50)[0],
            rate,
            fitted.band(grid, 50)[1],
            fitted.band(grid, 99)[1],
        ]
    )
    assert np.isfinite(ordered).all()
    assert (np.diff(ordered, axis=0) >= 0).all()
    # Before the last scaling, which only mends the interpolation.
    unscaled = np.exp(np.interp(grid.middles, fitted.knots, fitted.log_rate))
    assert unscaled.sum() == pytest.approx(rate.sum(), rel=0.1 if smooth else 0.05)
    assert smooth or rate.sum() == pytest.approx(len(events))


def test_a_last_step_of_a_microsecond_has_a_finite_band():
    grid = Grid(np.r_[np.ones(365), 1e-6 / 86_400])
    assert np.isfinite(fit(np.repeat([20.5, 200.5], 30), grid).band(grid, 95)).all()


def test_silence_gives_zero_and_the_rule_of_three():
    silent = fit(np.empty(0), YEAR)
    assert not silent.rate(YEAR).any()
    assert silent.band(YEAR, 95)[1].sum() == pytest.approx(3, abs=0.01)


@pytest.mark.parametrize(("events", "variation"), [(30, 0.1), (300, 0.02), (30_000, 0.002)])
def test_steady_users_come_out_steady(events, variation):
    rng = np.random.default_rng(0)
    rates = np.array([fit(rng.uniform(0, 365, events), YEAR).rate(YEAR) for _ in range(50)])
    assert np.median(rates.std(axis=1) / rates.mean(axis=1)) < variation


def test_a_longer_month_holds_more_of_a_steady_rate():
    days = np.tile([31.0, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31], 2)
    grid = Grid(days / days.mean())
    rate = fit(draw(1000 * days, np.random.default_rng(0)), grid).rate(grid)
    assert_allclose(rate / days, 1000, rtol=0.005)


@pytest.mark.parametrize(("events", "error"), [(100, 0.25), (10_000, 0.04), (1_000_000, 0.008)])
def test_known_rates_are_recovered_and_held_by_their_bands(events, error):
    rng, errors, held = np.random.default_rng(0), [], []
    for _ in range(20):
        truth = wave(events, rng)
        fitted = fit(draw(truth, rng), YEAR)
        lo, hi = fitted.band(YEAR, 95)
        errors.append(np.abs(fitted.rate(YEAR) - truth).sum() / events)
        held.append((lo <= truth) & (truth <= hi))
    assert np.mean(errors) < error
    assert 0.92 < np.mean(held) < 0.999


def test_bursts_are_told_from_the_trend():
    rng = np.random.default_rng(0)
    truth = wave(1000, rng) * rng.gamma(1.0, 1.0, 365)
    fitted = fit(draw(truth, rng), YEAR)
    found = fitted.details["hyperparameters"]
    assert 0.5 < found["burstiness"] < 2
    assert found["length_scale"] > 25
    assert np.corrcoef(fitted.rate(YEAR), truth)[0, 1] > 0.88


@pytest.mark.parametrize(("events", "burstiness"), [(20, 1), (100, 4), (1_000, 4)])
@pytest.mark.parametrize("smooth", [False, True])
def test_bands_hold_a_bursty_rate_and_the_trend_beneath_it(events, burstiness, smooth):
    rng, held = np.random.default_rng(0), []
    for _ in range(100):
        trend = wave(events, rng)
        rate = trend * rng.gamma(1 / burstiness, burstiness, 365)
        lo, hi = fit(draw(rate, rng), YEAR, smooth=smooth).band(YEAR, 95)
        truth = trend if smooth else rate
        held.append((lo <= truth) & (truth <= hi))
    assert 0.87 < np.mean(held) < 0.98


@pytest.mark.parametrize("spread", [0.01, 0.3, 0.8])
@pytest.mark.parametrize("burst_variance", [0, 0.2, 3])
def test_a_band_is_near_the_quantiles_of_drawn_rates(spread, burst_variance):
    rng, grid, one = np.random.default_rng(0), Grid.even(1), np.ones(1)
    rates = rng.lognormal(-(spread**2) / 2, spread, 100_000)
    if burst_variance:
        rates *= rng.gamma(1 / burst_variance, burst_variance, len(rates))
    lo, hi = Intensity.of(1, one / 2, one, one * spread**2, one * burst_variance, {}).band(grid, 90)
    assert np.mean(rates < lo) == pytest.approx(0.05, abs=0.012)
    assert np.mean(rates > hi) == pytest.approx(0.05, abs=0.03)


def test_the_smooth_rate_is_the_trend_and_a_flood_does_not_lift_it_elsewhere():
    rng = np.random.default_rng(0)
    trend = wave(1000, rng)
    events = draw(trend * rng.gamma(0.5, 2, 365), rng)
    smooth, bursty = (fit(events, YEAR, smooth=flag).rate(YEAR) for flag in (True, False))
    assert np.abs(smooth - trend).sum() < 200 < 700 < np.abs(bursty - trend).sum()

    flooded = fit(np.r_[events, np.full(10_000, 10.5)], YEAR, smooth=True).rate(YEAR)
    assert flooded[30:].sum() == pytest.approx(smooth[30:].sum(), rel=0.25)


def test_a_finer_grid_gives_the_same_rate():
    events = draw(wave(200, np.random.default_rng(0)), np.random.default_rng(1))
    hours = Grid.even(365 * 24)
    by_day = fit(events * 24, hours).rate(hours).reshape(365, 24).sum(axis=1)
    assert np.abs(by_day - fit(events, YEAR).rate(YEAR)).sum() < 0.05 * len(events)


def test_order_does_not_matter_and_a_stored_fit_gives_the_same_band():
    events = draw(wave(50, np.random.default_rng(0)), np.random.default_rng(1))
    restored = Intensity.from_plain(fit(events[::-1], YEAR).to_plain())
    assert_array_equal(restored.band(YEAR, 80), fit(events, YEAR).band(YEAR, 80))


def test_a_fit_from_another_version_is_refused():
    with pytest.raises(DataError, match="another version"):
        Intensity.from_plain(fit(np.ones(1), YEAR).to_plain() | {"version": 0})


@pytest.mark.parametrize("position", [-0.1, 365, np.nan])
def test_events_outside_the_grid_are_refused(position):
    with pytest.raises(DataError, match="outside the window"):
        fit(np.array([3, position]), YEAR)
