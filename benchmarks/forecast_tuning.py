"""Search for better values of `core.forecast.tuning`, on development windows only.

python -m benchmarks.forecast_tuning DAILY [--pairs 5000]

Each step forecasts one window twice, with every constant moved at random in opposite directions,
and leans towards the better: simultaneous perturbation, averaged over the second half of the run.
"""

import argparse

import numpy as np

from benchmarks.forecast_accuracy import by_panel, forecast, loss, seasonal_naive
from benchmarks.forecast_outside import outside
from benchmarks.forecast_windows import development
from core.arrays import Floats
from core.forecast.moments import Cadence
from core.forecast.tuning import TUNINGS, Tuning

# How far a trial moves a constant, in its logarithm, by the end of its name.
MOVES = {"variance": 0.7, "evidence": 0.7, "memory": 0.7, "threshold": 0.12, "width": 0.05, "": 0.4}
# Following a lasting jump within days is a requirement, so the odds of a shock are not searched.
SEARCHED = [
    name
    for name, value in Tuning()._asdict().items()
    if isinstance(value, float) and not name.endswith("_odds")
]
RATE, PULL_BACK, LARGEST_GAIN = 0.1, 0.0006, 0.7
SERIES_FOR_FULL_WEIGHT = 3


def moved(tuning: Tuning, position: Floats) -> Tuning:
    changes = {}
    for name, distance in zip(SEARCHED, position, strict=True):
        move = next(move for ending, move in MOVES.items() if name.endswith(ending))
        changes[name] = float(getattr(tuning, name) * np.exp(move * distance))
    return tuning._replace(**changes)


def search(cadence: Cadence, pairs: int, seed: int) -> Tuning:
    windows = development(500, seed=1) + outside(500, seed=1)
    panels = list(by_panel([w for w in windows if Cadence.of(w.series.axis) is cadence]).values())
    start, rng = TUNINGS[cadence], np.random.default_rng(seed)
    naive = [np.mean([loss(w, seasonal_naive(w)) for w in panel]) for panel in panels]
    weights = np.minimum(
        [len({w.unique_id for w in panel}) for panel in panels], SERIES_FOR_FULL_WEIGHT
    )
    path = [np.zeros(len(SEARCHED))]
    for index in rng.choice(len(panels), pairs, p=weights / weights.sum()):
        window = panels[index][rng.integers(len(panels[index]))]
        direction, losses = rng.choice([-1.0, 1.0], len(SEARCHED)), []
        for position in (path[-1] + direction, path[-1] - direction):
            TUNINGS[cadence] = moved(start, position)
            losses.append(loss(window, forecast(window)) / naive[index])
        gain = np.clip(losses[1] - losses[0], -LARGEST_GAIN, LARGEST_GAIN)
        path.append(path[-1] + RATE * (gain * direction - PULL_BACK * path[-1]))
    TUNINGS[cadence] = start
    return moved(start, np.mean(path[pairs // 2 :], axis=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cadence", choices=["SUBDAILY", "DAILY", "WEEKLY", "MONTHLY"])
    parser.add_argument("--pairs", type=int, default=5000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cadence = Cadence[options.cadence]
    found = search(cadence, options.pairs, options.seed)
    print("| Constant | Now | Found |\n| --- | ---: | ---: |")
    for name in SEARCHED:
        print(f"| {name} | {getattr(TUNINGS[cadence], name):.3g} | {getattr(found, name):.3g} |")


if __name__ == "__main__":
    main()
