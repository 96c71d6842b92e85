"""Celery and its fitting processes: `python -m worker.pool WORKER_ID PROCESSES`."""

import gc
import os
import signal
import sys
from functools import cache

from billiard.util import get_logger
from celery import signals

from app.broker.config import WAKE_TASK, make_celery
from app.kinds import KIND_NAMES, kind_of
from app.processes import report_ready, when_orphaned
from app.services import Services
from app.settings import Settings
from app.startup import starting
from worker import scratch
from worker.task import work_on_a_part

_RECYCLE_KIB = 600 * 1024  # a process that has grown past this is replaced after its part


def run(settings: Settings, worker: str, processes: int) -> None:
    celery = make_celery(settings)
    celery.conf.update(
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        # The sweeper sees that the process is gone. Just late, so that it can tell why.
        task_time_limit=settings.part_seconds + 1,
        worker_lost_wait=1,
        worker_max_memory_per_child=_RECYCLE_KIB,
        # With remote control on, a restart of Redis during a task kills the worker.
        worker_enable_remote_control=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_redirect_stdouts=False,
    )

    @cache
    def services() -> Services:
        """First called after the fork."""
        scratch.use_own_folder(settings)
        return Services(settings)

    def wake() -> None:
        work_on_a_part(services(), worker)

    celery.task(wake, name=WAKE_TASK)
    signals.setup_logging.connect(_keep_our_logging)
    signals.worker_ready.connect(lambda **_: report_ready(), weak=False)

    gc.disable()  # all that is loaded now lives on, and would be scanned again and again
    for name in KIND_NAMES:
        kind_of(name)
    # Only the commonest kind: on a first start, every job would wait while the others compile.
    kind_of("forecasts").warm_up()
    gc.freeze()  # what is loaded by now stays shared between the forks
    gc.enable()
    celery.Worker(
        concurrency=processes,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


def _keep_our_logging(**_: object) -> None:
    """That this listens stops Celery from replacing the handlers. The pool's lines join ours."""
    get_logger().propagate = True


if __name__ == "__main__":
    when_orphaned(lambda: os.killpg(0, signal.SIGKILL))
    with starting() as configured:
        run(configured, sys.argv[1], int(sys.argv[2]))
