"""Sending wake-ups."""

import logging
import time

from app.broker.config import WAKE_TASK, make_celery
from app.settings import Settings

log = logging.getLogger(__name__)

_PAUSE_SECONDS = 2


class Waker:
    def __init__(self, settings: Settings) -> None:
        self._celery = make_celery(settings)
        self._paused_until = 0.0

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
            self._paused_until = time.monotonic() + _PAUSE_SECONDS
            log.warning("the broker took no message", exc_info=True)
            return False
        return True
