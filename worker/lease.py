"""Holding a claim while its part is computed."""

import logging
import os
import threading
from contextlib import suppress
from typing import Self

from app.jobs import claims
from app.jobs.claims import Claim
from app.logs import fields
from app.services import Services
from app.store.database import OUTAGES

log = logging.getLogger(__name__)

_LONGEST_PAUSE_SECONDS = 2  # also how soon a cancelled part stops


class Lease:
    """Renews the lease from a thread, and ends the process once the claim is lost.

    Exiting is the one way to stop compiled code; Celery starts another process.
    """

    def __init__(self, services: Services, claim: Claim) -> None:
        self._database, self._claim = services.database, claim
        self._seconds = services.settings.lease_seconds
        self._guarding = True
        self._over = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._keep, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop_guarding()
        self._over.set()

    def stop_guarding(self) -> None:
        """Call before storing the outcome, which gives the claim up on purpose."""
        self._guarding = False

    def _keep(self) -> None:
        while not self._over.wait(min(self._seconds / 4, _LONGEST_PAUSE_SECONDS)):
            with suppress(*OUTAGES):
                if not claims.renew(self._database, self._claim, self._seconds) and self._guarding:
                    log.info(
                        "part stopped: its claim ended", extra=fields(job_id=self._claim.job_id)
                    )
                    os._exit(0)
