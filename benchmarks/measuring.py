"""What the benchmarks share: a running service, its use of time and memory, and tables."""

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from tests.harness import Deployment, Postgres, Redis


def print_table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    header = list(header)
    print(f"| {' | '.join(header)} |\n|{' --- |' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()


def wall_seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """Their own, and that of the children they have reaped."""
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def peak_bytes(process: psutil.Process) -> int:
    with suppress(OSError, IndexError):  # it has just ended
        status = Path(f"/proc/{process.pid}/status").read_text()
        return 1024 * int(status.split("VmHWM:")[1].split()[0])
    return 0


@contextmanager
def embedded(**settings: Any) -> Iterator[Deployment]:
    with tempfile.TemporaryDirectory() as folder, Deployment(folder, **settings) as deployment:
        yield deployment


@contextmanager
def on_postgres(**settings: Any) -> Iterator[tuple[Deployment, Postgres, Redis]]:
    with ExitStack() as stack:
        postgres, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
        urls = {"database_url": postgres.url(), "broker_url": redis.url()}
        yield stack.enter_context(embedded(**urls, **settings)), postgres, redis
