"""Clusterings through HTTP with one fitting process: from events, from stored rates, and `assign`.

The users are real ones with more than ten events in a year, repeated as often as needed. Give other
numbers of users as arguments.
"""

import sys
import time
from typing import Any

import orjson

from benchmarks.intensity_speed import DAYS, request
from benchmarks.intensity_users import SITES, days_before_end, in_window
from benchmarks.measuring import cpu_seconds, embedded, peak_bytes
from core.arrays import Floats

K = 16


def time_jobs(users: list[Floats], count: int) -> None:
    with embedded() as deployment:
        service, api = deployment.serve(workers=1), deployment.api
        api.run("clusterings", request(users, 10))

        def run(label: str, path: str, body: bytes | dict[str, Any]) -> str:
            began, cpu_before = time.perf_counter(), cpu_seconds(service.family())
            job, peak = api.submit(path, body), 0
            while not job["finished_at"]:
                job = api.json(f"/v1/jobs/{job['id']}", wait=1)
                peak = max(peak, *map(peak_bytes, service.family()))
            wall, cpu = time.perf_counter() - began, cpu_seconds(service.family()) - cpu_before
            assert job["status"] == "succeeded", job["error"]
            print(
                f"| {count:,} | {label} | {wall:.1f} | {cpu:.1f} | {peak / 1e6:,.0f} |", flush=True
            )
            return job["id"]

        events = orjson.loads(request(users, count))
        parent = run("Clustering from events", "clusterings", orjson.dumps(events | {"k": K}))
        rates = {"intensities": run("Intensities alone", "intensities", orjson.dumps(events))}
        run("Clustering from those", "clusterings", rates | {"k": K})
        run("Assigning those", f"clusterings/{parent}/assign", rates)


def main(counts: list[int]) -> None:
    users = [user for site in SITES for user in in_window(days_before_end(site), DAYS, DAYS, 11)]
    print("| Users | Job | Seconds | CPU seconds | Peak MB so far |")
    print("| ---: | --- | ---: | ---: | ---: |")
    for count in counts:
        time_jobs(users, count)


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [2_900, 29_000])
