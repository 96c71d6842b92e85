"""The sparse GP's speed beside GPy's FITC with the same kernel, and its memory on a long series."""

import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np

from core import gp
from core.arrays import Floats
from core.gp.learning import Search
from core.gp.parameters import Layout
from core.gp.priors import model_parameters

WEEK = 5.0  # business days
PEER_EVALUATIONS = 100


def simulate(points: int, seed: int = 0) -> tuple[Floats, Floats]:
    """Daily counts on business days, with a trend, a drift and a weekly pattern."""
    rng = np.random.default_rng(seed)
    x = np.arange(points, dtype=float)
    drift = np.convolve(rng.normal(0, 3, points), 0.9 ** np.arange(50))[:points]
    week = rng.normal(0, 12, int(WEEK))[np.arange(points) % int(WEEK)]
    return x, rng.poisson(200 + 40 * x / points + drift + week).astype(float)


def build_peer(x: Floats, y: Floats, pseudo_inputs: int) -> Any:
    """GPy's FITC with the four-part kernel, on standardised y."""
    import GPy  # here, so that the memory measurement does not load it

    span = x[-1] - x[0]
    kernel = (
        GPy.kern.RatQuad(1, 0.4, 0.4 * span)
        + GPy.kern.OU(1, 0.2, 0.1 * span)
        + GPy.kern.RBF(1, 0.3, 2 * span) * GPy.kern.StdPeriodic(1, period=WEEK)
        + GPy.kern.RatQuad(1, 0.05, 1.5)
    )
    return GPy.core.SparseGP(
        x[:, None],
        ((y - y.mean()) / y.std())[:, None],
        np.linspace(x[0], x[-1], pseudo_inputs)[:, None],
        kernel,
        GPy.likelihoods.Gaussian(variance=0.3),
        inference_method=GPy.inference.latent_function_inference.FITC(),
    )


def fit_peer(x: Floats, y: Floats, pseudo_inputs: int = 30) -> Any:
    """GPy's whole fit, stopped after a hundred evaluations."""
    peer = build_peer(x, y, pseudo_inputs)
    peer.optimize("lbfgsb", max_iters=PEER_EVALUATIONS)
    return peer


def fit_own(x: Floats, y: Floats, pseudo_inputs: int | None) -> gp.Fit:
    return gp.fit(x, y, "spgp-sin-hs", gp.Options(pseudo_inputs=pseudo_inputs, seasons=(WEEK,)))


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The median CPU time, after one run that compiles and warms the caches."""
    work()
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return float(np.median(times))


def evaluation_seconds(points: int, pseudo_inputs: int) -> tuple[float, float]:
    """Each objective as its optimiser calls it. Setting GPy's parameters clears its caches."""
    x, y = simulate(points)
    fit, peer = fit_own(x, y, pseudo_inputs), build_peer(x, y, pseudo_inputs)
    z = fit.estimate.values[-pseudo_inputs:]
    layout = Layout(model_parameters(fit.design, fit.model, z, {}))
    search = Search(fit.design, fit.data, fit.model, layout, pseudo_inputs, budget=1)
    own = partial(search.evaluate, layout.coordinates(fit.estimate.values))
    objective = partial(peer._objective_grads, peer.optimizer_array.copy())
    return seconds(own, 200), seconds(objective, 30)


def fit_seconds(points: int, pseudo_inputs: int, count: int) -> tuple[float, float]:
    series = [simulate(points, seed) for seed in range(count)]
    own = seconds(
        lambda: [fit_own(x, y, pseudo_inputs).predict(x[-21:] + 21) for x, y in series], 3
    )
    start = time.process_time()
    for x, y in series:
        fit_peer(x, y, pseudo_inputs).predict(x[-21:, None] + 21)
    return own / count, (time.process_time() - start) / count


def long_fit(points: int) -> tuple[float, float]:
    """CPU seconds and the process's peak megabytes, for a fit and a prediction at every point."""
    fit_own(*simulate(150), None)
    x, y = simulate(points)
    start = time.process_time()
    fit_own(x, y, None).predict(x)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    print("| Points | Fit and predict (s) | Peak memory (MB) |\n| --- | --- | --- |")
    for points in (5_000, 50_000):
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            elapsed, megabytes = pool.submit(long_fit, points).result()
        print(f"| {points:,} | {elapsed:.2f} | {megabytes:.0f} |")

    print("\n| Work | N | M | tagtide (ms) | GPy (ms) | Ratio |\n|" + " --- |" * 6)
    for points, pseudo_inputs, count in ((150, 30, 10), (1_500, 100, 2)):
        for work, (own, peer) in {
            "Likelihood and gradient": evaluation_seconds(points, pseudo_inputs),
            "Fit and predict": fit_seconds(points, pseudo_inputs, count),
        }.items():
            print(
                f"| {work} | {points:,} | {pseudo_inputs} | {own * 1e3:.2f} | {peer * 1e3:.1f} "
                f"| {peer / own:.1f}× |"
            )


if __name__ == "__main__":
    main()
