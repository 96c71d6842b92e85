"""Intensities through HTTP with one fitting process, beside GPy's Poisson Laplace fit on 73 bins.

The users are real ones with more than ten events in a year, repeated as often as needed. Give other
numbers of users as arguments.
"""

import sys
import tempfile
import time
import warnings
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import GPy
import numpy as np
import orjson
import psutil

from benchmarks.intensity_users import SITES, days_before_end, in_window
from core.arrays import Floats
from core.intensity import Grid, fit
from tests.harness import Deployment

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


def time_service(users: list[Floats], count: int) -> dict[str, float]:
    """Seconds and bytes a user, and the highest peak of memory among the service's processes."""
    with tempfile.TemporaryDirectory() as folder, Deployment(folder) as deployment:
        service, api = deployment.serve(workers=1), deployment.api
        api.run("intensities", request(users, 10))
        body = request(users, count)
        began, cpu_before = time.perf_counter(), cpu_seconds(service.family())
        job = api.submit("intensities", body)
        peak = 0
        while not job["finished_at"]:
            job = api.json(f"/v1/jobs/{job['id']}", wait=1)
            peak = max(peak, *map(peak_bytes, service.family()))
        wall, cpu = time.perf_counter() - began, cpu_seconds(service.family()) - cpu_before
        assert job["status"] == "succeeded", job["error"]

        began, read = time.perf_counter(), min(count, 5_000)
        for offset in range(0, read, 1_000):
            api.get(f"/v1/intensities/{job['id']}?limit=1000&offset={offset}").raise_for_status()
        reading = (time.perf_counter() - began) / read
        ((stored,),) = deployment.sql("SELECT avg(length(state)) FROM results")
    return {"wall": wall / count, "cpu": cpu / count, "read": reading, "peak": peak, "fit": stored}


def cpu_seconds(processes: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def peak_bytes(process: psutil.Process) -> int:
    with suppress(OSError, IndexError):  # it has just ended
        status = Path(f"/proc/{process.pid}/status").read_text()
        return 1024 * int(status.split("VmHWM:")[1].split()[0])
    return 0


def main(counts: list[int]) -> None:
    users = [user for site in SITES for user in in_window(days_before_end(site), DAYS, DAYS, 11)]
    users = [users[index] for index in np.random.default_rng(0).permutation(len(users))]
    peer, alone = time_gpy(users[:PEER_USERS]), time_fit(users)
    print(f"{len(users):,} users with {np.mean([len(user) for user in users]):.0f} events each")
    print(
        f"GPy {peer * 1e3:.0f} ms a user; the fit alone {alone * 1e3:.2f} ms, {peer / alone:.0f}×\n"
    )
    print(
        "| Users | Seconds | ms a user | CPU ms a user | GPy's CPU time over ours "
        "| Reading back, ms a user | Peak MB | Bytes a fit |\n|" + " ---: |" * 8
    )
    for count in counts:
        took = time_service(users, count)
        print(
            f"| {count:,} | {took['wall'] * count:.1f} | {took['wall'] * 1e3:.2f} "
            f"| {took['cpu'] * 1e3:.2f} | {peer / took['cpu']:.0f}× | {took['read'] * 1e3:.2f} "
            f"| {took['peak'] / 1e6:.0f} | {took['fit']:,.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [2_900, 29_000])
