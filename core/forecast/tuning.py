"""The priors and other constants that suit real data. `benchmarks.forecast_tuning` seeks them."""

from typing import NamedTuple

from core.forecast.moments import Cadence


class Tuning(NamedTuple):
    """The defaults suit daily series. Lengths are in steps; evidence is in points."""

    # The prior's guess at each term's variance, as a multiple of the series' noise.
    short_term_variance: float = 0.28
    medium_term_variance: float = 0.25
    level_variance: float = 9.0
    slope_variance: float = 11.0
    season_strength_variance: float = 0.032
    season_shape_variance: float = 0.026
    noise_variance: float = 0.37
    spread: float = 1.6  # the prior's standard deviation of a log variance
    slope_spread: float = 1.9
    memory: float = 6200.0  # the age at which a point counts 1/e in learning the variances

    short_term_length: float = 1.6
    medium_term_length: float = 17.0
    slope_length: float = 16.0
    season_strength_cycles: float = 6.9
    season_shape_cycles: float = 29.0
    drifting_harmonics: int = 3
    harmonic_power: float = 0.0  # their drift falls with this power of their frequency

    # Guesses at the variance of the effects' coefficients, also as multiples of the noise.
    season_variance: float = 0.94
    profile_share: float = 0.0  # of the variance of the seasons, added to the noise for them
    slow_year_variance: float = 0.18
    fast_year_variance: float = 0.043
    holiday_variance: float = 0.29
    named_holiday_variance: float = 0.85
    eve_variance: float = 0.07
    named_eve_variance: float = 0.17
    year_end_variance: float = 2.0
    year_end_day_variance: float = 0.43
    effect_evidence: float = 0.6  # what those guesses are worth, in coefficients
    holiday_noise: float = 0.044  # the variance that an effect adds, over its square

    slot_evidence: float = 130.0  # that each slot is as noisy as the rest
    short_term_power: float = 0.34  # of a slot's noisiness, in the short term's loading
    dispersion_power: float = 0.51
    lowness_power: float = 0.63  # a log series' variances go with its level to minus this power
    reaction: float = 0.047  # of the log volatility to a squared error

    threshold: float = 3.5  # in standard deviations: beyond it, a point is an outlier or a shock
    lookahead: int = 12
    short_term_odds: float = 0.6  # of a shock to that state, against an outlier
    medium_term_odds: float = 0.25
    level_odds: float = 1.0
    odds_evidence: float = 0.43  # in surprises

    width: float = 1.06  # of intervals, before the series' own errors are seen
    width_evidence: float = 24.0
    shape_evidence: float = 1600.0
    error_memory: float = 52.0


TUNINGS = {
    Cadence.SUBDAILY: Tuning(
        short_term_variance=0.3,
        medium_term_variance=0.45,
        level_variance=0.9,
        slope_variance=0.5,
        season_strength_variance=0.005,
        season_shape_variance=0.018,
        memory=1200.0,
        short_term_length=2.9,
        season_strength_cycles=3.2,
        season_shape_cycles=10.0,
        drifting_harmonics=4,
        harmonic_power=0.8,
        profile_share=0.1,
        year_end_variance=1.4,
        year_end_day_variance=0.16,
        effect_evidence=3.1,
        holiday_noise=0.085,
        slot_evidence=7.0,
        short_term_power=0.55,
        dispersion_power=0.92,
        lowness_power=0.0,
        reaction=0.075,
        threshold=4.5,
        lookahead=36,
        medium_term_odds=0.018,
        level_odds=0.00091,
        odds_evidence=5.0,
        width=1.03,
        width_evidence=75.0,
        shape_evidence=340.0,
        error_memory=150.0,
    ),
    Cadence.DAILY: Tuning(),
    Cadence.WEEKLY: Tuning(
        short_term_variance=0.22,
        level_variance=18.0,
        slope_variance=39.0,
        noise_variance=0.54,
        memory=200.0,
        short_term_length=1.9,
        slope_length=43.0,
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
        short_term_variance=1.3,
        level_variance=14.0,
        slope_variance=2100.0,
        season_shape_variance=0.019,
        slope_spread=3.6,
        memory=190.0,
        short_term_length=2.0,
        medium_term_length=25.0,
        slope_length=35.0,
        season_strength_cycles=3.9,
        season_shape_cycles=18.0,
        season_variance=0.52,
        effect_evidence=2.1,
        slot_evidence=65.0,
        short_term_power=0.45,
        reaction=0.067,
        threshold=3.6,
        short_term_odds=0.4,
        medium_term_odds=0.1,
        level_odds=0.12,
        odds_evidence=5.0,
        width=0.978,
        width_evidence=77.0,
        shape_evidence=370.0,
        error_memory=15.0,
    ),
}
TUNINGS[Cadence.NUMERIC] = TUNINGS[Cadence.WEEKLY]
