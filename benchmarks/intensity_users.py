"""Real and simulated users for the intensity benchmarks, as event positions in steps."""

from functools import cache

import numpy as np

from benchmarks.data import read_events
from core.arrays import Floats, Times

# Each site's log, and the end of a year later than any that the method's constants come from.
SITES = {
    "Ask Ubuntu": ("se_askubuntu_answers", "2016-01-01"),
    "MathOverflow": ("se_mathoverflow_answers", "2016-01-01"),
    "Travel": ("se_travel_activity", "2017-01-01"),
}
KINDS = ("steady", "smooth", "bursty", "very bursty", "on and off")


@cache
def _log(site: str) -> list[Times]:
    return list(read_events(SITES[site][0]).values())


def days_before_end(site: str) -> list[Floats]:
    """Each user's events in days from the site's end date; earlier ones are negative."""
    end = np.datetime64(SITES[site][1])
    return [(times - end) / np.timedelta64(1, "D") for times in _log(site)]


def in_window(users: list[Floats], days: float, steps: int, least: int) -> list[Floats]:
    """The events of the last `days`, for each user who has `least` or more there."""
    inside = (each[(each >= -days) & (each < 0)] for each in users)
    return [(each / days + 1) * steps for each in inside if len(each) >= least]


def draw(rate: Floats, rng: np.random.Generator) -> Floats:
    steps = np.repeat(np.arange(len(rate)), rng.poisson(rate))
    return np.sort(steps + rng.random(len(steps)))


def simulated_rate(kind: str, events: float, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A year's daily rate of one of the `KINDS`, and the trend beneath its bursts."""
    time = np.linspace(0, 1, 365)
    waves = np.cos(2 * np.pi * (np.outer(time, rng.uniform(0.5, 4, 4)) + rng.random(4))).sum(axis=1)
    trend = np.exp({"steady": 0 * waves, "on and off": 3.0 * (waves > 0.5)}.get(kind, 0.6 * waves))
    trend *= events / trend.sum()
    bursts = {"bursty": rng.lognormal(-0.5, 1, 365), "very bursty": rng.gamma(1 / 4, 4, 365)}
    return trend * bursts.get(kind, 1), trend
