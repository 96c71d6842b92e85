"""K-PSC's time and memory on simulated rates, beside one start of scikit-learn's KMeans."""

import multiprocessing
import resource
import time
from concurrent.futures import Executor, ProcessPoolExecutor

import numpy as np

from benchmarks.measuring import print_table
from core.cluster import Measure, cluster, kpsc
from core.cluster.embedding import embed
from core.cluster.measure import Rows

CASES = [  # series, steps, k, and whether KMeans runs too
    (29_000, 365, 16, True),
    (29_000, 365, None, False),
    (29_000, 365, 150, False),
    (290_000, 365, 16, False),
    (5_000, 8_760, 16, False),
]
SEEDS = range(3)


def simulate(count: int, steps: int) -> Rows:
    """Two spells each, of any time, length and volume: a continuum, which converges slowly."""
    rng = np.random.default_rng(0)
    series = np.empty((count, steps), np.float32)  # as the service holds them
    for block in np.array_split(series, series.size // 500_000):
        size = (2, len(block), 1)
        lags = (np.linspace(0, 1, steps) - rng.random(size)) / rng.lognormal(-3, 0.8, size)
        block[:] = (rng.lognormal(0, 1, size) * np.exp(-0.5 * lags**2)).sum(axis=0) + 0.01
    return series


def time_kpsc(count: int, steps: int, k: int | None) -> tuple[float, float, float]:
    """Seconds for the whole fit and for one start on all series, and the peak memory in MB."""
    series, measures = simulate(count, steps), Measure.candidates(steps)
    cluster(series[:50], measures, 2)  # compile before timing
    began = time.process_time()
    found = cluster(series, measures, k).segmentation
    whole = time.process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024

    began = time.process_time()
    for seed in SEEDS:
        points, _ = embed(found.measure, series)
        kpsc.fill(points, points[:0], len(found.numbers), np.random.default_rng(seed))
    return whole, (time.process_time() - began) / len(SEEDS), peak


def time_kmeans(count: int, steps: int, k: int, precision: type) -> float:
    from sklearn.cluster import KMeans  # here, so that it adds nothing to K-PSC's memory

    series = simulate(count, steps).astype(precision)
    began = time.process_time()
    for seed in SEEDS:
        KMeans(k, n_init=1, random_state=seed).fit(series)
    return (time.process_time() - began) / len(SEEDS)


def row(fresh: Executor, count: int, steps: int, k: int | None, with_peer: bool) -> list[str]:
    whole, one, peak = fresh.submit(time_kpsc, count, steps, k).result()
    peers = []
    for precision in (np.float64, np.float32) if with_peer else ():
        peer = fresh.submit(time_kmeans, count, steps, k, precision).result()
        peers.append(f"{precision.__name__}: {peer:.2f} s, {peer / one:.1f} times ours")
    costs = [f"{whole:.2f} s", f"{one:.2f} s", f"{peak:,.0f} MB"]
    return [f"{count:,} × {steps:,}", str(k or "auto"), *costs, "; ".join(peers)]


def main() -> None:
    header = ["Series × steps", "k", "Whole fit", "One start", "Peak memory", "One KMeans start"]
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as fresh:
        print_table(header, (row(fresh, *case) for case in CASES))


if __name__ == "__main__":
    main()
