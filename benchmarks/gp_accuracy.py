"""The GP models' accuracy: ten-fold NLPD on two curves, and the thesis's Tables 3.1 and 3.2."""

from collections.abc import Iterator

import numpy as np

from benchmarks.data import DATA, read_rows, read_series
from benchmarks.measuring import print_table
from core import gp
from core.arrays import Floats

SINGLE_MODELS = gp.MODELS["auto"]
FOLDS, SHUFFLES = 10, 3
HORIZON, WEEK = 21, 5.0  # business days
THESIS_YEAR, YEARS = 2014, range(2013, 2018)


def nlpd(y: Floats, mean: Floats, variance: Floats) -> Floats:
    return 0.5 * (np.log(2 * np.pi * variance) + (y - mean) ** 2 / variance)


def read_curve(name: str) -> tuple[Floats, Floats]:
    x, y = np.array(read_rows(DATA / "series" / f"{name}.csv"), float).T
    order = np.argsort(x, kind="stable")
    return x[order], y[order]


def cross_validate(x: Floats, y: Floats, model: str, seed: int) -> float:
    folds = np.random.default_rng(seed).permutation(len(x)) % FOLDS
    losses = np.empty(len(x))
    for fold in range(FOLDS):
        held = folds == fold
        fit = gp.fit(x[~held], y[~held], model, gp.Options())
        losses[held] = nlpd(y[held], *fit.predict(x[held]))
    return float(losses.mean())


def curve_row(model: str) -> Iterator[str]:
    yield f"`{model}`"
    for name in ("mcycle", "snelson"):
        scores = [cross_validate(*read_curve(name), model, seed) for seed in range(SHUFFLES)]
        yield f"{np.mean(scores):.2f} ({min(scores):.2f} to {max(scores):.2f})"
    _, variance = gp.fit(*read_curve("mcycle"), model, gp.Options()).predict(np.array([8.0, 32.0]))
    yield from (f"{value**0.5:.1f}" for value in variance)


def windows() -> Iterator[tuple[str, int, Floats, Floats]]:
    """The business days of February to August of each year, and the 21 that follow."""
    series = read_series("so_r_tag_daily") | read_series("so_fp_languages_daily")
    for name, (times, y) in series.items():
        days = times.astype("datetime64[D]")
        for year in YEARS:
            kept = np.is_busday(days) & (days >= np.datetime64(f"{year}-02-01"))
            past = kept & (days < np.datetime64(f"{year}-09-01"))
            future = y[kept & ~past][:HORIZON]
            if len(future) == HORIZON:
                yield name, year, y[past], future


def score(past: Floats, future: Floats, model: str) -> tuple[float, float, float]:
    """MSE and NLPD on the future, and the log marginal likelihood of the past."""
    x = np.arange(len(past) + len(future), dtype=float)
    fit = gp.fit(x[: len(past)], past, model, gp.Options(pseudo_inputs=30, seasons=(WEEK,)))
    mean, variance = fit.predict(x[len(past) :])
    error, density = np.mean((future - mean) ** 2), nlpd(future, mean, variance).mean()
    return float(error), float(density), fit.estimate.log_marginal_likelihood


def main() -> None:
    header = ["Model", "mcycle NLPD", "snelson NLPD", "Deviation at 8 ms", "At 32 ms"]
    print_table(header, map(curve_row, gp.MODELS))

    scores = {  # (model, measure) for each window
        (name, year): np.array([score(past, future, model) for model in SINGLE_MODELS])
        for name, year, past, future in windows()
    }
    labels = [f"`{model}`" for model in SINGLE_MODELS]
    for i, (measure, digits) in enumerate(
        [("MSE", 1), ("NLPD", 2), ("Log marginal likelihood", 1)]
    ):
        rows = (
            [name, *(f"{value:.{digits}f}" for value in table[:, i])]
            for (name, year), table in scores.items()
            if year == THESIS_YEAR
        )
        print_table([measure, *labels], rows)

    tables = np.array(list(scores.values()))
    ratios, gaps = tables[:, :, 0] / tables[:, :1, 0], (tables - tables[:, :1]).mean(axis=0)
    print_table(
        [f"Beside `gp`, over {len(tables)} windows", *labels],
        [
            ["MSE ratio, geometric mean", *(f"{v:.3f}" for v in np.exp(np.log(ratios).mean(0)))],
            ["Windows with a lower MSE", *map(str, (ratios < 1).sum(axis=0))],
            ["NLPD difference", *(f"{v:+.3f}" for v in gaps[:, 1])],
            ["Log marginal likelihood difference", *(f"{v:+.1f}" for v in gaps[:, 2])],
        ],
    )


if __name__ == "__main__":
    main()
