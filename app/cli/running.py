"""Running the API, alone or with a worker beside it."""

import logging
import signal
import socket
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from app.jobs import recovery
from app.logs import fields
from app.processes import Child
from app.services import Services
from app.settings import Settings
from app.store import schema
from app.web.server import listen, serve_http

log = logging.getLogger("app")

_RESTART_SECONDS = 1


def run_api(settings: Settings, host: str, port: int) -> None:
    listener, services = listen(host, port, settings), Services(settings)
    schema.check_schema(services.database)
    _answer(services, listener)


def run_everything(settings: Settings, host: str, port: int, processes: int | None) -> None:
    listener, services = listen(host, port, settings), Services(settings)
    schema.migrate(services.database)
    if services.database.is_sqlite:  # no other machine can hold a part, so wait for no lease
        for part in recovery.all_running(services.database):
            recovery.take_back(services.database, part, recovery.Loss.RESTART)
    with _worker_beside(settings, processes):
        _answer(services, listener)


def _answer(services: Services, listener: socket.socket) -> None:
    host, port = listener.getsockname()[:2]
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
    log.info("listening", extra=fields(url=url))
    # Uvicorn raises its signal again once it has stopped; the worker must still be stopped then.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit())
    serve_http(services, listener)


@contextmanager
def _worker_beside(settings: Settings, processes: int | None) -> Iterator[None]:
    """Keep a worker running, and start it again if it dies."""
    stopping = threading.Event()

    def keep() -> None:
        while not stopping.is_set():
            worker = Child("worker", str(processes or 0), "--child")
            while worker.is_alive and not stopping.wait(_RESTART_SECONDS):
                pass
            worker.ask_to_stop()
            worker.wait(settings.shutdown_seconds + 2)
            worker.kill()

    keeper = threading.Thread(target=keep)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()
