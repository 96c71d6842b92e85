"""Fitted rates beside a cross-validated kernel density estimate, on real and on known rates."""

import numpy as np
from scipy.special import ndtr
from scipy.stats import norm

from benchmarks.intensity_users import (
    KINDS,
    SITES,
    days_before_end,
    draw,
    in_window,
    simulated_rate,
)
from benchmarks.measuring import print_table
from core.arrays import Floats
from core.intensity import Grid, fit

WINDOWS = {
    "A year, daily": (365, 365),
    "A quarter, daily": (91, 91),
    "Two years, weekly": (728, 104),
    "Two years, daily": (730, 730),
    "A month, hourly": (30, 720),
}
MOST_USERS = 300
FLOOR = 0.03  # the share of the KDE's mass that is spread evenly, so that no event is impossible


def kde(events: Floats, steps: int) -> Floats:
    """(steps,) shares. Each kernel is cut at the window's ends; its width is cross-validated."""

    def density(at: Floats, width: float) -> Floats:
        inside = ndtr((steps - events) / width) - ndtr(-events / width)
        return norm.pdf(np.subtract.outer(at, events) / width) / (width * inside)

    def left_out_score(width: float) -> float:
        others = density(events, width)[~np.eye(len(events), dtype=bool)].reshape(len(events), -1)
        return np.log((1 - FLOOR) * others.mean(axis=1) + FLOOR / steps).sum()

    width = max(2.0 ** np.arange(int(np.log2(steps))), key=left_out_score)
    shares = density(np.arange(steps) + 0.5, width).mean(axis=1)
    return (1 - FLOOR) * shares / shares.sum() + FLOOR / steps


def gain(events: Floats, truth: Floats, grid: Grid) -> float:
    """Nats per event over the KDE, where `truth` (steps,) is held-out counts or the true rate."""
    shares = fit(events, grid).rate(grid) / len(events)
    return truth @ np.log(shares / kde(events, grid.steps)) / truth.sum()


def held_out_gain(users: list[Floats], grid: Grid, rng: np.random.Generator) -> float:
    gains = []
    for index in rng.permutation(len(users))[:MOST_USERS]:
        events = users[index]
        seen = rng.random(len(events)) < 0.5
        if 2 < seen.sum() < len(events):
            gains.append(gain(events[seen], grid.count(events[~seen]), grid))
    return float(np.mean(gains))


def real_users(window: str, logs: list[list[Floats]], rng: np.random.Generator) -> list[str]:
    days, steps = WINDOWS[window]
    users = (in_window(log, days, steps, least=11) for log in logs)
    return [window, *(f"{held_out_gain(each, Grid.even(steps), rng):+.2f}" for each in users)]


def known_rates(kind: str, count: int, rng: np.random.Generator) -> list[str]:
    grid, scores = Grid.even(365), []
    for _ in range(200):
        rate, trend = simulated_rate(kind, count, rng)
        events = draw(rate, rng)
        bands = [(fit(events, grid).band(grid, level), rate) for level in (80, 95)]
        bands.append((fit(events, grid, smooth=True).band(grid, 95), trend))
        held = (np.mean((lo <= truth) & (truth <= hi)) for (lo, hi), truth in bands)
        scores.append([gain(events, rate, grid), *held])
    nats, *shares = np.mean(scores, axis=0)
    return [kind, str(count), f"{nats:+.3f}", *(f"{share:.0%}" for share in shares)]


def main() -> None:
    logs, rng = [days_before_end(site) for site in SITES], np.random.default_rng(0)
    print_table(["Window", *SITES], (real_users(window, logs, rng) for window in WINDOWS))
    rng = np.random.default_rng(0)
    print_table(
        ["Rate", "Events", "Gain over the KDE", "80% band holds", "95% band holds", "With smooth"],
        (known_rates(kind, count, rng) for kind in KINDS for count in (20, 100, 500)),
    )


if __name__ == "__main__":
    main()
