"""Intensities through HTTP with one fitting process, beside GPy's Poisson Laplace fit on 73 bins.

The users are real ones with more than ten events in a year, repeated as often as needed. Give other
numbers of users as arguments.
"""

import sys
import time
import warnings
from itertools import cycle, islice
from typing import Any

import GPy
import numpy as np
import orjson

from benchmarks.intensity_users import SITES, days_before_end, in_window
from benchmarks.measuring import cpu_seconds, embedded, peak_bytes, print_table
from core.arrays import Floats
from core.intensity import Grid, fit
from tests.harness.client import Api
from tests.harness.deployment import Process

DAYS, BINS = 365, 73
START = np.datetime64("2015-01-01T00:00:00")
PEER_USERS = 40


def time_gpy(users: list[Floats]) -> float:
    """CPU seconds a user, to fit hyperparameters and the rate."""
    x = np.linspace(0, DAYS, BINS)[:, None]
    began = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        for events in users:
            model = GPy.core.GP(
                x,
                np.histogram(events, BINS, (0, DAYS))[0][:, None].astype(float),
                GPy.kern.RBF(1, lengthscale=30),
                GPy.likelihoods.Poisson(),
                inference_method=GPy.inference.latent_function_inference.Laplace(),
            )
            model.optimize(max_iters=20)
            model.predict_noiseless(x)
    return (time.process_time() - began) / len(users)


def time_fit(users: list[Floats]) -> float:
    grid = Grid.even(DAYS)
    fit(users[0], grid)  # compile before timing
    began = time.process_time()
    for events in users:
        fit(events, grid)
    return (time.process_time() - began) / len(users)


def request(users: list[Floats], count: int) -> bytes:
    times = (START + (days * 86_400).astype(np.int64) for days in users)
    texts = [np.datetime_as_string(each, timezone="UTC").tolist() for each in times]
    entries = [{"user": n, "timestamps": t} for n, t in enumerate(islice(cycle(texts), count))]
    return orjson.dumps({"users": entries, "start": "2015-01-01", "end": "2016-01-01"})


def busy_users() -> list[Floats]:
    users = [user for site in SITES for user in in_window(days_before_end(site), DAYS, DAYS, 11)]
    return [users[index] for index in np.random.default_rng(0).permutation(len(users))]


def time_job(service: Process, api: Api, path: str, body: Any) -> tuple[str, float, float, int]:
    """Its id, wall and CPU seconds, and the highest peak of memory among the processes."""
    began, cpu_before = time.perf_counter(), cpu_seconds(service.family())
    job, peak = api.submit(path, body), 0
    while not job["finished_at"]:
        job = api.json(f"/v1/jobs/{job['id']}", wait=0.5)
        peak = max(peak, *map(peak_bytes, service.family()))
    assert job["status"] == "succeeded", job["error"]
    return job["id"], time.perf_counter() - began, cpu_seconds(service.family()) - cpu_before, peak


def time_service(users: list[Floats], count: int, peer: float) -> list[str]:
    with embedded() as deployment:
        service, api = deployment.serve(workers=1), deployment.api
        api.run("intensities", request(users, 10))
        job_id, wall, cpu, peak = time_job(service, api, "intensities", request(users, count))

        began, read = time.perf_counter(), min(count, 5_000)
        for offset in range(0, read, 1_000):
            api.get(f"/v1/intensities/{job_id}?limit=1000&offset={offset}").raise_for_status()
        reading = (time.perf_counter() - began) / read
        ((stored,),) = deployment.sql("SELECT avg(length(state)) FROM results")
    return [
        f"{count:,}",
        f"{wall:.1f}",
        f"{cpu / count * 1e3:.2f}",
        f"{peer * count / cpu:.0f}×",
        f"{reading * 1e3:.2f}",
        f"{peak / 1e6:,.0f}",
        f"{stored:,.0f}",
    ]


def main(counts: list[int]) -> None:
    users = busy_users()
    peer, alone = time_gpy(users[:PEER_USERS]), time_fit(users)
    print(f"{len(users):,} users with {np.mean([len(user) for user in users]):.0f} events each")
    print(
        f"GPy {peer * 1e3:.0f} ms a user; the fit alone {alone * 1e3:.2f} ms, {peer / alone:.0f}×\n"
    )
    header = ["Users", "Seconds", "CPU ms a user", "GPy's time over ours"]
    header += ["Reading back, ms a user", "Peak MB", "Bytes a fit"]
    print_table(header, (time_service(users, count, peer) for count in counts))


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [2_900, 29_000])
