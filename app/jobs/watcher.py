"""Waiting for jobs to end. One query serves all waiters, and none holds a thread or connection."""

import asyncio
import time
from contextlib import suppress

from app.jobs import catalog
from app.store.database import OUTAGES, Database

# The pause between looks is a share of the youngest wait, so it adds little to any job's time.
_PAUSE_SHARE = 0.05
_SHORTEST_PAUSE = 0.002
_LONGEST_PAUSE = 0.1


class Watcher:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiters: dict[asyncio.Event, tuple[str, float]] = {}  # the job, and since when
        self._arrival = asyncio.Event()
        self._watching: asyncio.Task[None] | None = None
        self._closed = False

    async def wait(self, job_id: str, seconds: float) -> None:
        """Return when the job has ended or is gone, or after `seconds`."""
        if self._closed or not seconds:
            return
        ended = asyncio.Event()
        self._waiters[ended] = job_id, time.monotonic()
        self._arrival.set()
        if self._watching is None or self._watching.done():
            self._watching = asyncio.create_task(self._watch())
        try:
            await _until(ended, seconds)
        finally:
            self._waiters.pop(ended, None)

    def close(self) -> None:
        """Let every waiter go, now and from now on."""
        self._closed = True
        for ended in self._waiters:
            ended.set()

    async def _watch(self) -> None:
        while self._waiters:
            self._arrival.clear()
            started = time.monotonic()
            with suppress(*OUTAGES):
                await self._release_ended()
            # However many wait, looking takes at most a third of the time.
            await asyncio.sleep(max(_SHORTEST_PAUSE, 2 * (time.monotonic() - started)))
            youngest = max((since for _, since in self._waiters.values()), default=started)
            if (pause := _PAUSE_SHARE * (started - youngest)) > _SHORTEST_PAUSE:
                await _until(self._arrival, min(pause, _LONGEST_PAUSE))

    async def _release_ended(self) -> None:
        waiters = {ended: job_id for ended, (job_id, _) in self._waiters.items()}
        active = await asyncio.to_thread(self._still_active, list(set(waiters.values())))
        for ended, job_id in waiters.items():
            if job_id not in active:
                ended.set()

    def _still_active(self, job_ids: list[str]) -> set[str]:
        with self._database.read() as connection:
            return catalog.still_active(connection, job_ids)


async def _until(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
