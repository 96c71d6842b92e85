"""Large simulated files through HTTP: time to read, peak memory, and how polls fare meanwhile."""

import argparse
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.files_log import SPELLINGS, write_log
from benchmarks.measuring import embedded, peak_bytes, print_table
from tests.harness import Api

TAGS, USERS, YEARS = 5_000, 300_000, 10
BODY = (
    "&lt;p&gt;Why does &quot;this&quot; fail when I run it on the whole table?&lt;/p&gt;&#xA;" * 10
)
POLL_PAUSE = 0.05
BATCH = 10_000


def write_dump(path: Path, size: int) -> None:
    """Two posts in five are questions. Tags and users are as unevenly busy as on a real site."""
    rng = np.random.default_rng(0)
    count = size // (len(BODY) + 170)
    with path.open("w") as file:
        file.write('<?xml version="1.0" encoding="utf-8"?>\n<posts>\n')
        for first in range(0, count, BATCH):
            ids = np.arange(first, first + BATCH)
            times = np.datetime64("2010-01-01T00:00:00.000") + ids * (
                YEARS * 31_557_600_000 // count
            )
            tags, users = rng.zipf(1.2, (BATCH, 3)) % TAGS, rng.zipf(1.1, BATCH) % USERS
            rows = zip(ids.tolist(), times.astype(str), tags.tolist(), users.tolist(), strict=True)
            file.writelines(post(*row) for row in rows)
        file.write("</posts>\n")


def post(number: int, created: str, tags: list[int], user: int) -> str:
    if number % 5 < 2:
        own = 'PostTypeId="1" Tags="' + "".join(f"&lt;tag-{tag}&gt;" for tag in tags) + '"'
    else:
        own = f'PostTypeId="2" ParentId="{number - number % 5 + number % 2}"'
    return (
        f'  <row Id="{number}" {own} CreationDate="{created}" Score="1" Body="{BODY}" '
        f'OwnerUserId="{user}" ContentLicense="CC BY-SA 4.0" />\n'
    )


def send(url: str, path: Path, kind: str, options: dict[str, Any]) -> float:
    """Seconds from the first byte until the file has been read. The fitting is cancelled."""
    began = time.perf_counter()
    with Api(url) as api, path.open("rb") as file:
        pieces = iter(lambda: file.read(2**20), b"")
        job = api.post(f"/v1/{kind}", params=options, content=pieces).raise_for_status().json()
        while not job["progress"]["total"]:
            assert not job["error"], job["error"]
            job = api.json(f"/v1/jobs/{job['id']}", wait=POLL_PAUSE)
        api.post(f"/v1/jobs/{job['id']}/cancel")
    return time.perf_counter() - began


def measure(label: str, path: Path, kind: str, options: dict[str, Any]) -> list[str]:
    with embedded() as service, ThreadPoolExecutor(1) as sender:
        process, polls = service.serve(workers=1), []
        sending = sender.submit(send, service.url, path, kind, options)
        while not sending.done():
            began = time.perf_counter()
            service.api.json("/v1/jobs")
            polls.append(1000 * (time.perf_counter() - began))
            time.sleep(POLL_PAUSE)
        peak = max(map(peak_bytes, process.family()))
    return [
        f"{label}, {path.stat().st_size / 1e6:,.0f} MB",
        f"{sending.result():.1f} s",
        f"{peak / 1e6:,.0f} MB",
        f"{np.median(polls):.0f} ms",
        f"{max(polls):,.0f} ms",
    ]


def rows(gigabytes: float) -> Iterator[list[str]]:
    with embedded() as scratch:
        write_log(log := scratch.folder / "log.csv", next(iter(SPELLINGS)))
        yield measure("2 million events by tag", log, "forecasts", {})
        write_dump(dump := scratch.folder / "Posts.xml", int(gigabytes * 1e9))
        yield measure(
            "Posts.xml, all posts by tag", dump, "forecasts", {"posts": "all", "top": 100}
        )
        yield measure("Posts.xml by user", dump, "intensities", {})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=2.0, help="the size of the dump")
    header = ["File", "Sent and read in", "Largest process", "Median poll", "Slowest poll"]
    print_table(header, rows(parser.parse_args().gigabytes))
