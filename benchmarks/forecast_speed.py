"""Forecasts through HTTP on one core, beside Prophet and GPy called in-process.

A batch's time runs from the first byte sent to the last result read.
"""

import logging
import os
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from typing import Any

import numpy as np
import orjson
import pandas as pd
from prophet import Prophet

from benchmarks import gp_speed
from benchmarks.data import read_series
from benchmarks.measuring import embedded, peak_bytes, print_table, wall_seconds
from tests.harness import Api

Series = dict[str, Any]

DAILY = ("so_r_tag_daily", "so_fp_languages_daily", "chicago_l_ridership_daily")
HOLIDAYS = {"h": 28, "country": "US"}
BATCH, PEER_BATCH = 1_000, 30


def windows(names: tuple[str, ...], points: int, *, business: bool = False) -> list[Series]:
    """Stretches of real series, in a shuffled order."""
    found = []
    for ds, y in (each for name in names for each in read_series(name).values()):
        kept = np.is_busday(ds) if business else slice(None)
        days, counts = ds[kept].astype(str).tolist(), y[kept].tolist()
        starts = range(0, len(days) - points, 19)
        found += [{"ds": days[at : at + points], "y": counts[at : at + points]} for at in starts]
    return [found[index] for index in np.random.default_rng(0).permutation(len(found))]


def body(series: list[Series], count: int, options: dict[str, Any]) -> bytes:
    named = [each | {"unique_id": n} for n, each in enumerate(islice(cycle(series), count))]
    return orjson.dumps({"series": named, **options})


def run(api: Api, request: bytes, path: str = "forecasts") -> dict[str, Any]:
    job = api.run(path, request)
    assert all(result["status"] == "succeeded" for result in job["results"])
    return job


def prophet(series: Series) -> None:
    model = Prophet().add_country_holidays("US")
    model.fit(pd.DataFrame({"ds": pd.to_datetime(series["ds"]), "y": series["y"]}))
    model.predict(model.make_future_dataframe(28, include_history=False))


def gpy(series: Series) -> None:
    x = np.arange(len(series["y"]), dtype=float)
    gp_speed.fit_peer(x, np.array(series["y"])).predict(x[-21:, None] + 21)


def beside_peers(api: Api) -> Iterator[tuple[str, float, str, float]]:
    two_years, months = windows(DAILY, 730), windows(DAILY[:2], 150, business=True)
    prophet(two_years[0])
    peer = [wall_seconds(partial(prophet, series)) for series in two_years[:PEER_BATCH]]
    run(api, body(two_years, 20, HOLIDAYS))
    own = wall_seconds(partial(run, api, body(two_years, BATCH, HOLIDAYS))) / BATCH
    yield f"`auto`, a batch of {BATCH:,} two-year series", own, "Prophet", np.mean(peer)

    singles = [body([series], 1, HOLIDAYS) for series in two_years[:PEER_BATCH]]
    waits = [wall_seconds(partial(api.submit, "forecasts", each, wait=60)) for each in singles]
    yield "`auto`, one such series with `?wait=`", np.median(waits), "Prophet", np.median(peer)

    sparse = {"h": 21, "model": "spgp-sin-hs", "pseudo_inputs": 30}
    run(api, body(months, 5, sparse))
    own = wall_seconds(partial(run, api, body(months, 300, sparse))) / 300
    peer = [wall_seconds(partial(gpy, series)) for series in months[:PEER_BATCH]]
    yield "`spgp-sin-hs`, a batch of 300 series of 150 points", own, "GPy's FITC", np.mean(peer)


def update_share(api: Api) -> float:
    """The time of an update with one new day, over that of the first fit."""
    series = windows(DAILY, 731)
    past, new = (
        [{name: each[name][part] for name in ("ds", "y")} for each in series]
        for part in (slice(-1), slice(-1, None))
    )
    parent: dict[str, Any] = {}
    request = body(past, BATCH, HOLIDAYS)
    first = wall_seconds(lambda: parent.update(run(api, request)))
    path = f"forecasts/{parent['id']}/update"
    return wall_seconds(partial(run, api, body(new, BATCH, {}), path)) / first


def long_series(points: int) -> tuple[str, str, str]:
    hours = np.arange(points)
    rate = 200 + 80 * np.sin(2 * np.pi * hours / 24) + 40 * (hours % 168 < 120)
    ds = (np.datetime64("2010-01-04T00:00") + 60 * hours).astype(str).tolist()
    request = body([{"ds": ds, "y": np.random.default_rng(0).poisson(rate).tolist()}], 1, {})
    with embedded() as deployment:
        service = deployment.serve(workers=1)
        seconds = min(wall_seconds(partial(run, deployment.api, request)) for _ in range(3))
        peak = max(map(peak_bytes, service.family()))
    return f"{points:,}", f"{seconds:.2f}", f"{peak / 1e6:.0f}"


def main() -> None:
    logging.disable(logging.WARNING)
    os.sched_setaffinity(0, {0})  # the client, the whole service and the peers share one core
    with embedded() as deployment:
        deployment.serve(workers=1)
        rows = (
            (work, f"{1e3 * own:.1f}", f"{name} {1e3 * peer:.0f}", f"{peer / own:.1f}×")
            for work, own, name, peer in beside_peers(deployment.api)
        )
        print_table(["Work", "tagtide, ms a series", "Peer, ms", "Ratio"], rows)
        print(f"An update costs {update_share(deployment.api):.0%} of a first fit.\n")
    header = ["Hourly points", "Seconds", "Peak MB of any process"]
    print_table(header, map(long_series, (10_000, 100_000)))


if __name__ == "__main__":
    main()
