"""Each user's next 28 days, foretold from the year before, beside that user's past average."""

import numpy as np
from scipy.special import xlogy

from benchmarks.intensity_users import SITES, days_before_end, in_window
from benchmarks.measuring import print_table
from core.arrays import Floats
from core.intensity import Grid, Outlook, fit

DAYS, HORIZON = 365, 28
ORIGINS = (28, 118, 208)  # days before the site's end date
MOST_USERS = 3_000  # at each origin


def cases(site: str, least: int, rng: np.random.Generator) -> list[tuple[Floats, int]]:
    """Each user's past year, and how many events followed it."""
    found = []
    log = [each for each in days_before_end(site) if len(each) >= least]
    for origin in ORIGINS:
        here = [
            (past, int(((days >= 0) & (days < HORIZON)).sum()))
            for days in (each + origin for each in log)
            for past in in_window([days], DAYS, DAYS, least)
        ]
        found += [here[index] for index in rng.permutation(len(here))[:MOST_USERS]]
    return found


def losses(actual: Floats, mean: Floats, chance_of_none: Floats) -> Floats:
    """Poisson deviance, squared error, and the Brier score of the chance of none."""
    deviance = 2 * (xlogy(actual, actual / mean) - actual + mean)
    return np.mean([deviance, (actual - mean) ** 2, (chance_of_none - (actual == 0)) ** 2], axis=1)


def row(site: str, least: int) -> list[str]:
    grid, found = Grid.even(DAYS), cases(site, least, np.random.default_rng(0))
    actual = np.array([count for _, count in found], float)
    outlooks = [Outlook.of(fit(past, grid), grid, HORIZON) for past, _ in found]
    mean, none = np.array([(each.mean, each.chance_of_none) for each in outlooks]).T
    average = np.array([len(past) for past, _ in found]) * HORIZON / DAYS
    ratios = losses(actual, mean, none) / losses(actual, average, np.exp(-average))
    lo, hi = np.array([each.interval(95) for each in outlooks]).T
    return [
        site,
        f"{least}+",
        f"{len(found):,}",
        *(f"{ratio:.2f}" for ratio in ratios),
        f"{np.mean((lo <= actual) & (actual <= hi)):.1%}",
        f"{none.mean():.0%} / {np.mean(actual == 0):.0%}",
        f"{mean.sum() / actual.sum():.2f} / {average.sum() / actual.sum():.2f}",
    ]


if __name__ == "__main__":
    header = ["Site", "Past events", "Cases", "Deviance", "Squared error", "Brier"]
    header += ["95% interval holds", "None: foretold / seen", "Total: outlook / average"]
    print_table(header, (row(site, least) for site in SITES for least in (1, 11)))
