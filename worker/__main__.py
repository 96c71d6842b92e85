"""`python -m worker PROCESSES [--child] [--migrate]`, which the `tagtide` commands run."""

import signal
import sys

from joblib import cpu_count

from app.processes import when_orphaned
from app.startup import starting
from app.store.database import Database
from app.store.schema import migrate
from worker.supervisor import Supervisor

with starting() as settings:
    if "--migrate" in sys.argv:  # it was started beside the API, and not after it
        migrate(Database(settings))
    supervisor = Supervisor(settings, int(sys.argv[1]) or cpu_count())
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: supervisor.stop())
    if "--child" in sys.argv:
        when_orphaned(supervisor.stop)
    supervisor.run()
