"""What more workers give, what a part costs Postgres and Redis, and how a small job fares."""

import os
import time
from functools import partial

import numpy as np
import psutil

from benchmarks.forecast_speed import DAILY, HOLIDAYS, body, run, windows
from benchmarks.measuring import cpu_seconds, on_postgres, print_table, wall_seconds
from tests.harness import Api, Deployment, wait_until
from tests.harness.servers import Server


def server_seconds(server: Server) -> float:
    root = psutil.Process(server.process.pid)
    return cpu_seconds([root, *root.children()])


def add_worker(deployment: Deployment, count: int) -> None:
    """Each has a data directory of its own, so that they share only Postgres and Redis."""
    deployment.start("worker", "--workers", 1, "--data-dir", deployment.folder / f"worker-{count}")
    wait_until(lambda: len(deployment.sql("SELECT id FROM workers")) == count, "the worker")


def to_completion(api: Api, request: bytes) -> None:
    job = api.submit("forecasts", request)
    while not job["finished_at"]:
        job = api.json(f"/v1/jobs/{job['id']}", wait=60)
    assert job["status"] == "succeeded"


def main() -> None:
    series = windows(DAILY, 730)
    with on_postgres() as (deployment, postgres, redis):
        deployment.command("migrate")
        deployment.start_api()
        api, request, times = deployment.api, body(series, 2_000, HOLIDAYS), []
        for workers in (1, 2):
            add_worker(deployment, workers)
            run(api, body(series, 100, HOLIDAYS))
            times.append(
                np.median([wall_seconds(partial(to_completion, api, request)) for _ in "123"])
            )
        rows = ((n, f"{took:.1f}", f"{times[0] / took:.2f}×") for n, took in enumerate(times, 1))
        print_table(["Workers", "Seconds for 2,000 series", "Speed"], rows)

        # The servers' whole cost of a job, its upload included, spread over its parts.
        before, large = (
            [server_seconds(s) for s in (postgres, redis)],
            body(series, 10_000, HOLIDAYS),
        )
        job, began = api.submit("forecasts", large), time.perf_counter()
        wait_until(lambda: api.json(f"/v1/jobs/{job['id']}", wait=0.2)["stage"] == "fit", "reading")
        ((size,),) = deployment.sql("SELECT max(stop - start) FROM parts")
        api.json(f"/v1/jobs/{job['id']}", wait=60)
        parts, work = 10_000 / size, 2 * (time.perf_counter() - began)
        costs = [server_seconds(s) - was for s, was in zip((postgres, redis), before, strict=True)]
        print_table(
            ["Server", f"CPU ms a part of {size} series", "Fitting processes that one core feeds"],
            (
                (name, f"{1e3 * cost / parts:.1f}", f"{work / cost:.0f}")
                for name, cost in zip(("Postgres", "Redis"), costs, strict=True)
            ),
        )

        job, waits = api.submit("forecasts", large), []
        while not api.json(f"/v1/jobs/{job['id']}")["finished_at"]:
            waits.append(wall_seconds(partial(run, api, body(series, 1, HOLIDAYS))))
            time.sleep(0.3)
        print(
            f"One series behind 10,000, {len(waits)} times, on {os.cpu_count()} cores: "
            f"median {np.median(waits):.2f} s, longest {max(waits):.2f} s."
        )


if __name__ == "__main__":
    main()
