"""The thesis's chapter 4, on Ask Ubuntu's answerers of 2014.

With a folder as its argument, it also draws the centroids there.
"""

import sys
import time
from math import ceil, sqrt
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.cluster_planted import k_means, rates
from benchmarks.intensity_users import days_before_end, in_window
from benchmarks.measuring import print_table
from core.arrays import Floats
from core.cluster import Measure, Profile, cluster, profiles

DAYS = 365


def row(series: Floats, size: int | None, folder: Path | None) -> list[str]:
    began = time.process_time()
    clustering = cluster(series, Measure.candidates(DAYS), size)
    seconds = time.process_time() - began
    found = profiles(clustering.segmentation, clustering.placement, series)
    if folder:
        draw(found, folder / f"centroids-{size or 'auto'}.png")
    k = len(found)
    return [
        str(size or f"auto: {k}"),
        f"{clustering.silhouettes[k]:.2f}",
        f"{found[0].share:.1%}",
        f"{found[-1].share:.1%}",
        str(sum(len(profile.spells) == 1 and not profile.steady for profile in found)),
        f"{np.bincount(k_means(series, k)).max() / len(series):.0%}",
        f"{seconds:.2f} s",
    ]


def draw(found: list[Profile], path: Path) -> None:
    columns = ceil(sqrt(len(found)))
    figure = Figure((16, 10), layout="constrained")
    for place, profile in enumerate(found, start=1):
        axes = figure.add_subplot(ceil(len(found) / columns), columns, place, xticks=[], yticks=[])
        axes.fill_between(np.arange(DAYS), profile.centroid)
        axes.set_title(f"{profile.share:.1%}, {profile.active_steps} days", fontsize=9)
    figure.savefig(path)


def main(folder: Path | None) -> None:
    a_year_earlier = [days + DAYS for days in days_before_end("Ask Ubuntu")]
    series = rates(in_window(a_year_earlier, DAYS, DAYS, least=5), DAYS)
    cluster(series[:50], Measure.candidates(DAYS), 2)  # compile before timing
    print(f"{len(series):,} users\n")
    header = ["k", "Silhouette", "Largest", "Smallest", "With one spell", "Largest of k-means"]
    print_table([*header, "Time"], (row(series, size, folder) for size in (None, 16, 150)))


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else None)
