"""The forecaster's quantile loss beside its peers', on held-out or development windows.

python -m benchmarks.forecast_accuracy [suite | development | outside] [--model MODEL] [--chronos]
"""

import argparse
import csv
from collections import defaultdict

import numpy as np
from scipy.special import ndtri

from benchmarks.data import DATA
from benchmarks.forecast_outside import outside
from benchmarks.forecast_windows import Window, development, suite
from core.arrays import Floats
from core.forecast import Settings, fit

QUANTILES = np.array([0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975])
WINDOWS = {"suite": suite, "development": development, "outside": outside}


def forecast(window: Window, model: str = "auto") -> Floats:
    """(quantiles, horizon)."""
    forecaster = fit(window.series, Settings(model=model, country=window.country))
    return forecaster.predict(window.series.future(len(window.actual))[0]).quantiles(QUANTILES)


def seasonal_naive(window: Window) -> Floats:
    y, season, lead = window.y, window.season, np.arange(len(window.actual))
    sd = np.sqrt(np.mean((y[season:] - y[:-season]) ** 2) * (lead // season + 1))
    return np.maximum(y[-season:][lead % season] + ndtri(QUANTILES)[:, None] * sd, 0)


def loss(window: Window, quantiles: Floats) -> float:
    """Twice the mean pinball loss, over the history's mean absolute seasonal change."""
    error, levels = window.actual - quantiles, QUANTILES[:, None]
    scale = np.abs(window.y[window.season :] - window.y[: -window.season]).mean()
    return float(2 * np.maximum(levels * error, (levels - 1) * error).mean() / scale)


def by_panel(windows: list[Window]) -> dict[str, list[Window]]:
    panels = defaultdict(list)
    for window in windows:
        panels[window.panel].append(window)
    return panels


def stored_peers() -> dict[str, dict[str, float]]:
    with (DATA / "suite" / "forecast_peers.csv").open() as file:
        rows = {row.pop("panel"): row for row in csv.DictReader(file)}
    return {panel: {peer: float(row[peer]) for peer in row} for panel, row in rows.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="auto")
    parser.add_argument("windows", nargs="?", choices=WINDOWS, default="suite")
    parser.add_argument("--chronos", action="store_true", help="run Chronos-2 beside it")
    options = parser.parse_args()
    peers = stored_peers() if options.windows == "suite" else {}
    ratios, inside = {}, {}
    for panel, windows in by_panel(WINDOWS[options.windows]()).items():
        made = [(window, forecast(window, options.model)) for window in windows]
        inside[panel] = [np.mean((q[0] <= w.actual) & (w.actual <= q[-1])) for w, q in made]
        losses = {
            options.model: np.mean([loss(*each) for each in made]),
            "seasonal-naive": np.mean([loss(window, seasonal_naive(window)) for window in windows]),
            **peers.get(panel, {}),
        }
        if options.chronos:
            from benchmarks import chronos_peer  # it needs PyTorch

            theirs = [loss(window, chronos_peer.forecast(window, QUANTILES)) for window in windows]
            losses["Chronos-2, run here"] = np.mean(theirs)
        naive = losses.pop("seasonal-naive")
        ratios[panel] = np.array(list(losses.values())) / naive
    ratios["All"] = np.exp(np.log(list(ratios.values())).mean(axis=0))
    inside["All"] = np.concatenate(list(inside.values()))

    print("| Panel | 95% holds |", " | ".join(losses), "|\n| --- |" + " ---: |" * (1 + len(losses)))
    for panel, row in ratios.items():
        cells = " | ".join(f"{ratio:.3f}" for ratio in row)
        print(f"| {panel} | {np.mean(inside[panel]):.1%} | {cells} |")


if __name__ == "__main__":
    main()
