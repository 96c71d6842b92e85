"""Sending wake-ups."""

import logging
import time

from app.broker.config import WAKE_TASK, make_celery
from app.settings import Settings

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 2
_TRUST_SECONDS = 1


class Waker:
    def __init__(self, settings: Settings) -> None:
        self._celery = make_celery(settings)
        self._paused_until = self._trusted_until = 0.0

    def is_reachable(self) -> bool:
        """Whether the broker takes messages. However often this is asked, it sends one a second."""
        return time.monotonic() < self._trusted_until or self.wake()

    def wake(self) -> bool:
        """Wake one fitting process, and say whether the broker took the message.

        A failure loses nothing, since the sweepers wake a process whenever parts wait.
        """
        if time.monotonic() < self._paused_until:
            return False
        try:
            self._celery.send_task(WAKE_TASK, ignore_result=True)
        except Exception:
            # Pausing spares each caller its own wait for a broker that is known to be down.
            self._paused_until, self._trusted_until = time.monotonic() + _PAUSE_SECONDS, 0
            log.warning("the broker took no message", exc_info=True)
            return False
        self._trusted_until = time.monotonic() + _TRUST_SECONDS
        return True
