"""A worker's first process: it keeps Celery running and sweeps up after whatever dies.

It is apart from Celery's own process because that one forks, and neither a database connection
nor a busy thread may cross a fork.
"""

import logging
import threading
import time
from contextlib import suppress

from app.jobs import claims, recovery, removal, roster, uploads
from app.jobs.recovery import Loss
from app.logs import fields
from app.processes import Child, is_alive
from app.services import Services
from app.settings import Settings
from app.store.database import OUTAGES
from app.store.schema import check_schema
from app.store.stalls import end_stalled_sessions
from worker import scratch

log = logging.getLogger(__name__)

_TICK_SECONDS = 0.05
_SWEEP_SECONDS = 0.5
_TIDY_SECONDS = 5
_MOST_UNHEEDED = 30  # sweeps in a row


class Supervisor:
    def __init__(self, settings: Settings, processes: int) -> None:
        self._settings, self._processes = settings, processes
        self._services = Services(settings)
        self._database = self._services.database
        self._id = roster.new_worker_id()
        self._stopping = False
        self._due: dict[str, float] = {}
        self._holding: set[claims.Claim] = set()
        self._unheeded = 0
        check_schema(self._database)
        self._pool = self._start_pool()

    def stop(self) -> None:
        self._stopping = True

    def run(self) -> None:
        if not self._database.is_sqlite:
            threading.Thread(target=self._free_locks, daemon=True).start()
        try:
            while not self._stopping:
                try:
                    self._do_what_is_due()
                except OUTAGES:
                    log.warning("the database is unavailable", exc_info=True)
                time.sleep(_TICK_SECONDS)
        finally:
            self._shut_down()

    def _free_locks(self) -> None:
        """In a thread of its own, since the sweep may be what waits for those locks."""
        lease_seconds = self._settings.lease_seconds
        while True:
            time.sleep(lease_seconds / 4)
            with suppress(*OUTAGES):
                if end_stalled_sessions(self._database, lease_seconds):
                    log.warning("a frozen process held locks, and its transaction is rolled back")

    def _do_what_is_due(self) -> None:
        if self._pool.is_ready and self._is_due("report", self._settings.lease_seconds / 4):
            with self._database.write() as connection:
                roster.report(connection, self._id, self._processes, self._settings.lease_seconds)
        if self._is_due("sweep", _SWEEP_SECONDS):
            self._sweep()
        if self._is_due("tidy", _TIDY_SECONDS):
            self._tidy()

    def _is_due(self, duty: str, every: float) -> bool:
        if due := time.monotonic() >= self._due.get(duty, 0):
            self._due[duty] = time.monotonic() + every
        return due

    def _sweep(self) -> None:
        held = recovery.held_by(self._database, self._id)
        dead = [part for part in held if not is_alive(part.pid)]
        if not self._pool.is_alive:  # asked second: its processes die with it, and are blameless
            self._replace_pool("Celery died")
            return
        for part in dead:
            overdue = part.seconds >= self._settings.part_seconds
            recovery.take_back(self._database, part, Loss.TIMEOUT if overdue else Loss.CRASH)
        for part in recovery.lapsed(self._database):
            recovery.take_back(self._database, part, Loss.LAPSE)
        has_room = self._pool.is_ready and len(held) - len(dead) < self._processes
        woken = has_room and claims.parts_wait(self._database) and self._services.waker.wake()
        holding = {part.claim for part in held}
        self._unheeded = self._unheeded + 1 if woken and holding == self._holding else 0
        self._holding = holding
        if self._unheeded > _MOST_UNHEEDED:  # it is stuck, or still backing off from an outage
            self._replace_pool("Celery takes no wake-ups")

    def _tidy(self) -> None:
        check_schema(self._database)  # after an upgrade elsewhere, this version must stop
        scratch.sweep(self._settings)
        removal.purge_hidden(self._database)
        if self._settings.retention_days:
            removal.expire(self._database, self._settings.retention_days)
        uploads.discard_abandoned(self._database)

    def _start_pool(self) -> Child:
        log.info("worker starting", extra=fields(worker=self._id, processes=self._processes))
        return Child("worker.pool", self._id, str(self._processes))

    def _replace_pool(self, reason: str) -> None:
        log.error("%s, and is started again", reason)
        self._retire_pool()
        self._pool, self._unheeded = self._start_pool(), 0

    def _retire_pool(self) -> None:
        self._pool.kill()
        scratch.sweep(self._settings)
        for part in recovery.held_by(self._database, self._id):
            recovery.take_back(self._database, part, Loss.RESTART)
        with self._database.write() as connection:
            roster.withdraw(connection, self._id)
        self._due.clear()

    def _shut_down(self) -> None:
        """Let running parts finish for a short while, and hand back the rest."""
        self._pool.ask_to_stop()
        deadline = time.monotonic() + self._settings.shutdown_seconds
        with suppress(*OUTAGES):
            while time.monotonic() < deadline and recovery.held_by(self._database, self._id):
                time.sleep(_TICK_SECONDS)
        with suppress(*OUTAGES):  # then their leases run out instead
            self._retire_pool()
        log.info("worker stopped", extra=fields(worker=self._id))
