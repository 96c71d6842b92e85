"""K-PSC on users' fitted rates: planted behaviours, and the thesis's chapter 4 on Ask Ubuntu.

With a folder as its argument, it also draws the centroids there.
"""

import sys
import time
from collections.abc import Callable
from math import ceil, sqrt
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from benchmarks.data import read_events
from core.arrays import Floats, Ints
from core.cluster import Measure, Profile, cluster, profiles
from core.cluster.measure import unit_rows
from core.intensity import Grid, fit

DAYS = np.arange(365) + 0.5
GRID, MEASURE = Grid.even(len(DAYS)), Measure.on_grid(len(DAYS))
SEEDS = range(1000, 1005)

Behaviour = Callable[[Floats], Floats]  # a rate, up to scale, at the given days


def peaks(*centres: float, width: float = 10) -> Behaviour:
    return lambda days: np.exp(-0.5 * ((days[:, None] - centres) / width) ** 2).sum(axis=1)


def between(first: float, last: float) -> Behaviour:
    return lambda days: 1.0 * ((days > first) & (days < last))


MIXED = [peaks(40), peaks(130, width=20), peaks(210), peaks(40, 320), peaks(320), np.ones_like]
# Each design's behaviours, their shares, the fewest events expected, and the spread of shifts.
DESIGNS: dict[str, tuple[list[Behaviour], list[float] | None, float, float]] = {
    "Bursts, two bursts, steady": (MIXED, None, 25, 7),
    "The same, from 6 events": (MIXED, None, 6, 7),
    "The same, shifts of 14 days": (MIXED, None, 25, 14),
    "The same, shares of 45% to 4%": (MIXED, [0.45, 0.25, 0.12, 0.08, 0.06, 0.04], 25, 7),
    "Leavers, visitors, joiners, steady": (
        [between(-99, 100), between(140, 220), between(250, 999), np.ones_like],
        None,
        15,
        10,
    ),
    "A burst in each month": ([peaks(day, width=6) for day in range(15, 365, 30)], None, 25, 4),
}


def rates(users: list[Floats]) -> Floats:
    return np.array([fit(np.sort(days), GRID).rate(GRID) for days in users])


def k_means(series: Floats, k: int) -> Ints:
    """On rates of unit length. On raw ones it finds only volume."""
    return KMeans(k, n_init=10, random_state=0).fit_predict(unit_rows(series))


def planted() -> None:
    print("| Planted behaviours | True k | Chosen k | K-PSC, auto | K-PSC, true k | k-means |")
    print("| --- " * 6 + "|")
    for name, (behaviours, shares, fewest, shift) in DESIGNS.items():
        k, chosen, scores = len(behaviours), [], []
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            truth, users = rng.choice(k, 400, p=shares), []
            for group in truth:
                rate = behaviours[group](DAYS - rng.normal(0, shift))
                events = rng.poisson(fewest * 20 ** rng.random()) + 1
                days = rng.choice(DAYS, events, p=rate / rate.sum())
                users.append(days + rng.uniform(-0.5, 0.5, events))
            series = rates(users)
            runs = [cluster(series, MEASURE, size).placement.clusters for size in (None, k)]
            runs.append(k_means(series, k))
            chosen.append(str(runs[0].max() + 1))
            scores.append([adjusted_rand_score(truth, run) for run in runs])
        means = " | ".join(f"{score:.2f}" for score in np.mean(scores, axis=0))
        print(f"| {name} | {k} | {', '.join(chosen)} | {means} |", flush=True)


def chapter_four(folder: Path | None) -> None:
    new_year = np.datetime64("2014-01-01")
    logs = read_events("se_askubuntu_answers").values()
    users = [(times - new_year) / np.timedelta64(1, "D") for times in logs]
    users = [days[(days >= 0) & (days < len(DAYS))] for days in users]
    series = rates([days for days in users if len(days) >= 5])
    print(f"\n{len(series):,} users\n")
    print("| k | Silhouette | Largest | Smallest | With one spell | Largest of k-means | Time |")
    print("| --- " * 7 + "|")
    for size in (None, 16, 150):
        began = time.process_time()
        clustering = cluster(series, MEASURE, size)
        seconds = time.process_time() - began
        found = profiles(clustering.segmentation, clustering.placement, series)
        k = len(found)
        single = sum(len(profile.spells) == 1 and not profile.steady for profile in found)
        peer = np.bincount(k_means(series, k))
        print(
            f"| {size or f'auto: {k}'} | {clustering.silhouettes[k]:.2f} | {found[0].share:.1%} "
            f"| {found[-1].share:.1%} | {single} | {peer.max() / len(series):.0%} "
            f"| {seconds:.2f} s |"
        )
        if folder:
            draw(found, folder / f"centroids-{size or 'auto'}.png")


def draw(found: list[Profile], path: Path) -> None:
    columns = ceil(sqrt(len(found)))
    figure = Figure((16, 10), layout="constrained")
    for place, profile in enumerate(found, start=1):
        axes = figure.add_subplot(ceil(len(found) / columns), columns, place, xticks=[], yticks=[])
        axes.fill_between(DAYS, profile.centroid)
        axes.set_title(f"{profile.share:.1%}, {profile.active_steps} days", fontsize=9)
    figure.savefig(path)


if __name__ == "__main__":
    planted()
    chapter_four(Path(sys.argv[1]) if sys.argv[1:] else None)
