"""Polling and listing with 100,000 jobs stored, and with 500 clients in `?wait=`."""

import asyncio
import re
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from socket import create_connection

import numpy as np
from sqlalchemy import insert

from app.store.tables import jobs
from benchmarks.measuring import embedded, on_postgres, print_table
from tests.harness import Api, Deployment, Process, wait_until
from tests.harness.series import daily
from tests.harness.waiting import free_port

CLIENTS, SECONDS, WAITERS = 8, 3, 500
LISTS = ["/v1/jobs", "/v1/jobs?kind=backtests&status=succeeded", "/v1/jobs?name=tag-7"]


def request_bytes(path: str) -> bytes:
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()


def rate(port: int, paths: list[str]) -> float:
    """Answers a second to a few clients that each keep a connection and ask at random."""

    async def client(seed: int) -> int:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        rng, deadline, answers = np.random.default_rng(seed), time.monotonic() + SECONDS, 0
        while time.monotonic() < deadline:
            writer.write(request_bytes(paths[rng.integers(len(paths))]))
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))
            answers += 1
        writer.close()
        return answers

    async def clients() -> list[int]:
        return await asyncio.gather(*map(client, range(CLIENTS)))

    return sum(asyncio.run(clients())) / SECONDS


def store_jobs(deployment: Deployment, numbers: range) -> list[str]:
    """Finished jobs, written directly. Return the paths that poll them."""
    now = datetime.now(UTC)
    shared = {"action": "", "status": "succeeded", "done": 1, "total": 1, "version": "0"}
    shared |= {"created_at": now, "started_at": now, "finished_at": now, "deleted": False}
    shared |= {"request_digest": "", "request_bytes": 0}
    kinds = ["forecasts"] * 4 + ["backtests"]
    rows = [
        shared | {"id": f"{n:032x}", "kind": kinds[n % 5], "name": f"tag-{n % 9}"} for n in numbers
    ]
    with deployment.database.write() as connection:
        connection.execute(insert(jobs), rows)
    if not deployment.database.is_sqlite:
        deployment.sql("ANALYZE")  # as autovacuum would have by then
    return [f"/v1/jobs/{row['id']}" for row in rows]


@contextmanager
def bare_route(deployment: Deployment, path: str) -> Iterator[int]:
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "benchmarks.bare_route:application"]
    options = ["--port", str(port), "--no-access-log"]
    process = Process(command + options, deployment.environment, deployment.log)
    try:
        with Api(f"http://127.0.0.1:{port}") as api:
            wait_until(lambda: api.answers(path), "the bare route")
        yield port
    finally:
        process.kill()


def measure(deployment: Deployment) -> dict[str, str]:
    deployment.command("migrate")
    deployment.start_api()
    port, polls = deployment.port, store_jobs(deployment, range(1_000))
    few = rate(port, LISTS)
    polls += store_jobs(deployment, range(1_000, 100_000))
    many, polling = rate(port, LISTS), rate(port, polls)
    with bare_route(deployment, polls[0]) as bare_port:
        bare = rate(bare_port, polls)
    pending = [deployment.api.submit("forecasts", {"series": [daily()]}) for _ in range(WAITERS)]
    with ExitStack() as waiters:  # no worker runs, so they all go on waiting
        for job in pending:
            waiter = waiters.enter_context(create_connection(("127.0.0.1", port)))
            waiter.sendall(request_bytes(f"/v1/forecasts/{job['id']}?wait=60"))
        crowded = rate(port, polls)
    return {
        "A bare route": f"{bare:,.0f}",
        "Polling a job": f"{polling:,.0f} ({polling / bare:.2f} of the bare route)",
        f"The same, with {WAITERS} waiting": f"{crowded:,.0f} ({crowded / polling:.2f} of that)",
        "Listing 100 of 1,000 jobs": f"{few:,.0f}",
        "Listing 100 of 100,000 jobs": f"{many:,.0f}",
    }


def main() -> None:
    with embedded() as deployment:
        sqlite = measure(deployment)
    with on_postgres() as (deployment, _, _):
        postgres = measure(deployment)
    rows = ((work, sqlite[work], postgres[work]) for work in sqlite)
    print_table(["Answers a second", "SQLite", "Postgres"], rows)


if __name__ == "__main__":
    main()
