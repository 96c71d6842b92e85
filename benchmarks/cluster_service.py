"""Clusterings through HTTP with one fitting process: from events, from stored rates, and `assign`.

The users are real ones with more than ten events in a year, repeated as often as needed. Give other
numbers of users as arguments.
"""

import sys
from collections.abc import Iterator

import orjson

from benchmarks.intensity_speed import busy_users, request, time_job
from benchmarks.measuring import embedded, print_table
from core.arrays import Floats

K = 16


def time_jobs(users: list[Floats], count: int) -> Iterator[list[str]]:
    with embedded() as deployment:
        service, api = deployment.serve(workers=1), deployment.api
        api.run("clusterings", request(users, 10))
        events = request(users, count)
        with_k = orjson.dumps(orjson.loads(events) | {"k": K})
        direct = time_job(service, api, "clusterings", with_k)
        fitted = time_job(service, api, "intensities", events)
        rates = {"intensities": fitted[0]}
        jobs = {
            "Clustering from events": direct,
            "Intensities alone": fitted,
            "Clustering from those": time_job(service, api, "clusterings", rates | {"k": K}),
            "Assigning those": time_job(service, api, f"clusterings/{direct[0]}/assign", rates),
        }
    for label, (_, wall, cpu, peak) in jobs.items():
        yield [f"{count:,}", label, f"{wall:.1f}", f"{cpu:.1f}", f"{peak / 1e6:,.0f}"]


def main(counts: list[int]) -> None:
    users, header = busy_users(), ["Users", "Job", "Seconds", "CPU seconds", "Peak MB so far"]
    print_table(header, (row for count in counts for row in time_jobs(users, count)))


if __name__ == "__main__":
    main([int(count) for count in sys.argv[1:]] or [2_900, 29_000])
