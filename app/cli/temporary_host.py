"""`python -m app.cli.temporary_host SOCKET PROCESSES`: the keeper of a temporary service.

Starting is nearly all imports, so the API and the worker start side by side. Nothing that they
hold is worth keeping, so they are killed and not shut down.
"""

import gc
import os
import shutil
import socket
import sys
import tempfile
from contextlib import suppress

import psutil

from app.processes import Child, when_orphaned


def keep(listener: socket.socket, processes: str) -> None:
    """Until the API ends, which it does with the command, or the worker dies."""
    folder = tempfile.mkdtemp(prefix="tagtide-")
    os.environ["TAGTIDE_DATA_DIR"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
    if not os.fork():
        _answer(listener)
        return
    listener.close()
    try:
        worker = Child("worker", processes, "--child", "--migrate")
        os.wait()
        _kill_descendants()
        worker.kill()
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _answer(listener: socket.socket) -> None:
    when_orphaned(lambda: os._exit(0))
    gc.set_threshold(50_000)  # what imports make lives on, and need not be scanned so often
    from app.services import Services
    from app.startup import starting
    from app.store.schema import migrate
    from app.web.server import serve_http

    with starting() as settings:
        services = Services(settings)
        migrate(services.database)
        serve_http(services, listener)


def _kill_descendants() -> None:
    """They are stopped first, so that none can start another meanwhile."""
    stopped: set[psutil.Process] = set()
    while running := set(psutil.Process().children(recursive=True)) - stopped:
        stopped |= running
        for process in running:
            with suppress(psutil.Error):
                process.suspend()
    for process in stopped:
        with suppress(psutil.Error):
            process.kill()


if __name__ == "__main__":
    keep(socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
