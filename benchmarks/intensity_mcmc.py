"""The thesis's sampler beside the default fit: agreement, convergence and time."""

import time

import numpy as np

from benchmarks.data import read_events
from benchmarks.intensity_users import days_before_end, draw, in_window, simulated_rate
from benchmarks.measuring import print_table
from core.arrays import Floats
from core.intensity import Grid, fit

USERS = 12


def compare(events: Floats, grid: Grid) -> list[float]:
    began = time.process_time()
    sampled = fit(events, grid, "mcmc")
    seconds = time.process_time() - began
    default, smooth = (fit(events, grid, smooth=flag).rate(grid) for flag in (False, True))
    lo, hi = sampled.band(grid, 95)
    return [
        *(np.abs(rate - sampled.rate(grid)).sum() / len(events) for rate in (default, smooth)),
        np.mean((lo <= smooth) & (smooth <= hi)),
        sampled.details["diagnostics"]["converged"],
        len(sampled.details["inducing_points"]),
        seconds,
    ]


def summarise(users: list[Floats], grid: Grid) -> list[str]:
    *shares, converged, points, seconds = np.mean([compare(u, grid) for u in users], axis=0)
    tally = f"{round(converged * len(users))} of {len(users)}"
    return [*(f"{share:.0%}" for share in shares), tally, f"{points:.0f}", f"{seconds:.1f}"]


def main() -> None:
    rng, year = np.random.default_rng(0), Grid.even(365)
    (coal,) = read_events("coal").values()
    cases = {
        "Coal mining": (
            [(coal - np.datetime64("1851")) / np.timedelta64(31_556_952, "s")],
            Grid.even(112),
        )
    }
    for kind, count in ("steady", 100), ("smooth", 100), ("smooth", 10_000):
        rates = (simulated_rate(kind, count, rng)[0] for _ in range(USERS))
        cases[f"Simulated, {kind}, {count:,} events"] = [draw(rate, rng) for rate in rates], year
    real = in_window(days_before_end("Ask Ubuntu"), 365, 365, least=11)
    cases["Ask Ubuntu"] = [real[index] for index in rng.permutation(len(real))[:USERS]], year

    fit(np.zeros(1), year, "mcmc")  # compile before timing
    header = ["Data", "From the default", "From smooth", "Smooth inside the 95% band", "Converged"]
    header += ["Inducing points", "Seconds a user"]
    print_table(header, ([name, *summarise(*case)] for name, case in cases.items()))


if __name__ == "__main__":
    main()
