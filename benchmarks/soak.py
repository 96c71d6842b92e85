"""2,000 jobs under 100 random faults, in each deployment. None may be lost, doubled or changed."""

import os
import random
import signal
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

import httpx
import orjson
import psutil

from app.broker.waker import Waker
from app.settings import Settings
from benchmarks.measuring import embedded, on_postgres, print_table
from tests.harness import Deployment, Postgres, Redis, wait_until
from tests.harness.series import batch

JOBS, FAULTS = 2_000, 100
SETTINGS = {"lease_seconds": 3, "shutdown_seconds": 0.2, "log_level": "WARNING"}

Fault = Callable[[], object]


def requests() -> list[tuple[str, bytes]]:
    """One of each way through the life cycle: one part, many parts, two stages, and a file."""
    rows = (f"{ds},{y}\n" for s in batch(1) for ds, y in zip(s["ds"], s["y"], strict=True))
    return [
        ("forecasts", orjson.dumps({"series": batch(1)})),
        ("forecasts", orjson.dumps({"series": batch(6), "model": "spgp-sin-hs"})),
        ("backtests", orjson.dumps({"series": batch(4), "h": 7})),
        ("forecasts", "".join(rows).encode()),
    ]


class Processes:
    """An API and two workers, each started again at once when it is struck."""

    def __init__(self, deployment: Deployment) -> None:
        self.deployment = deployment
        deployment.command("migrate")
        self.workers = [deployment.start_worker() for _ in range(2)]
        self.api = deployment.start_api()

    def faults(self) -> dict[str, Fault]:
        waker = Waker(Settings(**self.deployment.settings))
        # A process frozen in a write would hold SQLite's only lock.
        served = "database_url" in self.deployment.settings
        return ({"freeze a worker for good": self.freeze_worker} if served else {}) | {
            "kill a fitting process": self.kill_fitting,
            "kill Celery": lambda: random.choice(self.workers).descendant("worker.pool").kill(),
            "kill a worker": lambda: self.replace_worker("kill"),
            "stop a worker": lambda: self.replace_worker("stop"),
            "kill the API": self.kill_api,
            "kill everything": self.kill_everything,
            "repeat messages": lambda: [waker.wake() for _ in range(20)],
        }

    def kill_fitting(self) -> None:
        ours = {member.pid for worker in self.workers for member in worker.family()}
        for pid in [part.pid for part in self.deployment.running_parts() if part.pid in ours][:1]:
            os.kill(pid, signal.SIGKILL)

    def replace_worker(self, how: str) -> None:
        getattr(self.workers.pop(0), how)()
        self.workers.append(self.deployment.start_worker())

    def freeze_worker(self) -> None:
        self.workers.append(self.deployment.start_worker())
        for member in self.workers.pop(0).family():
            member.suspend()

    def kill_api(self) -> None:
        self.api.kill()
        self.api = self.deployment.start_api()

    def kill_everything(self) -> None:
        for _ in range(len(self.workers)):
            self.replace_worker("kill")
        self.kill_api()

    def revive(self) -> None:
        """As a restart policy would, for a worker that started while its database was down."""
        for index, worker in enumerate(self.workers):
            if worker.popen.poll() is not None:
                self.workers[index] = self.deployment.start_worker()


def server_faults(postgres: Postgres, redis: Redis) -> dict[str, Fault]:
    def freeze_redis() -> None:
        with redis.frozen():
            time.sleep(2)

    return {
        "crash Postgres": postgres.restart,
        "empty Redis": redis.restart,
        "freeze Redis": freeze_redis,
    }


def submit(deployment: Deployment, number: int, kind: str, body: bytes) -> str:
    """As a careful client does: repeat the request, under one key, until it gets its 202."""

    def attempt() -> str | None:
        with suppress(httpx.TransportError):
            headers = {"Idempotency-Key": str(number)}
            reply = deployment.api.post(f"/v1/{kind}", content=body, headers=headers)
            assert reply.status_code in (202, 503), reply.text
            return reply.json().get("id")
        return None

    return wait_until(attempt, "a 202")


def soak(deployment: Deployment, more_faults: dict[str, Fault]) -> dict[str, Any]:
    processes, api, kinds = Processes(deployment), deployment.api, requests()
    expected = [api.run(kind, body)["results"] for kind, body in kinds]
    faults, struck, accepted = processes.faults() | more_faults, Counter[str](), []
    with ThreadPoolExecutor(2) as clients:
        for _ in range(FAULTS):
            numbers = range(len(accepted), len(accepted) + JOBS // FAULTS)
            accepted += [clients.submit(submit, deployment, n, *kinds[n % 4]) for n in numbers]
            wait_until(deployment.running_parts, "work to strike at")
            time.sleep(random.uniform(0, 0.3))
            name = random.choice(list(faults))
            with suppress(psutil.NoSuchProcess, ProcessLookupError):
                faults[name]()
            struck[name] += 1
            processes.revive()
    wait_until(lambda: not deployment.sql("SELECT 1 FROM parts"), "the last job", seconds=900)

    ids = [future.result() for future in accepted]
    ended = [api.json(f"/v1/{kinds[n % 4][0]}/{job_id}") for n, job_id in enumerate(ids)]
    totals = dict(deployment.sql("SELECT name, sum(value) FROM counters GROUP BY name"))
    ((stored,),) = deployment.sql("SELECT count(*) FROM jobs")
    print(dict(struck), file=sys.stderr)
    return {
        "Jobs accepted": len(ids),
        "Faults": struck.total(),
        "Parts queued again": int(totals["lost parts"]),
        "Jobs lost or failed": sum(job["status"] != "succeeded" for job in ended),
        "Jobs made twice": stored - len(kinds) - len(ids),
        "Jobs ended twice": int(totals["succeeded"]) - stored,
        "Results unlike an undisturbed run's": sum(
            job["results"] != expected[n % 4] for n, job in enumerate(ended)
        ),
    }


def main() -> None:
    random.seed(0)
    with embedded(**SETTINGS) as deployment:
        sqlite = soak(deployment, {})
    with on_postgres(**SETTINGS) as (deployment, postgres, redis):
        served = soak(deployment, server_faults(postgres, redis))
    print_table(["", "Embedded", "Postgres and Redis"], ((k, sqlite[k], served[k]) for k in sqlite))
    sys.exit(any([*sqlite.values()][3:] + [*served.values()][3:]))


if __name__ == "__main__":
    main()
