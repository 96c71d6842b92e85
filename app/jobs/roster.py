"""Which workers are alive."""

import secrets
import socket

from sqlalchemy import Connection, delete, func, insert, or_, select

from app.store.database import clock
from app.store.tables import workers


def new_worker_id() -> str:
    return _prefix() + secrets.token_hex(4)


def report(connection: Connection, worker: str, processes: int, for_seconds: float) -> None:
    withdraw(connection, worker)
    row = {"id": worker, "processes": processes, "alive_until": clock() + for_seconds}
    connection.execute(insert(workers).values(row))


def withdraw(connection: Connection, worker: str) -> None:
    """Strike a worker off, and with it those that vanished without a word."""
    connection.execute(
        delete(workers).where(or_(workers.c.id == worker, workers.c.alive_until < clock()))
    )


def live_processes(connection: Connection, *, here: bool = False) -> int:
    """The fitting processes of all live workers, or of those on this machine."""
    query = select(func.sum(workers.c.processes)).where(workers.c.alive_until > clock())
    if here:
        query = query.where(workers.c.id.startswith(_prefix(), autoescape=True))
    return connection.scalar(query) or 0


def _prefix() -> str:
    return f"{socket.gethostname()}/"
