"""Agreement with known labels, and time, of K-PSC beside k-means, k-Shape and K-SC.

aeon pins its own NumPy and Numba, so run this in an environment that has aeon and tslearn.
"""

import time
from collections.abc import Callable

import numpy as np
from aeon.clustering import KSpectralCentroid
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from tslearn.clustering import KShape
from tslearn.preprocessing import TimeSeriesScalerMeanVariance

from benchmarks.data import DATA, read_rows
from core.arrays import Floats, Ints
from core.cluster import Measure, cluster

SEEDS = 3
PEER_ITERATIONS = 30  # k-Shape and K-SC get one start of at most this many
UNLABELLED_K = 6  # Yang and Leskovec's


def k_psc(series: Floats, k: int, seed: int) -> Ints:
    return cluster(series, Measure.candidates(series.shape[1]), k, seed=seed).placement.clusters


def k_means(series: Floats, k: int, seed: int) -> Ints:
    return KMeans(k, n_init=10, random_state=seed).fit_predict(series)


def k_shape(series: Floats, k: int, seed: int) -> Ints:
    standardised = TimeSeriesScalerMeanVariance().fit_transform(series)
    return KShape(k, max_iter=PEER_ITERATIONS, random_state=seed).fit_predict(standardised)


def k_sc(series: Floats, k: int, seed: int) -> Ints:
    shift = round(Measure.candidates(series.shape[1])[1].sigma)
    peer = KSpectralCentroid(k, shift, n_init=1, max_iter=PEER_ITERATIONS, random_state=seed)
    return peer.fit_predict(series[:, None])


METHODS: dict[str, Callable[[Floats, int, int], Ints]] = {
    "K-PSC": k_psc,
    "k-means": k_means,
    "k-means, unit length": lambda series, k, seed: k_means(
        series / np.linalg.norm(series, axis=1, keepdims=True), k, seed
    ),
    "k-means, length alone": lambda series, k, seed: k_means(
        np.linalg.norm(series, axis=1, keepdims=True), k, seed
    ),
    "KShape": k_shape,
    "KSpectralCentroid": k_sc,
}


def cell(method: Callable[[Floats, int, int], Ints], series: Floats, labels: Floats, k: int) -> str:
    began = time.process_time()
    runs = [method(series, k, seed) for seed in range(SEEDS)]
    seconds = (time.process_time() - began) / SEEDS
    if labels.min() == labels.max():
        return f"{seconds:.3f} s"
    return f"{np.mean([adjusted_rand_score(labels, run) for run in runs]):.2f}, {seconds:.3f} s"


def main() -> None:
    for method in METHODS.values():  # compile before timing
        method(np.random.default_rng(0).random((40, 30)), 2, 0)
    print("| Data | Series × steps | k |", " | ".join(METHODS), "|")
    print("| --- " * (3 + len(METHODS)) + "|")
    for path in sorted((DATA / "shapes").glob("*.csv")):
        table = np.array(read_rows(path), float)
        labels, series = table[:, 0], np.ascontiguousarray(table[:, 1:])
        k = len(set(labels)) if len(set(labels)) > 1 else UNLABELLED_K
        cells = " | ".join(cell(method, series, labels, k) for method in METHODS.values())
        name = path.stem.partition("_")[2]
        print(f"| {name} | {len(series):,} × {series.shape[1]} | {k} | {cells} |", flush=True)


if __name__ == "__main__":
    main()
