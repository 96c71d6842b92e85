"""Each kind of job through JSON, a file and the terminal, and the service's start."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import orjson

from benchmarks.measuring import embedded, print_table, wall_seconds
from tests.harness import Deployment
from tests.harness.series import batch

Sample = tuple[dict[str, Any], str]  # the same data as a JSON request and as CSV


def series(count: int) -> Sample:
    made = batch(count, days=400)
    rows = (
        f"{s['unique_id']},{ds},{y}" for s in made for ds, y in zip(s["ds"], s["y"], strict=True)
    )
    return {"series": made}, "\n".join(["tag,date,questions", *rows])


def users(count: int) -> Sample:
    rng, start = np.random.default_rng(0), np.datetime64("2023-01-01T00:00:00")
    days = (rng.normal(rng.uniform(60, 300), 15, 30).clip(0, 364) for _ in range(count))
    times = ((start + (86_400 * each).astype(int)).astype(str).tolist() for each in days)
    made = [{"user": f"u{number}", "timestamps": each} for number, each in enumerate(times)]
    rows = (f"{user['user']},{time}" for user in made for time in user["timestamps"])
    return {"users": made}, "\n".join(["user,timestamp", *rows])


def rows(deployment: Deployment) -> Iterator[list[str]]:
    api, file = deployment.api, deployment.folder / "input.csv"

    def command(*arguments: object) -> None:
        deployment.command(*arguments).check_returncode()

    for kind, verb, make, counts in (
        ("forecasts", "forecast", series, (3, 1_000)),
        ("backtests", "backtest", series, (3, 300)),
        ("intensities", "intensity", users, (30, 5_000)),
        ("clusterings", "cluster", users, (30, 5_000)),
    ):
        for _ in range(4):  # so that every fitting process has loaded what it needs
            api.run(kind, make(counts[0])[1])
        for count in counts:
            request, text = make(count)
            file.write_text(text)
            ways = [
                partial(api.run, kind, orjson.dumps(request)),
                partial(api.run, kind, text),
                partial(command, verb, file, "--url", deployment.url),
                partial(command, verb, file),
            ]
            yield [kind, f"{count:,}", *(f"{wall_seconds(way):.2f}" for way in ways)]


def first_answer(deployment: Deployment) -> None:
    deployment.serve()
    deployment.api.run("forecasts", series(3)[1])


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        for label in ("With nothing compiled", "At later starts"):
            with embedded() as deployment:
                seconds = wall_seconds(partial(first_answer, deployment))
            print(f"{label}, the first forecast comes {seconds:.1f} s after `tagtide serve`.")
        with embedded() as deployment:
            deployment.serve()
            ways = ["JSON", "A file", "Terminal, with `--url`", "Terminal alone"]
            print_table(["Kind", "Series or users", *ways], rows(deployment))


if __name__ == "__main__":
    main()
