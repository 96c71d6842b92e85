"""How well K-PSC recovers behaviours that were planted among simulated users."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.measuring import print_table
from core.arrays import Floats, Ints
from core.cluster import Measure, cluster
from core.cluster.measure import unit_rows
from core.intensity import Grid, fit

SEEDS = range(1000, 1005)

Behaviour = Callable[[Floats], Floats]  # a rate, up to scale, at the given days


def peaks(*centres: float, width: float = 10) -> Behaviour:
    return lambda days: np.exp(-0.5 * ((days[:, None] - centres) / width) ** 2).sum(axis=1)


def between(first: float, last: float) -> Behaviour:
    return lambda days: 1.0 * ((days > first) & (days < last))


class Design(NamedTuple):
    behaviours: Sequence[Behaviour]
    shares: Sequence[float] | None = None
    users: int = 400
    fewest: float = 25  # events expected of the least active user
    shift: float = 7  # the standard deviation of users' timing, in days
    steps: int = 365


MIXED = [peaks(40), peaks(130, width=20), peaks(210), peaks(40, 320), peaks(320), np.ones_like]
STAYS = [between(-99, 100), between(140, 220), between(250, 999), np.ones_like]
DESIGNS = {
    "Bursts, two bursts, steady": Design(MIXED),
    "The same, from 6 events": Design(MIXED, fewest=6),
    "The same, shifts of 14 days": Design(MIXED, shift=14),
    "The same, shares of 45% to 4%": Design(MIXED, [0.45, 0.25, 0.12, 0.08, 0.06, 0.04]),
    "The same, 60 users": Design(MIXED, users=60),
    "The same, in 52 steps": Design(MIXED, steps=52),
    "Two bursts, shifts of 20 days": Design([peaks(100), peaks(260)], shift=20),
    "Leavers, visitors, joiners, steady": Design(STAYS, fewest=15, shift=10),
    "A burst in each month": Design([peaks(day, width=6) for day in range(15, 365, 30)], shift=4),
}


def rates(users: list[Floats], steps: int) -> Floats:
    grid = Grid.even(steps)
    return np.array([fit(positions, grid).rate(grid) for positions in users])


def k_means(series: Floats, k: int) -> Ints:
    """On rates of unit length. On raw ones it finds only volume."""
    return KMeans(k, n_init=10, random_state=0).fit_predict(unit_rows(series))


def simulate(design: Design, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Each user's fitted rate, and behaviour."""
    days = np.arange(365) + 0.5
    truth, users = rng.choice(len(design.behaviours), design.users, p=design.shares), []
    for group in truth:
        rate = design.behaviours[group](days - rng.normal(0, design.shift))
        events = rng.poisson(design.fewest * 20 ** rng.random()) + 1
        times = rng.choice(days, events, p=rate / rate.sum()) + rng.uniform(-0.5, 0.5, events)
        users.append(times * design.steps / 365)
    return rates(users, design.steps), truth


def row(name: str, design: Design) -> list[str]:
    k, measures = len(design.behaviours), Measure.candidates(design.steps)
    chosen, scores = [], []
    for seed in SEEDS:
        series, truth = simulate(design, np.random.default_rng(seed))
        runs = [cluster(series, measures, size).placement.clusters for size in (None, k)]
        chosen.append(str(runs[0].max() + 1))
        scores.append([adjusted_rand_score(truth, run) for run in (*runs, k_means(series, k))])
    return [name, str(k), ", ".join(chosen), *(f"{mean:.2f}" for mean in np.mean(scores, axis=0))]


if __name__ == "__main__":
    header = ["Planted behaviours", "True k", "Chosen k", "K-PSC, auto", "K-PSC, true k", "k-means"]
    print_table(header, (row(*each) for each in DESIGNS.items()))
