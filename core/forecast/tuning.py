"""The priors and other constants that were fitted to data, by `benchmarks.forecast_tuning`."""

from typing import NamedTuple

from core.forecast.moments import Cadence


class Tuning(NamedTuple):
    """The defaults suit daily series. Lengths are in steps; evidence is in points."""

    # The prior's guess at each term's variance, as a multiple of the series' noise.
    short_term_variance: float = 0.24
    medium_term_variance: float = 0.29
    level_variance: float = 8.4
    slope_variance: float = 8.0
    season_strength_variance: float = 0.031
    season_shape_variance: float = 0.025
    noise_variance: float = 0.35
    spread: float = 1.4  # the prior's standard deviation of a log variance
    slope_spread: float = 1.8
    memory: float = 5500.0  # the age at which a point counts 1/e in learning the variances

    short_term_length: float = 0.86
    medium_term_length: float = 18.0
    slope_length: float = 16.0
    season_strength_cycles: float = 6.5
    season_shape_cycles: float = 29.0
    drifting_harmonics: int = 3

    # Guesses at the variance of the effects' coefficients, also as multiples of the noise.
    season_variance: float = 0.8
    slow_year_variance: float = 0.32
    fast_year_variance: float = 0.045
    holiday_variance: float = 0.19
    named_holiday_variance: float = 0.81
    eve_variance: float = 0.066
    named_eve_variance: float = 0.23
    year_end_variance: float = 2.0
    year_end_day_variance: float = 0.36
    effect_evidence: float = 0.54  # what those guesses are worth, in coefficients
    holiday_noise: float = 0.037  # the variance that an effect adds, over its square

    slot_evidence: float = 110.0  # that each slot is as noisy as the rest
    short_term_power: float = 0.28  # of a slot's noisiness, in the short term's loading
    dispersion_power: float = 0.57
    lowness_power: float = 0.66  # a log series' variances go with its level to minus this power
    reaction: float = 0.043  # of the log volatility to a squared error

    threshold: float = 3.6  # in standard deviations: beyond it, a point is an outlier or a shock
    lookahead: int = 12
    short_term_odds: float = 0.6  # of a shock to that state, against an outlier
    medium_term_odds: float = 0.25
    level_odds: float = 1.0
    odds_evidence: float = 0.4  # in surprises

    width: float = 1.06  # of intervals, before the series' own errors are seen
    width_evidence: float = 32.0
    shape_evidence: float = 1300.0
    error_memory: float = 60.0


TUNINGS = {
    Cadence.SUBDAILY: Tuning(
        short_term_variance=0.43,
        level_variance=1.1,
        slope_variance=0.8,
        season_strength_variance=0.0097,
        memory=1200.0,
        spread=1.3,
        short_term_length=2.9,
        medium_term_length=16.0,
        season_strength_cycles=3.2,
        season_shape_cycles=15.0,
        drifting_harmonics=1,
        season_variance=0.95,
        year_end_variance=1.4,
        year_end_day_variance=0.16,
        effect_evidence=3.1,
        holiday_noise=0.085,
        slot_evidence=16.0,
        short_term_power=0.69,
        dispersion_power=0.92,
        lowness_power=0.0,
        reaction=0.05,
        threshold=4.3,
        lookahead=36,
        medium_term_odds=0.018,
        level_odds=0.00091,
        odds_evidence=5.0,
        width=1.03,
        width_evidence=75.0,
        shape_evidence=340.0,
        error_memory=240.0,
    ),
    Cadence.DAILY: Tuning(),
    Cadence.WEEKLY: Tuning(
        level_variance=18.0,
        slope_variance=39.0,
        noise_variance=0.54,
        memory=200.0,
        short_term_length=1.9,
        slope_length=43.0,
        slow_year_variance=0.17,
        fast_year_variance=0.099,
        effect_evidence=1.1,
        threshold=3.2,
        short_term_odds=0.4,
        medium_term_odds=0.12,
        level_odds=0.15,
        odds_evidence=5.0,
        width=1.04,
        width_evidence=110.0,
        shape_evidence=140.0,
    ),
    Cadence.MONTHLY: Tuning(
        short_term_variance=0.83,
        medium_term_variance=0.12,
        level_variance=14.0,
        slope_variance=1000.0,
        season_strength_variance=0.013,
        season_shape_variance=0.018,
        noise_variance=0.5,
        slope_spread=3.0,
        memory=130.0,
        short_term_length=2.2,
        medium_term_length=32.0,
        slope_length=32.0,
        season_strength_cycles=4.3,
        season_shape_cycles=16.0,
        season_variance=0.38,
        effect_evidence=1.9,
        slot_evidence=48.0,
        short_term_power=0.5,
        reaction=0.08,
        threshold=2.9,
        short_term_odds=0.4,
        medium_term_odds=0.1,
        level_odds=0.12,
        odds_evidence=5.0,
        width=0.966,
        width_evidence=120.0,
        shape_evidence=280.0,
        error_memory=27.0,
    ),
}
TUNINGS[Cadence.NUMERIC] = TUNINGS[Cadence.WEEKLY]
